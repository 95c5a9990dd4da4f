#include "models/trees/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "numeric/matrix_json.hpp"
#include "numeric/minimize.hpp"
#include "numeric/regression/class_rows.hpp"

namespace moviola::trees {

namespace {

arma::mat logs_above_floor(arma::mat shares, double floor) {
  const double of_none = std::log(floor);  // Of many classes, most have no vote.
  shares.transform([&](double share) { return share == 0 ? of_none : std::log(share + floor); });
  return shares;
}

arma::mat calibrated(const arma::mat& logs, const Calibration& calibration) {
  arma::mat scores = calibration.power * logs;
  scores.each_row() += calibration.offsets.t();
  return softmax(std::move(scores));
}

}  // namespace

arma::mat Calibration::probabilities(const arma::mat& shares) const {
  return calibrated(logs_above_floor(shares, floor), *this);
}

Json Calibration::save() const {
  return {{"floor", floor}, {"power", power}, {"offsets", vector_to_json(offsets)}};
}

Calibration Calibration::restore(const Json& saved, arma::uword classes) {
  return {saved.at("floor"), saved.at("power"), vector_from_json(saved.at("offsets"), classes)};
}

Calibration calibrate(const arma::mat& shares, const arma::vec& labels, const arma::vec& weights,
                      const arma::vec& priors) {
  // The point is the logarithms of the floor and of the power, and the multiple. Each has a normal prior.
  const double usual_floor = 0.04 / static_cast<double>(priors.n_elem);
  const arma::vec precisions{1, 4, 4};
  const arma::vec log_priors = arma::log(priors);
  const auto at = [&](std::span<const double> point) {
    const auto bounded_exp = [](double value) { return std::exp(std::clamp(value, -20.0, 20.0)); };
    return Calibration{usual_floor * bounded_exp(point[0]), bounded_exp(point[1]), point[2] * log_priors};
  };
  const double total = arma::accu(weights) + 1;
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    const Calibration trial = at(point);
    const arma::mat logs = logs_above_floor(shares, trial.floor);
    const arma::vec place(point.data(), point.size());
    double loss = arma::dot(precisions, arma::square(place)) / 2;
    arma::vec slope = precisions % place;
    arma::mat residuals = calibrated(logs, trial);
    for (arma::uword row = 0; row < shares.n_rows; ++row) {
      double& of_truth = residuals.at(row, static_cast<arma::uword>(labels[row]));
      loss -= weights[row] * arma::trunc_log(of_truth);
      of_truth -= 1;
    }
    residuals.each_col() %= weights;
    slope[0] += trial.power * trial.floor * arma::accu(residuals / (shares + trial.floor));
    slope[1] += trial.power * arma::dot(residuals, logs);
    slope[2] += arma::dot(arma::sum(residuals), log_priors);
    for (std::size_t index = 0; index < gradient.size(); ++index) gradient[index] = slope[index] / total;
    return loss / total;
  };
  // Any point that it reaches is a sound calibration, so the cap is no failure.
  return at(minimize(objective, {0, 0, 0}, {.max_evaluations = 50, .relative_tolerance = 1e-5}).point);
}

}  // namespace moviola::trees
