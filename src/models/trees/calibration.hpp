#pragma once

#include <armadillo>

#include "core/json.hpp"

namespace moviola::trees {

/// Turns shares of votes into probabilities, in proportion to (share + floor)^power * exp(offset). A share
/// of 0 is too sure, and an average of many trees is mostly not sure enough.
struct Calibration {
  double floor = 0;
  double power = 1;
  arma::vec offsets;

  /// Both have a row for each sample and a column for each class.
  [[nodiscard]] arma::mat probabilities(const arma::mat& shares) const;

  [[nodiscard]] Json save() const;
  static Calibration restore(const Json& saved, arma::uword classes);
};

/// The calibration with the least log loss on shares that were predicted for held-out rows, drawn towards
/// no change where the rows are few. The offsets are a multiple of the logarithms of `priors`, so shares
/// that say nothing become the priors.
Calibration calibrate(const arma::mat& shares, const arma::vec& labels, const arma::vec& weights,
                      const arma::vec& priors);

}  // namespace moviola::trees
