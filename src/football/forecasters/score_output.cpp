#include "football/forecasters/score_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "football/match.hpp"

namespace moviola::football {
namespace {

constexpr int kMostGoalsListed = 15;
constexpr const char* kTargets =
    "a model of goals needs 3 classes (home win, draw, away win) or the 16 scores from 0-0 to M-M";

/// Empty unless they are the quiniela's scores, in some order.
std::vector<std::size_t> score_positions(const std::vector<std::string>& classes) {
  const std::vector<std::string> scores = quiniela_scores();
  if (!std::ranges::is_permutation(classes, scores)) return {};
  std::vector<std::size_t> positions;
  positions.reserve(classes.size());
  for (const std::string& name : classes) {
    positions.push_back(std::ranges::find(scores, name) - scores.begin());
  }
  return positions;
}

std::vector<std::string> score_column_names(int most_goals) {
  std::vector<std::string> names{"expected_home_goals", "expected_away_goals"};
  for (const char* side : {"home", "away"}) {
    for (const char goals : kQuinielaGoals) names.push_back(fmt::format("p_{}_{}", side, goals));
  }
  for (int home = 0; home <= most_goals; ++home) {
    for (int away = 0; away <= most_goals; ++away) names.push_back(fmt::format("p_score_{}_{}", home, away));
  }
  names.emplace_back("p_score_other");
  return names;
}

std::vector<double> score_columns(const GoalRates& rates, int most_goals) {
  std::vector<double> row{rates.home, rates.away};
  for (const double mean : {rates.home, rates.away}) {
    std::ranges::copy(goal_chances(mean, kManyGoals), std::back_inserter(row));
  }
  const int cap = most_goals + 1;
  const std::vector<double> chances = rates.score_chances(cap);
  double other = 0;
  for (int at = 0; at < std::ssize(chances); ++at) {
    if (at / (cap + 1) == cap || at % (cap + 1) == cap) {
      other += chances[at];
    } else {
      row.push_back(chances[at]);
    }
  }
  row.push_back(other);
  return row;
}

}  // namespace

ScoreOptions ScoreOptions::read(Parameters& parameters) {
  return {
      parameters.name("home_goals", "home_goals", "The column of the home team's goals."),
      parameters.name("away_goals", "away_goals", "The column of the away team's goals."),
      parameters.integer("most_goals", 5, Range::between(0, kMostGoalsListed),
                         "`predict` writes the chance of each score up to so many goals a side. With 0 it "
                         "writes nothing about goals.")};
}

const arma::vec& goals_in(const Samples& samples, const Name& column) {
  const NamedColumn& goals = samples.named.at(column.text);
  if (goals.levels || !std::ranges::all_of(goals.values, is_count)) {
    throw FitError(
        fmt::format("column '{}' must hold a whole number from 0 to 999 in every training row", column.text));
  }
  return goals.values;
}

void ScoreOutput::check(const TrainingShape& shape) {
  if (shape.class_count == 3 || shape.class_count == quiniela_scores().size()) return;
  throw FitError(fmt::format("{}, not {} classes", kTargets, shape.class_count));
}

ScoreOutput::ScoreOutput(const Samples& samples, const ScoreOptions& options)
    : scores_(score_positions(samples.target.levels)), most_goals_(options.most_goals) {
  if (scores_.empty() && samples.class_count != 3) throw FitError(kTargets);
  const arma::vec& home = goals_in(samples, options.home_goals);
  const arma::vec& away = goals_in(samples, options.away_goals);
  for (arma::uword row = 0; row < home.n_elem; ++row) {
    const Score goals{home[row], away[row]};
    const auto label = static_cast<std::size_t>(samples.y[row]);
    if (scores_.empty() ? label == goals.result() : scores_.at(label) == goals.quiniela_score()) continue;
    throw FitError(scores_.empty()
                       ? "the target disagrees with the goals: list `classes` as home win, draw, away win"
                       : "the target disagrees with the goals");
  }
}

ScoreOutput::ScoreOutput(const Json& saved) : most_goals_(saved.value("most_goals", 0)) {
  const auto classes = saved.value("scores", std::vector<std::string>());
  scores_ = score_positions(classes);
  if (scores_.size() != classes.size()) throw InputError("expected scores from 0-0 to M-M");
  if (most_goals_ < 0 || most_goals_ > kMostGoalsListed) throw InputError("'most_goals' is out of range");
}

void ScoreOutput::save(Json& saved) const {
  saved["most_goals"] = most_goals_;
  const std::vector<std::string> names = quiniela_scores();
  for (const std::size_t score : scores_) saved["scores"].push_back(names[score]);
}

Predictions ScoreOutput::predictions(const std::vector<GoalRates>& matches) const {
  Predictions result{.probabilities = arma::mat(matches.size(), scores_.empty() ? 3 : scores_.size())};
  if (most_goals_ > 0) {
    for (std::string& name : score_column_names(most_goals_))
      result.extras.emplace_back(std::move(name), arma::vec(matches.size()));
  }
  for (arma::uword row = 0; row < matches.size(); ++row) {
    const GoalRates& rates = matches[row];
    if (scores_.empty()) {
      result.probabilities.row(row) = arma::rowvec(rates.result_chances().data(), 3);
    } else {
      const std::vector<double> chances = rates.score_chances(kManyGoals);
      for (arma::uword label = 0; label < scores_.size(); ++label)
        result.probabilities(row, label) = chances[scores_[label]];
    }
    if (most_goals_ == 0) continue;
    const std::vector<double> values = score_columns(rates, most_goals_);
    for (std::size_t at = 0; at < values.size(); ++at) result.extras[at].second[row] = values[at];
  }
  return result;
}

}  // namespace moviola::football
