#pragma once

#include "models/series/estimate.hpp"

namespace moviola::arima {

/// How often to difference, from 0 to 2. Likelihoods of different series cannot be compared, so this is
/// settled by a test of stationarity and not by AIC.
std::size_t choose_differences(arma::vec series);

/// The model of the differenced series with the lowest AIC, trying each of `with_mean`.
Estimate lowest_aic(const arma::vec& series, const std::vector<bool>& with_mean);

}  // namespace moviola::arima
