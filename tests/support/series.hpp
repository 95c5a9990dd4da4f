#pragma once

#include <limits>
#include <vector>

#include "models/model.hpp"

namespace moviola::test {

inline constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

inline Samples series_of(const arma::vec& values) {
  Samples samples;
  samples.x.set_size(values.n_elem, 0);
  samples.y = values;
  return samples;
}

inline Predictions forecast_of(const FittedModel& model, arma::uword steps) {
  return model.predict({.x = arma::mat(steps, 0)});
}

/// For matchers, which cannot print Armadillo's vectors.
inline std::vector<double> values_of(const arma::vec& values) { return {values.begin(), values.end()}; }

}  // namespace moviola::test
