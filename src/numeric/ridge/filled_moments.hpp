#pragma once

#include <optional>

#include "numeric/ridge/moments.hpp"

namespace moviola {

/// Gives the moments of rows whose gaps are filled with those rows' means, from moments that still add up.
class GapFilling {
 public:
  /// `columns` are those that have gaps, and `stand_ins` has any ordinary value of each.
  GapFilling(arma::uvec columns, arma::vec stand_ins)
      : columns_(std::move(columns)), stand_ins_(std::move(stand_ins)) {}

  [[nodiscard]] arma::uword added_columns() const { return 2 * columns_.n_elem; }
  /// `x` with stand-ins in its gaps, then columns that mark those gaps, then the columns with the gaps as
  /// they were.
  [[nodiscard]] arma::mat widen(arma::mat x) const;
  /// From the moments of widened rows. Nothing if a column has no value, or its stand-in costs it digits.
  [[nodiscard]] std::optional<Moments> filled(Moments widened) const;

 private:
  arma::uvec columns_;
  arma::vec stand_ins_;
};

}  // namespace moviola
