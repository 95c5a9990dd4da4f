#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>

#include "core/limits.hpp"
#include "models/linear/choice.hpp"
#include "models/linear/linear.hpp"
#include "models/linear/linear_unit.hpp"
#include "models/linear/softmax_unit.hpp"
#include "numeric/regression/elastic_net.hpp"
#include "numeric/spread.hpp"

namespace moviola {
namespace {

/// Penalties that the data alone fix. Every fit walks down them, so its bits are the same whichever other
/// fits have left rungs in the memo.
struct PenaltyLadder {
  static constexpr int kRungsPerDecade = 8;

  double top = 0;
  double l1_ratio = 1;

  /// Six decades, and those that a small `l1_ratio` adds to the top.
  [[nodiscard]] int rungs() const {
    return top > 0 ? static_cast<int>(kRungsPerDecade * (6 - std::log10(std::max(l1_ratio, 1e-3)))) : 0;
  }
  [[nodiscard]] NetPenalty at(int rung) const {
    return {top * std::pow(10, -1.0 * rung / kRungsPerDecade), l1_ratio};
  }
  [[nodiscard]] NetPoint descend(const ElasticNet& net, const NetPoint& from, int rung,
                                 const std::stop_token& stop) const {
    return net.solve(net.trimmed(from, l1_ratio), at(rung), stop);
  }
};

/// The pipeline standardises by n - 1 and without weights. Papers state their penalties for glmnet, which
/// does it by n and with them, so inputs that were standardised are standardised again in its way.
bool were_standardised(const Samples& samples) {
  bool any = false;
  for (arma::uword input = 0; input < samples.columns.size(); ++input) {
    const arma::vec column = samples.x.unsafe_col(input);
    if (is_constant(column)) continue;
    if (std::abs(standard_deviation(column) - 1) > 1e-9) return false;
    any = any || samples.columns[input].origin != 0 || samples.columns[input].unit != 1;
  }
  return any;
}

struct SharedNet {
  bool standardise;
  ElasticNet net;
};

std::size_t net_point_bytes(const NetPoint& point) {
  return sizeof(NetPoint) + sizeof(double) * (2 * point.values.n_elem + 2 * point.curvature->n_elem);
}

/// The rung with the least error in inner folds. All folds descend together, and stop well past that rung.
double chosen_penalty(const Samples& samples, const PenaltyLadder& ladder, bool standardise, Random random) {
  struct Path {
    ElasticNet net;
    NetPoint point;
    SamplePart held;
  };
  if (ladder.top == 0) return 0;
  const std::vector<Fold> folds = choice_folds(samples, 5, "penalty", random);
  std::vector<Path> paths;
  paths.reserve(folds.size());
  for (const Fold& fold : folds) {
    ElasticNet net(SamplePart(samples, fold.train).rows(), samples.class_count, standardise);
    NetPoint origin = net.origin(ladder.l1_ratio);
    paths.push_back({std::move(net), std::move(origin), SamplePart(samples, fold.test)});
  }
  // Among collinear columns a number's error can rest for a decade and then fall again.
  const int patience = PenaltyLadder::kRungsPerDecade * (samples.class_count > 0 ? 1 : 2);
  const double spread = standard_deviation(samples.y);
  int best = 0;
  double least = arma::datum::inf;
  for (int rung = 0; rung <= std::min(ladder.rungs(), best + patience); ++rung) {
    double error = 0;
    for (Path& path : paths) {
      path.point = ladder.descend(path.net, path.point, rung, samples.stop);
      const arma::mat scores = linear_scores(path.held.x, path.net.weights(path.point));
      error +=
          samples.class_count > 0 ? path.held.log_loss(scores) : path.held.squared_errors(scores, spread)[0];
    }
    if (error < least * (1 - 1e-5)) std::tie(best, least) = std::pair(rung, error);
  }
  return ladder.at(best).strength;
}

NetPoint solve_from_ladder(const Samples& samples, const ElasticNet& net,
                           std::shared_ptr<const NetPoint> origin, NetPenalty penalty) {
  const PenaltyLadder ladder{origin->strength, penalty.l1_ratio};
  std::shared_ptr<const NetPoint> above = std::move(origin);
  for (int rung = 1; rung <= ladder.rungs() && above->strength > penalty.strength; ++rung) {
    auto below =
        samples.memo.get<NetPoint>(fmt::format("{} {}", rung, penalty.l1_ratio), net_point_bytes(*above),
                                   [&] { return ladder.descend(net, *above, rung, samples.stop); });
    if (below->strength < penalty.strength) {
      return net.solve(net.between(*above, *below, penalty.strength), penalty, samples.stop);
    }
    above = std::move(below);
  }
  return net.solve(*above, penalty, samples.stop);
}

class Lasso : public Model {
 public:
  Lasso(std::optional<double> penalty, double l1_ratio) : penalty_(penalty), l1_ratio_(l1_ratio) {}
  [[nodiscard]] Traits traits() const override {
    Traits traits{.wants_scaled_inputs = true,
                  .figures = {"inputs_used"},
                  .classifies_labels = true,
                  .takes_weights = true,
                  .reports_parameters = true,
                  .restraints = {"penalty", "l1_ratio"}};
    if (!penalty_) traits.figures.emplace_back("chosen_penalty");
    return traits;
  }
  void check(const TrainingShape& shape) const override {
    const double copies = penalty_ ? 3 : 8;
    require_model_memory(
        sizeof(double) * (copies * shape.rows * shape.inputs +
                          6.0 * shape.class_count * static_cast<double>(shape.rows + shape.inputs)),
        "the lasso");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random random) const override {
    const arma::uword inputs = samples.x.n_cols;
    const arma::uword kept_rows =
        samples.class_count > 0 ? samples.x.n_rows : std::min(samples.x.n_rows, inputs);
    const auto shared = samples.memo.get<
        SharedNet>("", sizeof(SharedNet) + sizeof(double) * kept_rows * (inputs + 3), [&] {
      const bool standardise = were_standardised(samples);
      return SharedNet{standardise, ElasticNet(regression_rows(samples), samples.class_count, standardise)};
    });
    const auto origin = samples.memo.get<NetPoint>(
        fmt::format("0 {}", l1_ratio_), 2 * sizeof(double) * (inputs + 1) * (samples.class_count + 1),
        [&] { return shared->net.origin(l1_ratio_); });
    if (!std::isfinite(origin->strength)) {
      throw FitError("no penalty can be written for inputs and a target so large; standardize them");
    }
    const double penalty =
        penalty_ ? *penalty_
                 : chosen_penalty(samples, {origin->strength, l1_ratio_}, shared->standardise, random);
    const NetPoint point = solve_from_ladder(samples, shared->net, origin, {penalty, l1_ratio_});
    const arma::mat weights = shared->net.weights(point);
    Fit fit = samples.class_count == 0 ? LinearUnit::named_fit("lasso", weights, samples)
                                       : SoftmaxUnit::named_fit("lasso", weights, samples);
    const arma::uword used = arma::accu(arma::any(weights.head_rows(inputs), 1));
    fit.figures["inputs_used"] = {static_cast<double>(used)};
    if (!penalty_) fit.figures["chosen_penalty"] = {penalty};
    if (!point.converged) fit.cap_reached = "the lasso's cap on steps reached";
    return fit;
  }

 private:
  std::optional<double> penalty_;
  double l1_ratio_;
};

}  // namespace

ModelType lasso_type() {
  return {
      "lasso", "The lasso or elastic net, for a number or for classes. It gives needless inputs no weight.",
      [](Parameters& parameters) {
        const auto penalty = parameters.optional_real("penalty", Range::at_least(0),
                                                      "Beside half the mean squared error: glmnet's lambda. "
                                                      "By default it is chosen by cross-validation.");
        const double l1_ratio = parameters.real(
            "l1_ratio", 1, Range::between(0, 1),
            "The penalty's share on the sizes of weights; the rest is on half their squares.");
        return std::make_shared<Lasso>(penalty, l1_ratio);
      },
      [](const Json& saved, arma::uword inputs) {
        const Json& weights = saved.at("weights");
        const bool classifies = weights.is_array() && !weights.empty() && weights.front().is_array();
        return classifies ? SoftmaxUnit::restore(saved, inputs) : LinearUnit::restore(saved, inputs);
      }};
}

}  // namespace moviola
