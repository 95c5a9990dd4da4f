// The rules are those of Hyndman and Khandakar (2008), with a full search in place of their stepwise one.
#include "models/series/order.hpp"

#include <optional>

namespace moviola::arima {
namespace {

/// The test of Kwiatkowski, Phillips, Schmidt and Shin (1992), at the 5% level.
bool looks_stationary(const arma::vec& series) {
  constexpr double kCriticalValue = 0.463;
  if (series.min() == series.max()) return true;
  const arma::vec centred = arma::normalise(series - arma::mean(series));
  const arma::uword count = series.n_elem;
  const auto lags = static_cast<arma::uword>(3 * std::sqrt(count) / 13);
  double long_run = 1;
  for (arma::uword lag = 1; lag <= lags; ++lag) {
    long_run +=
        2 * (1 - lag / (lags + 1.0)) * arma::dot(centred.head(count - lag), centred.tail(count - lag));
  }
  const arma::vec sums = arma::cumsum(centred);
  return arma::dot(sums, sums) <= kCriticalValue * count * long_run;
}

/// Whether 1 + c1 z + c2 z^2 + ... has a root within 1.01 of zero. Such fits win on AIC by chance.
bool has_root_near_unit_circle(const arma::vec& coefficients) {
  if (coefficients.empty()) return false;
  arma::cx_vec inverse_roots;
  return !arma::roots(inverse_roots, arma::join_cols(arma::vec{1}, coefficients)) ||
         arma::any(arma::abs(inverse_roots) > 1 / 1.01);
}

}  // namespace

std::size_t choose_differences(arma::vec series) {
  constexpr std::size_t kMostDifferences = 2;
  std::size_t differences = 0;
  for (; differences < kMostDifferences && !looks_stationary(series); ++differences)
    series = arma::diff(series);
  return differences;
}

Estimate lowest_aic(const arma::vec& series, const std::vector<bool>& with_mean) {
  constexpr std::size_t kMostTerms = 5;
  constexpr std::size_t kValuesPerTerm = 8;  // AIC overfits with fewer.
  std::optional<Estimate> best;
  for (std::size_t terms = 0; terms <= std::min<std::size_t>(kMostTerms, series.n_elem / kValuesPerTerm);
       ++terms) {
    for (std::size_t q = 0; q <= terms; ++q) {
      for (const bool mean : with_mean) {
        Estimate candidate = estimate(series, {terms - q, q, mean});
        if (!best || (candidate.aic() < best->aic() && !has_root_near_unit_circle(-candidate.ar) &&
                      !has_root_near_unit_circle(candidate.ma))) {
          best = std::move(candidate);
        }
      }
    }
  }
  return best.value();
}

}  // namespace moviola::arima
