#pragma once

#include <string>
#include <vector>

#include "evaluation/preparation.hpp"

namespace moviola {

/// A fitted pipeline, which predicts new tables by their columns' names.
struct Predictor {
  Target target;
  Preparation preparation;
  FittedModelPtr model;
  bool is_series = false;

  /// Throws InputError, with the place, for a missing column or value and for a category not seen in
  /// training.
  [[nodiscard]] Forecast predict(const Table& table) const;
  /// The columns that held text in training.
  [[nodiscard]] std::vector<std::string> text_columns() const;

  [[nodiscard]] Json save() const;
  static Predictor restore(const Json& saved);
};

}  // namespace moviola
