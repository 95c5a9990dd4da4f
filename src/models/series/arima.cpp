#include "models/series/arima.hpp"

#include <fmt/format.h>

#include "models/series/filter.hpp"
#include "models/series/forecaster.hpp"
#include "models/series/order.hpp"

namespace moviola::arima {
namespace {

enum class Constant { automatic, with, without };

class Arima : public Model {
 public:
  Arima(std::vector<int> order, Constant constant) : order_(std::move(order)), constant_(constant) {}

  [[nodiscard]] Traits traits() const override {
    return {.uses_features = false,
            .is_series = true,
            .figures = {"log_likelihood", "aic", "sigma2"},
            .vectors = {"coefficients", "order"}};
  }

  void check(const TrainingShape& shape) const override {
    // After differencing, there must be more values than parameters.
    const std::size_t needed = order_.empty() ? 3 : order_[1] + given_shape().parameters() + 1;
    if (shape.rows >= needed) return;
    throw FitError(fmt::format("arima{} needs at least {} rows, but has {}",
                               order_.empty() ? "" : fmt::format(" of order [{}]", fmt::join(order_, ", ")),
                               needed, shape.rows));
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    const std::size_t differences = order_.empty() ? choose_differences(samples.y) : order_[1];
    auto model = std::make_shared<Forecaster>();
    arma::vec series = samples.y;
    model->last.set_size(differences);
    for (double& last : model->last) {
      last = series.back();
      series = arma::diff(series);
    }
    const Estimate found =
        order_.empty() ? lowest_aic(series, means_to_try(differences)) : estimate(series, given_shape());
    model->ar = found.ar;
    model->ma = found.ma;
    model->mean = found.mean;
    model->sigma2 = found.variance;
    model->next = found.next;
    return {.model = model,
            .figures = figures(found, differences),
            .cap_reached = found.cap_reached ? "arima reached its cap on evaluations of the likelihood" : ""};
  }

 private:
  [[nodiscard]] bool has_mean(std::size_t differences) const {
    return constant_ == Constant::automatic ? differences == 0 : constant_ == Constant::with;
  }

  [[nodiscard]] std::vector<bool> means_to_try(std::size_t differences) const {
    if (constant_ == Constant::automatic && differences == 1) return {false, true};
    return {has_mean(differences)};
  }

  [[nodiscard]] Shape given_shape() const {
    return {static_cast<std::size_t>(order_[0]), static_cast<std::size_t>(order_[2]), has_mean(order_[1])};
  }

  static std::map<std::string, std::vector<double>> figures(const Estimate& found, double differences) {
    std::vector<double> coefficients(found.ar.begin(), found.ar.end());
    coefficients.insert(coefficients.end(), found.ma.begin(), found.ma.end());
    if (found.shape.with_mean) coefficients.push_back(found.mean);
    const auto defined = [](double value) { return std::isfinite(value) ? value : arma::datum::nan; };
    return {{"log_likelihood", {defined(found.log_likelihood)}},
            {"aic", {defined(found.aic())}},
            {"sigma2", {found.variance}},
            {"coefficients", coefficients},
            {"order", {static_cast<double>(found.shape.p), differences, static_cast<double>(found.shape.q)}}};
  }

  std::vector<int> order_;
  Constant constant_;
};

ModelPtr read_arima(Parameters& parameters) {
  auto order = parameters.integers("order", {}, Range::between(0, kMaxLags),
                                   "[p, d, q]: AR terms, differences and MA terms. Without it, a test of "
                                   "stationarity chooses d, and AIC chooses p and q.");
  parameters.require(!parameters.has("order") || order.size() == 3, "order",
                     "'order' must be three numbers, [p, d, q]");
  const auto constant = parameters.choice<Constant>(
      "constant", {{"auto", Constant::automatic}, {"true", Constant::with}, {"false", Constant::without}},
      "Whether the differenced series has a mean, which for d = 1 is a drift. auto gives it one when d is 0, "
      "and lets AIC decide when d is chosen to be 1.");
  return std::make_shared<Arima>(std::move(order), constant);
}

}  // namespace
}  // namespace moviola::arima

namespace moviola {

ModelType arima_type() {
  return {"arima", "Forecasts the target from its own past, by exact maximum likelihood.", arima::read_arima,
          arima::Forecaster::restore};
}

}  // namespace moviola
