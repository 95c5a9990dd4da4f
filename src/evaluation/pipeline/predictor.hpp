#pragma once

#include <string>
#include <vector>

#include "evaluation/pipeline/outlook.hpp"
#include "evaluation/pipeline/preparation.hpp"

namespace moviola {

/// A fitted pipeline. A run's test rows and `runner predict` both go through it.
struct Predictor {
  std::shared_ptr<const Preparation> preparation;
  FittedModelPtr model;
  std::vector<Predictor> members;  ///< Their forecasts are the model's inputs.
  bool is_series = false;
  bool follows_series = false;
  std::int64_t last_step = -1;   ///< Of a series model: it forecasts the steps after this one.
  bool sees_new_values = true;   ///< As it was evaluated.
  std::optional<double> margin;  ///< Of the prediction intervals, unless the model gives its own.

  [[nodiscard]] const Target& target() const { return preparation->scale.target(); }
  /// Its members or, if it has none, itself: those that read the table.
  [[nodiscard]] std::vector<const Predictor*> readers() const;

  /// These throw FitError.
  [[nodiscard]] Forecast forecast(const Outlook& outlook) const;
  [[nodiscard]] Forecast forecast(const Inputs& inputs) const;
  /// Moves a series model on to `step`, showing it the targets up to there.
  void advance(const Timeline& timeline, const std::vector<double>& truth, std::int64_t step);

  [[nodiscard]] Json save() const;
  static Predictor restore(const Json& saved);
};

/// The inputs of a model with members, from their forecasts.
arma::mat member_inputs(const std::vector<Forecast>& forecasts);

}  // namespace moviola
