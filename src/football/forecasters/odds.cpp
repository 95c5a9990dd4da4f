#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "football/forecasters/forecasters.hpp"
#include "models/classifiers/class_counts.hpp"

namespace moviola {
namespace {

class FittedOdds : public FittedModel {
 public:
  /// `fallback` is for rows without odds; if it is empty, they are an error.
  FittedOdds(std::vector<std::string> columns, arma::vec fallback)
      : columns_(std::move(columns)), fallback_(std::move(fallback)) {}

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    arma::mat probabilities(inputs.x.n_rows, columns_.size());
    for (arma::uword label = 0; label < columns_.size(); ++label) {
      const NamedColumn& odds = inputs.named.at(columns_[label]);
      if (odds.levels || arma::any(odds.values < 1)) {
        throw FitError(
            fmt::format("column '{}' must hold decimal odds, which are at least 1", columns_[label]));
      }
      probabilities.col(label) = 1 / odds.values;
    }
    const arma::vec booked = arma::sum(probabilities, 1);
    probabilities.each_col() /= booked;
    const arma::uvec unpriced = arma::find_nonfinite(booked);
    if (!unpriced.empty() && fallback_.empty()) {
      throw FitError(fmt::format("{} of the {} rows to predict have no odds; set `if_missing: frequencies`",
                                 unpriced.n_elem, booked.n_elem));
    }
    for (const arma::uword row : unpriced) probabilities.row(row) = fallback_.t();
    return {.probabilities = std::move(probabilities)};
  }

  [[nodiscard]] Json save() const override {
    Json saved{{"type", "odds"}, {"columns", columns_}};
    if (!fallback_.empty()) saved["frequencies"] = vector_to_json(fallback_);
    return saved;
  }

 private:
  std::vector<std::string> columns_;
  arma::vec fallback_;
};

class BookmakerOdds : public Model {
 public:
  BookmakerOdds(std::vector<Name> columns, bool falls_back)
      : columns_(std::move(columns)), falls_back_(falls_back) {}
  [[nodiscard]] Traits traits() const override {
    return {.uses_features = false, .classifies = true, .columns = columns_, .takes_weights = true};
  }
  void check(const TrainingShape& shape) const override {
    if (shape.class_count == columns_.size()) return;
    throw FitError(fmt::format("odds needs a column for each of the {} classes, but `columns` names {}",
                               shape.class_count, columns_.size()));
  }
  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    std::vector<std::string> names;
    names.reserve(columns_.size());
    for (const Name& column : columns_) names.push_back(column.text);
    return {.model = std::make_shared<FittedOdds>(
                std::move(names), falls_back_ ? training_class_shares(samples) : arma::vec())};
  }

 private:
  std::vector<Name> columns_;
  bool falls_back_;
};

ModelPtr make_odds(Parameters& parameters) {
  auto columns = parameters.names(
      "columns",
      "A column of decimal odds for each class, in the classes' order. By default odds_1, odds_x, odds_2.");
  if (columns.empty()) {
    for (const char* name : {"odds_1", "odds_x", "odds_2"}) columns.push_back({name, parameters.location()});
  }
  return std::make_shared<BookmakerOdds>(
      std::move(columns),
      parameters.choice<bool>(
          "if_missing", {{"error", false}, {"frequencies", true}},
          "For a row without odds: fail, or predict the training rows' class frequencies."));
}

FittedModelPtr restore_odds(const Json& saved, arma::uword /*inputs*/) {
  const auto columns = saved.at("columns").get<std::vector<std::string>>();
  return std::make_shared<FittedOdds>(
      columns, saved.contains("frequencies") ? saved_class_shares(saved.at("frequencies"), columns.size())
                                             : arma::vec());
}

}  // namespace

ModelType odds_type() {
  return {"odds", "The bookmakers' forecast: the inverses of the odds, scaled to sum to 1.", make_odds,
          restore_odds};
}

}  // namespace moviola
