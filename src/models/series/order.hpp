#pragma once

#include <optional>

#include "models/series/estimate.hpp"

namespace moviola::arima {

/// AR terms, differences and MA terms.
struct Order {
  std::size_t p = 0;
  std::size_t d = 0;
  std::size_t q = 0;
};

enum class Constant { automatic, with, without };

/// What a spec says of a model. An order that it leaves out is chosen.
struct Request {
  std::optional<Order> plain;
  std::optional<Order> seasonal = Order{};
  std::size_t period = 1;
  Constant constant = Constant::automatic;

  /// With 0 for whatever is to be chosen.
  [[nodiscard]] Differences given_differences() const;
  [[nodiscard]] Shape given_shape(const Differences& differences) const;
};

/// Likelihoods of different series cannot be compared, so differences are settled by tests and not by AIC.
Differences choose_differences(const arma::vec& series, const Request& request);

/// The model with the lowest AIC of those tried.
Estimate lowest_aic(const arma::vec& series, const Differences& differences, const Request& request,
                    const std::stop_token& stop);

}  // namespace moviola::arima
