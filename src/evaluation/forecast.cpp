#include "evaluation/forecast.hpp"

#include <array>

namespace moviola {
namespace {

constexpr std::array kForecastVectors{&Forecast::value, &Forecast::label, &Forecast::sd, &Forecast::low,
                                      &Forecast::high};

}  // namespace

Forecast Forecast::select(const arma::uvec& rows) const {
  Forecast chosen;
  for (const auto part : kForecastVectors) {
    if (!(this->*part).empty()) chosen.*part = (this->*part)(rows);
  }
  if (!probabilities.empty()) chosen.probabilities = probabilities.rows(rows);
  for (const auto& [name, values] : extras) chosen.extras.emplace_back(name, values(rows));
  return chosen;
}

void Forecast::place(const Forecast& part, const arma::uvec& rows, arma::uword count) {
  const bool first = value.empty();
  const auto copy = [&](auto& whole, const auto& some) {
    if (first && !some.empty()) whole.zeros(count, some.n_cols);
    if (some.empty()) whole.reset();
    if (!whole.empty()) whole.rows(rows) = some;
  };
  for (const auto vector : kForecastVectors) copy(this->*vector, part.*vector);
  copy(probabilities, part.probabilities);
  extras.resize(part.extras.size());
  for (std::size_t at = 0; at < extras.size(); ++at) {
    extras[at].first = part.extras[at].first;
    copy(extras[at].second, part.extras[at].second);
  }
}

}  // namespace moviola
