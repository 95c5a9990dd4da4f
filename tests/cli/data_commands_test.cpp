// The path from a user's own file to a report: inspect, init, run and predict.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/random.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

/// As a Spanish spreadsheet saves it, with everything that should stay out of a model.
std::string awkward_class_list(int rows) {
  std::string text =
      "Pruebas físicas\r\n\r\nId;Nombre;Fecha;\"Talla, m: \"\"pie\"\"\";null;800 "
      "m;Peso;Curso;Notas;Nivel;Salto #1\r\n";
  Random random(5);
  for (int row = 0; row < rows; ++row) {
    const auto height = static_cast<int>(50 + random.below(40));
    text += fmt::format("{0};Alumna {0};13/03/2024;1,{1};{2};3'{3}\";{4};1;;{5};{6}\r\n", row, height,
                        row == 3 ? "-" : std::to_string(random.below(9)), 10 + random.below(50),
                        row == 2 ? "5O" : std::to_string(50 + row % 7),
                        height + random.below(9) > 74 ? "alto" : "bajo",
                        row == 5 ? "NA" : std::to_string(100 + height + random.below(5)));
  }
  return text;
}

TEST(Inspect, ShowsWhatWasRead) {
  const Workspace folder;
  folder.write("t.csv",
               "姓名;day;800 m;cm\nAna;13/02/2024;3:45,5;160\nLi;01/03/2024;-;17O\nLi;02/03/2024;4:00;165\n");
  const Outcome outcome = folder.runner("inspect t.csv");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out,
            R"(t.csv (encoding: utf-8, separator: semicolon, header_row: 1, date_order: day_first)
3 rows, 4 columns

column  type    missing  values
姓名    text          0  2 distinct: Li (2), Ana (1)
day     date          0  2024-02-13 to 2024-03-02
800 m   number        1  225.5 to 240, mean 232.75
cm      number           cannot be used: see below

Fault: t.csv:3: column 'cm': '17O' is not a number; correct it, list it under `missing_values`, or set `types: {cm: text}`
)");
  EXPECT_THAT(folder.runner("inspect t.csv --set missing_values=17O --set types.day=text").out,
              testing::AllOf(HasSubstr("1  160 to 165"), HasSubstr("day     text")));
  EXPECT_EQ(folder.runner("inspect t.csv --set encodng=x").status, 2);
  EXPECT_EQ(folder.runner("inspect absent.csv").status, 2);
}

TEST(Init, WritesASpecThatRunsAndPredicts) {
  const Workspace folder;
  folder.write("my data/3º B.csv", awkward_class_list(60));
  ASSERT_EQ(folder.runner("init 'my data/3º B.csv' --target 'salto #1' --out specs/jump.yaml").status, 0);
  const std::string spec = folder.read("specs/jump.yaml");
  EXPECT_THAT(spec, HasSubstr(R"(features: ["Talla, m: \"pie\"", "null", "800 m", Nivel])"));
  EXPECT_THAT(spec, HasSubstr("Left out Peso: my data/3º B.csv:6: column 'Peso': '5O' is not a number"));
  const Outcome run = folder.runner("specs/jump.yaml --out out");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto summary = folder.csv("out/summary.csv");
  ASSERT_EQ(summary.size(), 7);
  EXPECT_LT(std::stod(summary[1].at("rmse")), 0.3 * std::stod(summary[0].at("rmse")));
  const Outcome predicted = folder.runner("predict out/models/*.json 'my data/3º B.csv'");
  EXPECT_EQ(parse_csv(predicted.out).size(), 60) << predicted.err;
}

TEST(Init, GivesATextTargetClassifiers) {
  const Workspace folder;
  folder.write("t.csv", awkward_class_list(60));
  ASSERT_EQ(folder.runner("init t.csv --target nivel --set missing_values=5O").status, 0);
  EXPECT_THAT(folder.read("t.yaml"), HasSubstr("missing_values: 5O"));
  const Outcome run = folder.runner("t.yaml --out out");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_GT(std::stod(folder.csv("out/summary.csv").at(1).at("accuracy")), 0.8);
}

TEST(Init, RunsOnAHandfulOfRows) {
  const Workspace folder;
  folder.write("t.csv", "x,y,side\n1,2,a\n2,5,b\n3,6,a\n4,9,b\n");
  for (const char* target : {"y", "side"}) {
    const Outcome run =
        folder.shell(fmt::format("runner init t.csv --target {0} --out {0}.yaml && runner {0}.yaml", target));
    EXPECT_EQ(run.status, 0) << run.out << run.err;
  }
}

TEST(Init, RefusesWhatCannotWork) {
  const Workspace folder;
  folder.write("t.csv", awkward_class_list(20));
  folder.write("mine.yaml", "kept");
  folder.write("bare.csv", "id,y\n1,1\n2,2\n3,3\n4,4\n");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"t.csv --target nivel --out mine.yaml", "exists, and is not replaced"},
           {"t.csv --target nivle", "did you mean 'Nivel'"},
           {"t.csv --target peso", "'5O' is not a number"},
           {"t.csv --target nombre", "makes no classes"},
           {"t.csv --target fecha", "is a date"},
           {"bare.csv --target y", "no column is left"}}) {
    const Outcome outcome = folder.runner("init " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(folder.read("mine.yaml"), "kept");
  EXPECT_FALSE(std::filesystem::exists(folder.path("t.yaml")));
}

TEST(MissingValue, IsAnErrorWithItsPlaceUnlessTheSpecSaysWhatToDo) {
  const Workspace folder;
  folder.write("s.yaml", "dataset: {path: t.csv, target: y}\nmodel: linear\nsplit: leave_one_out\n");
  for (const char* missing : {"", "NA", "-"}) {
    folder.write("t.csv", fmt::format("x,y\n1,2\n{},5\n3,6\n4,9\n5,9\n", missing));
    const Outcome outcome = folder.runner("s.yaml");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("t.csv:3: column 'x'"));
  }
  EXPECT_THAT(folder.runner("s.yaml --set dataset.missing=drop").out, HasSubstr("1 of 5 rows"));
  EXPECT_EQ(folder.runner("s.yaml --set preprocess=impute").status, 0);
}

}  // namespace
}  // namespace moviola::test
