// The benchmark forecasts of Hyndman and Athanasopoulos, "Forecasting: Principles and Practice", 3rd edition,
// sections 5.2 and 5.5. Each place in the season is a random walk of its own, with a step in each season.
#include "models/series/naive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

/// Its members are the saved fields, which docs/models/naive.md describes.
struct NaiveForecaster : FittedModel {
  /// Before any value.
  explicit NaiveForecaster(arma::uword season = 0)
      : last(season, arma::fill::value(arma::datum::nan)), ages(season, arma::fill::zeros) {}

  static FittedModelPtr restore(const Json& saved, arma::uword /*inputs*/) {
    auto model = std::make_shared<NaiveForecaster>();
    model->last = vector_from_json(saved.at("last"));
    model->ages = vector_from_json(saved.at("ages"), model->last.n_elem);
    model->drift = saved.at("drift").get<double>();
    model->drift_error = saved.at("drift_error").get<double>();
    if (!saved.at("sigma").is_null()) model->sigma = saved.at("sigma").get<double>();
    if (model->last.empty() || model->ages.min() < 1 || model->sigma.value_or(0) < 0) {
      throw InputError("a naive model needs a last value, ages of at least 1 and a sigma of at least 0");
    }
    return model;
  }

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    const arma::uword steps = inputs.x.n_rows;
    Predictions forecast{.value = arma::vec(steps), .sd = arma::vec(sigma ? steps : 0)};
    for (arma::uword step = 0; step < steps; ++step) {
      const arma::uword place = step % last.n_elem;
      const arma::uword whole_seasons = step / last.n_elem;
      const double seasons = ages[place] + static_cast<double>(whole_seasons);
      forecast.value[step] = last[place] + seasons * drift;
      if (sigma) forecast.sd[step] = std::hypot(*sigma * std::sqrt(seasons), seasons * drift_error);
    }
    return forecast;
  }

  [[nodiscard]] FittedModelPtr after(const arma::vec& values) const override {
    auto moved = std::make_shared<NaiveForecaster>(*this);
    moved->take_in(values, [](arma::uword /*step*/, double /*earlier*/, double /*seasons*/) {});
    return moved;
  }

  [[nodiscard]] Json save() const override {
    return {{"type", "naive"}, {"last", vector_to_json(last)}, {"ages", vector_to_json(ages)},
            {"drift", drift},  {"drift_error", drift_error},   {"sigma", sigma ? Json(*sigma) : Json()}};
  }

  [[nodiscard]] arma::vec one_step_forecasts(const arma::vec& series) const {
    arma::vec forecasts = series;
    NaiveForecaster(last.n_elem).take_in(series, [&](arma::uword step, double earlier, double seasons) {
      forecasts[step] = earlier + seasons * drift;
    });
    return forecasts;
  }

  /// Calls `paired(step, earlier, seasons)` for each value that has an earlier one at its place in the
  /// season.
  template <class Paired>
  void take_in(const arma::vec& values, Paired paired) {
    for (arma::uword step = 0; step < values.n_elem; ++step) {
      const arma::uword place = step % last.n_elem;
      if (!std::isnan(values[step])) {
        if (!std::isnan(last[place])) paired(step, last[place], ages[place]);
        last[place] = values[step];
        ages[place] = 0;
      }
      ++ages[place];
    }
    for (arma::vec* by_place : {&last, &ages}) {
      std::rotate(by_place->begin(), by_place->begin() + values.n_elem % last.n_elem, by_place->end());
    }
  }

  arma::vec last;
  arma::vec ages;
  double drift = 0;
  double drift_error = 0;
  std::optional<double> sigma;
};

class Naive : public Model {
 public:
  Naive(arma::uword season, bool drifts) : season_(season), drifts_(drifts) {}

  [[nodiscard]] Traits traits() const override {
    return {.uses_features = false, .is_series = true, .follows_series = true};
  }

  void check(const TrainingShape& shape) const override {
    const arma::uword needed = season_ + (drifts_ ? 1 : 0);
    if (shape.rows >= needed) return;
    throw FitError(fmt::format("naive needs at least {} rows for its {}, but has {}", needed,
                               season_ > 1 ? "season" : "drift", shape.rows));
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    auto model = std::make_shared<NaiveForecaster>(season_);
    std::vector<double> changes;
    std::vector<double> spans;
    model->take_in(samples.y, [&](arma::uword step, double earlier, double seasons) {
      changes.push_back(samples.y[step] - earlier);
      spans.push_back(seasons);
    });
    if (const arma::uvec unseen = arma::find_nonfinite(model->last); !unseen.empty()) {
      throw FitError(fmt::format("naive with season {} has no value for step {} of any season", season_,
                                 (samples.y.n_elem + unseen[0]) % season_ + 1));
    }
    if (drifts_ && changes.empty()) throw FitError("naive needs two values a season apart to find a drift");

    const arma::vec seasons(spans);
    if (drifts_) model->drift = arma::accu(arma::vec(changes)) / arma::accu(seasons);
    if (const std::size_t freedom = changes.size() - (drifts_ ? 1 : 0); freedom > 0) {
      const arma::vec shocks = (arma::vec(changes) - model->drift * seasons) / arma::sqrt(seasons);
      model->sigma = arma::norm(shocks) / std::sqrt(freedom);
      if (drifts_) model->drift_error = *model->sigma / std::sqrt(arma::accu(seasons));
    }
    return {.model = model,
            .one_step_forecasts = [model, &samples] { return model->one_step_forecasts(samples.y); }};
  }

 private:
  arma::uword season_;
  bool drifts_;
};

}  // namespace

ModelType naive_type() {
  return {"naive", "Forecasts that the series repeats its last value, or its last season.",
          [](Parameters& parameters) {
            const int season = parameters.integer("season", 1, Range::between(1, 1e6),
                                                  "Steps in a season, such as 12 for months in a year.");
            const bool drifts = parameters.flag("drift", false, "Adds the series' average change so far.");
            return std::make_shared<Naive>(season, drifts);
          },
          NaiveForecaster::restore};
}

}  // namespace moviola
