#include "numeric/ridge/filled_moments.hpp"

#include <cmath>

namespace moviola {

arma::mat GapFilling::widen(arma::mat x) const {
  const arma::uword width = x.n_cols;
  x.resize(x.n_rows, width + added_columns());
  for (arma::uword at = 0; at < columns_.n_elem; ++at) {
    x.col(width + columns_.n_elem + at) = x.col(columns_[at]);
    x.col(width + at) = x.col(columns_[at]);
    x.col(width + at).transform([](double value) { return std::isnan(value) ? 1 : 0; });
    x.col(columns_[at]).replace(arma::datum::nan, stand_ins_[at]);
  }
  return x;
}

std::optional<Moments> GapFilling::filled(Moments widened) const {
  constexpr double kLeastScatterLeft = 1e-3;
  auto& [count, mean, low, high, products] = widened;
  const arma::uword width = mean.n_elem - added_columns();
  for (arma::uword at = 0; at < columns_.n_elem; ++at) {
    const arma::uword column = columns_[at];
    const arma::uword mark = width + at;
    if (low[mark] == 1) return std::nullopt;
    // The filled column is the one with stand-ins, plus the marks times the step from the stand-in to the
    // mean.
    const double step = (mean[column] - stand_ins_[at]) / (1 - mean[mark]);
    const double scatter = products(column, column);
    mean[column] = stand_ins_[at] + step;
    products.col(column) += step * products.col(mark);
    products.row(column) += step * products.row(mark);
    low[column] = low[mark + columns_.n_elem];
    high[column] = high[mark + columns_.n_elem];
    if (!(products(column, column) >= kLeastScatterLeft * scatter)) return std::nullopt;
  }
  for (arma::vec* values : {&mean, &low, &high}) values->resize(width);
  products.resize(width, width);
  return widened;
}

}  // namespace moviola
