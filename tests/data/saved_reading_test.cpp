// New rows are read with what the training files showed.
#include "data/read/saved_reading.hpp"

#include <nlohmann/json.hpp>

#include "data/reading_support.hpp"

namespace moviola::test {
namespace {

Json trained_on(const std::string& bytes, const std::string& keys = "{}") {
  return reading_json(read_reading_keys(yaml(keys)), table_from(bytes, keys).files);
}

Texts new_values(const Json& saved, const std::string& bytes, const std::string& keys = "{}") {
  const ReadOptions options = Parameters::read(
      yaml(keys), "reading", [&](Parameters& given) { return read_saved_reading(saved, given); });
  const Workspace folder;
  return texts_of(read_table(folder.write("new.csv", bytes), options).table, "x");
}

TEST(SavedReading, ADoubtfulNumberIsNeverReadAgainstTheTrainingFilesMark) {
  for (const Json& saved :
       {trained_on("x;y\n95.000;1\n", "decimal: comma"), trained_on("x;y\n95.000;1,5\n")}) {
    EXPECT_REFUSED(new_values(saved, "x\n120.000\n"), "new.csv:2:", "decimal: comma");
    EXPECT_REFUSED(new_values(saved, "x,z\n120.000,1\n"), "decimal: comma");
    EXPECT_EQ(new_values(saved, "x\n120.000\n", "decimal: comma"), Texts{"120000"});
    EXPECT_EQ(new_values(saved, "x;z\n120.000;1\n"), Texts{"120000"});
    EXPECT_EQ(new_values(saved, "x\n1,250\n"), Texts{"1.25"});
  }
  const Json points = trained_on("x,y\n1.5,1\n");
  EXPECT_EQ(new_values(points, "x;z\n1.250;1\n"), Texts{"1.25"});
  EXPECT_REFUSED(new_values(points, "x\n1,250\n"), "decimal: comma");
}

TEST(SavedReading, AFileThatShowsItsOwnMarkKeepsIt) {
  const Json saved = trained_on("x;y\n1,5;1\n", "decimal: comma");
  EXPECT_EQ(new_values(saved, "x\n1.5\n1.250\n"), (Texts{"1.5", "1.25"}));
  EXPECT_EQ(new_values(saved, "x,z\n1.250,0.5\n"), Texts{"1.25"});
}

TEST(SavedReading, DatesKeepTheTrainingOrderWhereTheyFitIt) {
  const Json saved = trained_on("x,y\n01/31/2024,1\n");
  EXPECT_EQ(new_values(saved, "x\n02/03/2024\n"), Texts{"2024-02-03"});
  EXPECT_EQ(new_values(saved, "x\n02/03/2024\n13/03/2024\n")[0], "2024-03-02");
  EXPECT_EQ(new_values(trained_on("x,y\n24/01/31,1\n", "date_order: year_first"), "x\n24/02/13\n"),
            Texts{"2024-02-13"});
  EXPECT_REFUSED(new_values(trained_on("x,y\n01/31/2024,31/01/2024\n"), "x\n02/03/2024\n"), "date_order");
}

TEST(SavedReading, ValuesMeanWhatTheyMeantInTraining) {
  const Json saved =
      trained_on("x,y\nMale,1\n", "{spellings: {x: merge}, missing_values: [DNF], types: {x: text}}");
  EXPECT_EQ(new_values(saved, "x\nＭALE.\ndnf\n007\n"), (Texts{"male", "", "007"}));
  EXPECT_EQ(new_values(saved, "x\n007\n", "types: {x: number}"), Texts{"7"});
  EXPECT_EQ(new_values(trained_on("x,y\nMale,1\n"), "x\nＭale\n"), Texts{"Male"});
}

TEST(SavedReading, OfFormatOneKeepsTheWidthOfItsCategories) {
  EXPECT_EQ(new_values(Json(), "x\n男（甲）\n"), Texts{"男（甲）"});
  EXPECT_EQ(new_values(Json::parse(R"({"usual_missing_values": false})"), "x\nNA\n"), Texts{"NA"});
}

TEST(SavedReading, DamageIsRefused) {
  for (const char* saved :
       {R"({"types": {"x": [[1]]}})", R"({"types": "x"})", R"({"dialect": {"decimal": "x"}})"}) {
    EXPECT_REFUSED(new_values(Json::parse(saved), "x\n1\n"), "damaged");
  }
}

}  // namespace
}  // namespace moviola::test
