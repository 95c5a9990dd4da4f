#include "numeric/ridge/row_products.hpp"

#include "numeric/regression/columns_simd.hpp"

namespace moviola {

RowProducts::RowProducts(arma::mat values) : origin(values.row(0).t()), x(std::move(values)) {
  for (arma::uword column = 0; column < x.n_cols; ++column)
    rescale_column(x.colptr(column), x.n_rows, origin[column], 1, x.colptr(column));
  products = x * x.t();
}

DualRidge::DualRidge(const RowProducts& all, arma::uvec rows, const arma::vec& y)
    : all_(all), rows_(std::move(rows)), mean_target_(arma::mean(y)) {
  arma::mat products = all.products(rows_, rows_);
  const double size = products.diag().max();
  with_mean_row_ = arma::mean(products, 0).t();
  products.each_col() -= with_mean_row_;
  products.each_row() -= with_mean_row_.t() - arma::mean(with_mean_row_);
  // Centred rows sum to zero, which makes the equations singular. So do the solution's entries, and therefore
  // a constant added to every product leaves it as it is.
  products += arma::mean(products.diag()) / static_cast<double>(y.n_elem);
  system_.emplace(std::move(products), y - mean_target_, size);
}

std::optional<arma::vec> DualRidge::weights(double ridge) const {
  std::optional<arma::vec> dual = system_->solve(ridge);
  if (!dual) return std::nullopt;
  *dual -= arma::mean(*dual);
  arma::vec by_row(all_.x.n_rows);
  by_row(rows_) = *dual;
  const arma::uword inputs = all_.x.n_cols;
  arma::vec weights(inputs + 1);
  for (arma::uword input = 0; input < inputs; ++input)
    weights[input] = dot_product(all_.x.colptr(input), by_row.memptr(), by_row.n_elem);
  weights[inputs] =
      mean_target_ - arma::dot(with_mean_row_, *dual) - arma::dot(all_.origin, weights.head(inputs));
  return weights;
}

}  // namespace moviola
