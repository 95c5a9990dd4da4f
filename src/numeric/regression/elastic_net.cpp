#include "numeric/regression/elastic_net.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/limits.hpp"
#include "numeric/regression/columns_simd.hpp"

namespace moviola {
namespace {

/// Keeps the penalty on a column of tiny numbers finite. Its weight is zero long before.
constexpr double kLargestNetPenalty = 1e200;

}  // namespace

ElasticNet::ElasticNet(const RegressionRows& rows, arma::uword class_count, bool standardise)
    : inputs_(centring_of(rows.x, rows.weights, CentredUnits::spread)),
      penalty_factors_(standardise ? arma::vec(arma::sign(inputs_.factor)) : inputs_.factor) {
  const arma::uword count = rows.x.n_cols;
  const double total = rows.weights.empty() ? static_cast<double>(rows.y.n_elem) : arma::accu(rows.weights);
  if (class_count > 0) {
    classes_.emplace(rows.y, rows.weights, class_count);
    classes_->weights /= total;
    scores_ = class_count == 2 ? 1 : class_count;
    x_ = inputs_.apply(rows.x);
    x_.resize(classes_->labels.n_elem, count + 1);
    x_.col(count).ones();
    penalty_factors_.resize(count + 1);
    return;
  }
  const Centring target = centring_of(rows.y, rows.weights, CentredUnits::spread);
  target_mean_ = target.mean[0];
  if (target.spread[0] > 0) target_spread_ = target.spread[0];
  const Centring to_unit_length{inputs_.mean, inputs_.spread, inputs_.factor / std::sqrt(total)};
  x_ = weigh_rows(to_unit_length.apply(rows.x), rows.weights);
  target_products_ = x_.t() * weigh_rows(target.apply(rows.y), rows.weights) / std::sqrt(total);
  if (count > x_.n_rows) return;
  products_ = x_.t() * x_;
  x_.set_size(0, count);
}

NetPoint ElasticNet::origin(double l1_ratio) const {
  NetPoint point{.values = arma::vec(x_.n_cols * scores_), .curvature = std::make_shared<arma::mat>()};
  if (classes_) {
    // The first class needs no constant: only differences between scores count.
    const arma::uword others = classes_->counts.n_elem - 1;
    point.working.set_size(others);
    for (arma::uword other = 0; other < others; ++other) {
      point.working[other] = x_.n_cols * (scores_ - others + other + 1) - 1;
      point.values[point.working[other]] = std::log(classes_->counts[other + 1] / classes_->counts[0]);
    }
  }
  point.slopes = classes_ ? class_slopes(class_fit(point.values)) : arma::vec(-target_products_);
  for (arma::uword variable = 0; variable < point.slopes.n_elem; ++variable) {
    const double factor = penalty_factors_[variable % x_.n_cols];
    if (factor > 0) point.strength = std::max(point.strength, std::abs(point.slopes[variable]) / factor);
  }
  point.strength *= target_spread_ / std::max(l1_ratio, 1e-3);
  return point;
}

VariablePenalties ElasticNet::penalties_of(const arma::uvec& variables, NetPenalty penalty) const {
  const arma::uword count = variables.n_elem;
  VariablePenalties penalties{arma::vec(count), arma::vec(count), arma::vec(count)};
  for (arma::uword at = 0; at < count; ++at) {
    const double factor = penalty_factors_[variables[at] % x_.n_cols];
    const double strength = std::min(penalty.strength * factor / target_spread_, kLargestNetPenalty);
    penalties.l1[at] = penalty.l1_ratio * strength;
    penalties.l2[at] =
        std::min((1 - penalty.l1_ratio) * penalty.strength * factor * factor, kLargestNetPenalty);
    // A constant has no penalty to be measured against, so it takes that of a standardised column.
    const double scale = factor == 0 ? penalty.strength : strength;
    penalties.tolerance[at] = (classes_ ? 1e-5 : 1e-6) * std::clamp(scale, 1e-5, 0.1);
  }
  return penalties;
}

bool ElasticNet::widen(NetPoint& point, NetPenalty penalty) const {
  // Those that are nearly in come along, which saves a round. A limit keeps correlated columns, of which few
  // will stay, from all coming at once.
  constexpr double kNearlyIn = 0.9;
  const arma::uword most = std::max<arma::uword>(32, point.working.n_elem / 2);
  arma::vec outside = point.slopes;
  outside(point.working).zeros();
  const double l1 = penalty.l1_ratio * penalty.strength / target_spread_;
  std::vector<std::pair<double, arma::uword>> candidates;
  for (arma::uword score = 0; score < scores_; ++score) {
    for (arma::uword column = 0; column < inputs_.mean.n_elem; ++column) {
      const arma::uword variable = score * x_.n_cols + column;
      const double shortfall = l1 * penalty_factors_[column] - std::abs(outside[variable]);
      if (shortfall < (1 - kNearlyIn) * l1 * penalty_factors_[column])
        candidates.emplace_back(shortfall, variable);
    }
  }
  std::ranges::sort(candidates);
  arma::uvec added(std::min<arma::uword>(most, candidates.size()));
  for (arma::uword at = 0; at < added.n_elem; ++at) added[at] = candidates[at].second;
  if (penalties_of(added, penalty).violation(arma::zeros(added.n_elem), point.slopes(added)) <= 1)
    return false;
  point.working = arma::join_cols(point.working, added);
  require_model_memory(4.0 * sizeof(double) * point.working.n_elem * point.working.n_elem,
                       "a lasso with so many weights above zero");
  return true;
}

NetPoint ElasticNet::solve(NetPoint start, NetPenalty penalty, const std::stop_token& stop) const {
  constexpr int kMostRounds = 100;
  NetPoint point = std::move(start);
  point.strength = penalty.strength;
  ClassFit fit;
  if (classes_) point.slopes = class_slopes(fit = class_fit(point.values));
  for (int round = 0; round < kMostRounds; ++round) {
    const bool widened = widen(point, penalty);
    const VariablePenalties penalties = penalties_of(point.working, penalty);
    point.converged =
        !widened && penalties.violation(point.values(point.working), point.slopes(point.working)) <= 1;
    if (point.converged) break;
    if (classes_) {
      if (!search_classes(point, fit, penalties, stop)) break;
      continue;
    }
    if (widened) point.curvature = std::make_shared<arma::mat>(squares_curvature(point));
    point.values(point.working) = minimise_quadratic(*point.curvature, point.slopes(point.working),
                                                     point.values(point.working), penalties, 0.5, stop);
    point.slopes = squares_slopes(point.values);
  }
  return point;
}

NetPoint ElasticNet::between(const NetPoint& stronger, const NetPoint& weaker, double strength) const {
  // For a number the lasso's path is straight until a weight enters or leaves.
  const double share = (strength - weaker.strength) / (stronger.strength - weaker.strength);
  NetPoint point = weaker;
  point.values += share * (stronger.values - weaker.values);
  point.slopes += share * (stronger.slopes - weaker.slopes);
  return point;
}

NetPoint ElasticNet::trimmed(NetPoint point, double l1_ratio) const {
  constexpr double kWithinReach = 0.7;
  const arma::vec l1 = penalties_of(point.working, {point.strength, l1_ratio}).l1;
  const arma::uvec kept = arma::find(point.values(point.working) != 0 ||
                                     arma::abs(point.slopes(point.working)) >= kWithinReach * l1);
  // Classes get a new curvature, since theirs changes along the path.
  point.curvature =
      std::make_shared<arma::mat>(classes_ ? arma::mat() : (*point.curvature)(kept, kept).eval());
  point.working = arma::uvec(point.working(kept));
  return point;
}

arma::mat ElasticNet::weights(const NetPoint& point) const {
  if (!classes_) return inputs_.restore(target_spread_ * point.values, {target_mean_});
  arma::mat values(x_.n_cols, classes_->counts.n_elem);
  values.tail_cols(scores_) = arma::reshape(point.values, x_.n_cols, scores_);
  return inputs_.restore(values, values.tail_rows(1));
}

arma::vec ElasticNet::squares_slopes(const arma::vec& values) const {
  if (x_.empty()) return linear_scores(products_, values) - target_products_;
  return x_.t() * linear_scores(x_, values) - target_products_;
}

arma::mat ElasticNet::squares_curvature(const NetPoint& point) const {
  if (x_.empty()) return products_(point.working, point.working);
  const arma::uword count = point.working.n_elem;
  const arma::uword added = count - point.curvature->n_rows;
  const arma::mat columns = x_.cols(point.working);
  arma::mat curvature = arma::resize(*point.curvature, count, count);
  curvature.tail_cols(added) = columns.t() * columns.tail_cols(added);
  return arma::symmatu(curvature);
}

ElasticNet::ClassFit ElasticNet::class_fit(const arma::vec& values) const {
  ClassFit fit{.probabilities = arma::mat(x_.n_rows, classes_->counts.n_elem)};
  fit.probabilities.tail_cols(scores_) = linear_scores(x_, arma::reshape(values, x_.n_cols, scores_));
  fit.loss = classes_->loss(fit.probabilities);
  fit.slopes = classes_->slopes(fit.probabilities).tail_cols(scores_);
  return fit;
}

arma::vec ElasticNet::class_slopes(const ClassFit& fit) const { return arma::vectorise(x_.t() * fit.slopes); }

arma::mat ElasticNet::class_curvature(const arma::uvec& variables, const ClassFit& fit) const {
  const arma::uvec scores = variables / x_.n_cols;
  const arma::mat probabilities = fit.probabilities.tail_cols(scores_);
  const arma::mat columns = x_.cols(variables - scores * x_.n_cols);
  arma::mat curvature(variables.n_elem, variables.n_elem);
  if (scores_ > 1) {
    const arma::mat shares = weigh_rows(columns % probabilities.cols(scores), classes_->weights);
    curvature -= arma::mat(shares.t() * shares);
  }
  for (arma::uword score = 0; score < scores_; ++score) {
    const arma::uvec own = arma::find(scores == score);
    const arma::mat block = weigh_rows(
        columns.cols(own), classes_->weights % probabilities.col(score) % (1 - probabilities.col(score)));
    curvature(own, own) = block.t() * block;
  }
  return curvature;
}

// Proximal Newton steps (Lee, Sun and Saunders 2014). A curvature is kept for as long as it serves, since it
// costs far more than a step.
bool ElasticNet::search_classes(NetPoint& point, ClassFit& fit, const VariablePenalties& penalties,
                                const std::stop_token& stop) const {
  constexpr int kMostSteps = 200;
  constexpr double kShortestStep = 1e-9;
  const arma::uvec& working = point.working;
  const bool few_work = 2 * working.n_elem < point.values.n_elem;  // The others' slopes can then wait.
  double violation = penalties.violation(point.values(working), point.slopes(working));
  bool outdated = point.curvature->n_rows != working.n_elem;
  for (int step = 0; step < kMostSteps && violation > 1; ++step) {
    if (outdated) point.curvature = std::make_shared<arma::mat>(class_curvature(working, fit));
    const arma::vec from = point.values(working);
    const arma::vec to = minimise_quadratic(*point.curvature, point.slopes(working), from, penalties,
                                            std::max(0.25, violation / 50), stop);
    const double ceiling =
        (fit.loss + penalties.at(from)) * (1 + 1e-12) + 1e-15;  // Rounding hides the last gains.
    double length = 2;
    do {
      length /= 2;
      point.values(working) = (1 - length) * from + length * to;
      fit = class_fit(point.values);
    } while (!(fit.loss + penalties.at(point.values(working)) <= ceiling) && length > kShortestStep);
    if (few_work) {
      for (const arma::uword variable : working) {
        point.slopes[variable] =
            dot_product(x_.colptr(variable % x_.n_cols), fit.slopes.colptr(variable / x_.n_cols), x_.n_rows);
      }
    } else {
      point.slopes = class_slopes(fit);
    }
    const double before =
        std::exchange(violation, penalties.violation(point.values(working), point.slopes(working)));
    outdated = length < 1 || violation > before / 2;
  }
  if (few_work) point.slopes = class_slopes(fit);
  return violation <= 1;
}

}  // namespace moviola
