#pragma once

#include <armadillo>
#include <string>
#include <vector>

namespace moviola {

/// Predictions in the target's units. What a model does not give is empty.
struct Forecast {
  arma::vec value;  ///< Of a classifier, its pick.
  arma::vec label;  ///< Rounded half up and clipped to the training labels' range; a classifier's pick.
  arma::vec sd;
  arma::mat probabilities;
  arma::vec low;  ///< The prediction interval, where the spec asks for one.
  arma::vec high;
  std::vector<std::pair<std::string, arma::vec>> extras;

  [[nodiscard]] Forecast select(const arma::uvec& rows) const;
  /// Writes `part` into these of `count` rows. The first part settles what there is.
  void place(const Forecast& part, const arma::uvec& rows, arma::uword count);
};

}  // namespace moviola
