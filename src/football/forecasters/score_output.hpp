#pragma once

#include "football/goal_rates.hpp"
#include "models/model.hpp"

namespace moviola::football {

/// The keys that all models of goals have.
struct ScoreOptions {
  static ScoreOptions read(Parameters& parameters);

  Name home_goals;
  Name away_goals;
  int most_goals = 0;
};

/// A named column of the training rows. Throws FitError unless it holds goals.
const arma::vec& goals_in(const Samples& samples, const Name& column);

/// Turns the goals that a model expects into predictions of its target: the result, or the quiniela's score.
class ScoreOutput {
 public:
  /// Throws FitError unless there are as many classes as results, or as scores.
  static void check(const TrainingShape& shape);
  /// Throws FitError if the target is neither, or disagrees with the goals.
  ScoreOutput(const Samples& samples, const ScoreOptions& options);
  /// From the model's own saved keys, to which `save` adds.
  explicit ScoreOutput(const Json& saved);
  void save(Json& saved) const;

  [[nodiscard]] Predictions predictions(const std::vector<GoalRates>& matches) const;

 private:
  std::vector<std::size_t> scores_;  // Each class's position in quiniela_scores. Empty for the result.
  int most_goals_ = 0;
};

}  // namespace moviola::football
