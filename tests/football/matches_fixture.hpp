#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "football/dataset/matches.hpp"
#include "football/football.hpp"
#include "models/registry.hpp"
#include "support/workspace.hpp"

namespace moviola::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Matches : public testing::Test {
 protected:
  static Dataset load_path(const std::filesystem::path& path, const std::string& keys = "") {
    const Node mapping = yaml("{path: '" + path.string() + "', " + keys + "}");
    return Parameters::read(mapping, "dataset", matches_dataset_type().make)->load({});
  }
  Dataset load(const std::string& csv, const std::string& keys = "") {
    return load_path(workspace.write("history.csv", csv), keys);
  }
  NewRows prepare(const Json& recipe, const std::string& csv) {
    return matches_dataset_type().prepare(Json::parse(recipe.dump()), workspace.write("next.csv", csv),
                                          Node(), {});
  }
  static const std::vector<double>& values(const Table& table, const std::string& name) {
    return table.use({name}).values;
  }
  static std::vector<std::string> texts(const Table& table, const std::string& name) {
    std::vector<std::string> texts(table.row_count());
    for (std::size_t row = 0; row < texts.size(); ++row) texts[row] = table.use({name}).text(row);
    return texts;
  }
  static Fit plain_dixon_coles(const std::filesystem::path& season) {
    register_football();
    const Table table = load_path(season).table;
    Samples samples;
    samples.y = values(table, "result");
    samples.class_count = 3;
    for (const char* name : {"home", "away", "home_goals", "away_goals"})
      samples.named[name].values = values(table, name);
    return models().make(yaml("{type: dixon_coles, decay: 0, ridge: 0}"))->fit(samples, Random(0));
  }

  Workspace workspace;
  const std::string header = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\n";
};

}  // namespace moviola::test
