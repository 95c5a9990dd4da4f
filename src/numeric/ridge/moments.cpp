#include "numeric/ridge/moments.hpp"

#include "numeric/regression/columns_simd.hpp"
#include "numeric/spread.hpp"

namespace moviola {

Moments Moments::of(arma::mat x) {
  Moments moments{static_cast<double>(x.n_rows), arma::vec(x.n_cols), arma::vec(x.n_cols),
                  arma::vec(x.n_cols)};
  for (arma::uword column = 0; column < x.n_cols; ++column) {
    double* values = x.colptr(column);
    std::tie(moments.low[column], moments.high[column]) = column_range(values, x.n_rows);
    moments.mean[column] = mean_of(x.unsafe_col(column));
    rescale_column(values, x.n_rows, moments.mean[column], 1, values);
  }
  moments.products = x.n_rows == 1 ? arma::mat(x.n_cols, x.n_cols) : x.t() * x;
  return moments;
}

// The pairwise update of Chan, Golub and LeVeque (1979). It only ever adds, so no digits cancel.
Moments& Moments::operator+=(const Moments& other) {
  if (count == 0) return *this = other;
  const arma::vec gap = other.mean - mean;
  const double share = other.count / (count + other.count);
  for (arma::uword column = 0; column < gap.n_elem; ++column) {
    products.unsafe_col(column) += other.products.unsafe_col(column) + gap * (gap[column] * count * share);
  }
  mean += gap * share;
  low = arma::min(low, other.low);
  high = arma::max(high, other.high);
  count += other.count;
  return *this;
}

}  // namespace moviola
