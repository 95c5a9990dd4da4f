#include "numeric/glm/growing_factor.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/glm/glm_simd.hpp"

namespace moviola {
namespace {

/// Where a row of L starts.
std::size_t packed_row_start(std::size_t row) {
  if (row == 0) return 0;
  const std::size_t lines = (row - 1) / kLineDoubles;
  return kLineDoubles * (lines + 1) * (kLineDoubles * lines / 2 + (row - 1) % kLineDoubles);
}

}  // namespace

std::optional<GrowingFactor> GrowingFactor::of(arma::mat matrix) {
  arma::mat& root = matrix;
  if (!arma::chol(root, matrix, "lower")) return std::nullopt;
  GrowingFactor factor;
  factor.rows_.resize(packed_row_start(root.n_rows));
  factor.pivots_ = arma::conv_to<std::vector<double>>::from(arma::vec(arma::square(root.diag())));
  const arma::vec reciprocals = 1 / root.diag();
  // A few columns at a time, since the rows of `root` lie across its memory.
  for (arma::uword first = 0; first < root.n_rows; first += kLineDoubles) {
    for (arma::uword row = first + 1; row < root.n_rows; ++row) {
      double* values = factor.rows_.data() + packed_row_start(row);
      for (arma::uword at = first; at < std::min<arma::uword>(row, first + kLineDoubles); ++at)
        values[at] = root.at(row, at) * reciprocals[at];
    }
  }
  return factor;
}

void GrowingFactor::add(AlignedVector column, double least_pivot) {
  double pivot = column.back();
  column.pop_back();
  solve_lower(column);
  for (std::size_t at = 0; at < size(); ++at) {
    const double scaled = column[at] / pivots_[at];
    pivot -= scaled * column[at];
    column[at] = scaled;
  }
  rows_.insert(rows_.end(), column.begin(), column.end());
  pivots_.push_back(std::max(pivot, least_pivot));
}

// The lost column is folded into the later ones by Givens rotations without square roots (Gentleman 1973).
void GrowingFactor::remove(std::size_t position) {
  struct Rotation {
    double lost, cosine, sine;
  };
  std::vector<Rotation> rotations(size() - position);
  double weight = pivots_[position];
  for (std::size_t row = position; row + 1 < size(); ++row) {
    double* to = rows_.data() + packed_row_start(row);
    const double* from = to + pad_to_lines(row);
    std::copy_n(from, position, to);
    double lost = from[position];
    for (std::size_t at = position; at < row; ++at) {
      const Rotation& rotation = rotations[at - position];
      to[at] = rotation.cosine * from[at + 1] + rotation.sine * lost;
      lost -= rotation.lost * from[at + 1];
    }
    pivots_[row] = pivots_[row + 1] + weight * lost * lost;
    const double cosine = pivots_[row + 1] / pivots_[row];
    rotations[row - position] = {lost, cosine, weight * lost / pivots_[row]};
    weight *= cosine;
  }
  pivots_.pop_back();
  rows_.resize(packed_row_start(size()));
}

void GrowingFactor::solve_lower(AlignedVector& b) const {
  b.resize(pad_to_lines(size()));
  solve_unit_lower(rows_.data(), size(), b.data());
}

void GrowingFactor::solve_upper(AlignedVector& b) const {
  b.resize(pad_to_lines(size()));
  solve_unit_upper(rows_.data() + rows_.size(), size(), b.data());
}

void GrowingFactor::solve(AlignedVector& b) const {
  solve_lower(b);
  for (std::size_t at = 0; at < size(); ++at) b[at] /= pivots_[at];
  solve_upper(b);
}

arma::vec GrowingFactor::inverse_root_times(const arma::vec& x) const {
  AlignedVector b(x.begin(), x.end());
  for (std::size_t at = 0; at < size(); ++at) b[at] /= std::sqrt(pivots_[at]);
  solve_upper(b);
  return arma::vec(b.data(), size());
}

arma::vec GrowingFactor::transposed_inverse_root_times(const arma::vec& x) const {
  AlignedVector b(x.begin(), x.end());
  solve_lower(b);
  return arma::vec(b.data(), size()) / arma::sqrt(arma::vec(pivots_));
}

}  // namespace moviola
