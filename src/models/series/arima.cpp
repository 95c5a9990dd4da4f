#include "models/series/arima.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/series/forecaster.hpp"
#include "models/series/order.hpp"

namespace moviola::arima {
namespace {

std::vector<NamedParameter> named_parameters(const Samples& samples, const Differences& differences,
                                             const Estimate& found) {
  const Shape& shape = found.shape;
  const arma::vec errors = standard_errors({samples.y, differences, shape.with_mean, samples.stop}, found);
  std::vector<NamedParameter> named;
  named.reserve(errors.n_elem);
  for (const auto& [kind, terms] :
       {std::pair{"ar", shape.p}, {"ma", shape.q}, {"sar", shape.seasonal_p}, {"sma", shape.seasonal_q}}) {
    for (std::size_t term = 1; term <= terms; ++term) {
      named.push_back(
          {fmt::format("{}{}", kind, term), found.coefficients[named.size()], errors[named.size()]});
    }
  }
  if (!shape.with_mean) return named;
  // A drift is for one step, though the difference be for a season.
  const bool drifts = differences.count() == 1;
  const double unit = samples.target.unit / (drifts ? differences.reach() : 1);
  const double origin = differences.count() == 0 ? samples.target.origin : 0;
  named.push_back({drifts ? "drift" : "mean", origin + unit * found.mean, std::abs(unit) * errors.back()});
  return named;
}

class Arima : public Model {
 public:
  explicit Arima(const Request& request) : request_(request) {}

  [[nodiscard]] Traits traits() const override {
    return {.uses_features = false,
            .is_series = true,
            .figures = {"log_likelihood", "aic", "sigma2"},
            .vectors = has_season() ? std::vector<std::string>{"coefficients", "order", "seasonal"}
                                    : std::vector<std::string>{"coefficients", "order"},
            .follows_series = true,
            .reports_parameters = true};
  }

  void check(const TrainingShape& shape) const override {
    // After differencing, there must be more values than parameters, and some as far apart as a seasonal lag.
    const Differences differences = request_.given_differences();
    const Shape given = request_.given_shape(differences);
    const std::size_t seasonal_lag = std::max(given.seasonal_p, given.seasonal_q) * given.period;
    const std::size_t needed =
        differences.reach() +
        std::max({given.parameters(), seasonal_lag, std::size_t{request_.plain ? 0U : 2U}}) + 1;
    if (shape.rows >= needed) return;
    std::string name = "arima";
    if (request_.plain) name += fmt::format(" of order [{}, {}, {}]", given.p, differences.plain, given.q);
    if (request_.seasonal && has_season()) {
      name += fmt::format(" with seasonal [{}, {}, {}, {}]", given.seasonal_p, differences.seasonal,
                          given.seasonal_q, given.period);
    }
    throw FitError(fmt::format("{} needs at least {} rows, but has {}", name, needed, shape.rows));
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    check({.rows = arma::uvec(arma::find_finite(samples.y)).n_elem});
    const Differences differences = choose_differences(samples.y, request_);
    const Estimate found = lowest_aic(samples.y, differences, request_, samples.stop);
    arma::vec forecasts;
    return {.model = std::make_shared<Forecaster>(samples.y, differences, found, forecasts),
            .figures = figures(found, differences),
            .cap_reached = found.cap_reached ? "arima reached its cap on evaluations of the likelihood" : "",
            .parameters = [&samples, differences,
                           found] { return named_parameters(samples, differences, found); },
            .one_step_forecasts = [forecasts] { return forecasts; }};
  }

 private:
  [[nodiscard]] bool has_season() const { return request_.period > 1; }

  [[nodiscard]] std::map<std::string, std::vector<double>> figures(const Estimate& found,
                                                                   const Differences& differences) const {
    const Shape& shape = found.shape;
    const auto defined = [](double value) { return std::isfinite(value) ? value : arma::datum::nan; };
    const auto listed = [](std::initializer_list<std::size_t> counts) {
      return std::vector<double>(counts.begin(), counts.end());
    };
    std::map<std::string, std::vector<double>> all{{"log_likelihood", {defined(found.log_likelihood)}},
                                                   {"aic", {defined(found.aic())}},
                                                   {"sigma2", {found.variance}},
                                                   {"coefficients", found.coefficients},
                                                   {"order", listed({shape.p, differences.plain, shape.q})}};
    if (shape.with_mean) all["coefficients"].push_back(found.mean);
    if (has_season())
      all["seasonal"] = listed({shape.seasonal_p, differences.seasonal, shape.seasonal_q, shape.period});
    return all;
  }

  Request request_;
};

Order order_of(const std::vector<int>& counts) {
  return {static_cast<std::size_t>(counts[0]), static_cast<std::size_t>(counts[1]),
          static_cast<std::size_t>(counts[2])};
}

ModelPtr read_arima(Parameters& parameters) {
  constexpr int kMostOfAKind = 30;
  Request request;
  const auto order =
      parameters.integers("order", {}, Range::between(0, kMostOfAKind),
                          "[p, d, q]: AR terms, differences and MA terms. Without it, a test of "
                          "stationarity chooses d, and AIC chooses p and q.");
  if (order.size() == 3) request.plain = order_of(order);
  parameters.require(request.plain || !parameters.has("order"), "order",
                     "'order' must be three numbers, [p, d, q]");

  request.period = parameters.integer(
      "season", 1, Range::between(1, kMaxLag),
      "Steps in a season, such as 12 for months in a year. Seasonal terms are then chosen.");
  if (request.period > 1) request.seasonal.reset();
  const auto seasonal = parameters.integers(
      "seasonal", {}, Range::between(0, kMaxLag),
      "[P, D, Q, period]: seasonal AR terms, differences and MA terms, and the steps in a season.");
  const bool well_formed = seasonal.size() == 4 && seasonal[3] > 1;
  if (well_formed) {
    request.seasonal = order_of(seasonal);
    request.period = seasonal[3];
  }
  parameters.require(well_formed || !parameters.has("seasonal"), "seasonal",
                     "'seasonal' must be four numbers, [P, D, Q, period], with a period of at least 2");
  parameters.require(
      !parameters.has("season") || !parameters.has("seasonal"), "season",
      "give 'seasonal' to fix the seasonal terms, or 'season' to have them chosen, but not both");

  request.constant = parameters.choice<Constant>(
      "constant", {{"auto", Constant::automatic}, {"true", Constant::with}, {"false", Constant::without}},
      "Whether the differenced series has a mean, which after one difference is a drift. auto gives it one "
      "when "
      "there are no differences. After one, AIC decides if it is choosing an order.");
  const Differences differences = request.given_differences();
  parameters.require(std::max(differences.reach(), request.given_shape(differences).memory()) <= kMaxLag,
                     "seasonal", fmt::format("arima can look back at most {} steps", kMaxLag));
  return std::make_shared<Arima>(request);
}

}  // namespace
}  // namespace moviola::arima

namespace moviola {

ModelType arima_type() {
  return {"arima", "Forecasts the target from its own past, by exact maximum likelihood.", arima::read_arima,
          arima::Forecaster::restore};
}

}  // namespace moviola
