#include "models/kernel/neighbours/neighbour_vote.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "models/kernel/kernel_models.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

std::uint64_t next_known_rows_serial() {
  static std::atomic<std::uint64_t> serial = 0;
  return ++serial;
}

/// More neighbours than were asked for, so that a sweep's values meet in few searches. With many inputs the
/// distances take nearly all the time, and a longer list costs little.
arma::uword search_depth(arma::uword neighbours, const arma::mat& x) {
  return std::min(x.n_rows,
                  std::bit_ceil(std::max(neighbours, std::clamp<arma::uword>(x.n_cols / 2, 32, 128))));
}

}  // namespace

KnownRows::KnownRows(arma::mat inputs, arma::vec targets, arma::vec row_weights, arma::uword classes)
    : x(std::move(inputs)),
      y(std::move(targets)),
      weights(std::move(row_weights)),
      is_weighted(arma::any(weights != 1)),
      class_shares(classes),
      index(x),
      serial(next_known_rows_serial()) {
  if (classes == 0) return;
  for (arma::uword row = 0; row < y.n_elem; ++row)
    class_shares[static_cast<arma::uword>(y[row])] += weights[row];
  class_shares.replace(0, kUnseenClassRows);
  class_shares /= arma::accu(class_shares);
}

/// A row per query and a column per neighbour, so that a sweep's cell reads only the columns that it needs.
struct NeighbourVote::Ballots {
  arma::mat targets;
  arma::mat says;  ///< Empty if all count alike.
};

NeighbourVote::Ballots NeighbourVote::ballots(const arma::mat& queries, arma::uword depth) const {
  const Neighbours found = known_->index.search(queries, depth, stop_);
  const auto of_neighbours = [&](const arma::vec& values) {
    arma::mat gathered(queries.n_rows, depth, arma::fill::none);
    std::ranges::transform(found.rows, gathered.begin(), [&](std::uint32_t row) { return values[row]; });
    return gathered;
  };
  Ballots ballots{of_neighbours(known_->y)};
  if (rule_.by_distance || known_->is_weighted) ballots.says = of_neighbours(known_->weights);
  for (arma::uword rank = 0; rule_.by_distance && rank < depth; ++rank) {
    for (arma::uword query = 0; query < queries.n_rows; ++query) {
      // Rows that match exactly leave the others no say.
      const double own = found.squared_distances.at(query, rank);
      if (own > 0) ballots.says.at(query, rank) *= std::sqrt(found.squared_distances.at(query, 0) / own);
    }
  }
  return ballots;
}

arma::mat NeighbourVote::tally(const Ballots& ballots) const {
  const arma::uword queries = ballots.targets.n_rows;
  const arma::vec& shares = known_->class_shares;
  const bool alike = ballots.says.is_empty();
  arma::mat sums(queries, std::max<arma::uword>(1, shares.n_elem));
  arma::vec voters(queries, arma::fill::value(alike ? rule_.neighbours : 0));
  arma::vec totals = voters;
  for (arma::uword rank = 0; rank < rule_.neighbours; ++rank) {
    if (shares.is_empty() && alike) {
      sums += ballots.targets.col(rank);
      continue;
    }
    for (arma::uword query = 0; query < queries; ++query) {
      const double say = alike ? 1 : ballots.says.at(query, rank);
      const double target = ballots.targets.at(query, rank);
      if (shares.is_empty()) {
        sums[query] += say * target;
      } else {
        sums.at(query, static_cast<arma::uword>(target)) += say;
      }
      if (alike) continue;
      totals[query] += say;
      voters[query] += say > 0 ? 1 : 0;
    }
  }
  sums.each_col() /= totals;
  for (arma::uword label = 0; label < shares.n_elem; ++label) {
    sums.col(label) += (shares[label] - sums.col(label)) % (rule_.smoothing / (voters + rule_.smoothing));
  }
  return sums;
}

Predictions NeighbourVote::predict(const Inputs& inputs) const {
  const arma::uword rows = inputs.x.n_rows;
  arma::mat tallies(rows, std::max<arma::uword>(1, known_->class_shares.n_elem));
  const arma::uword depth = search_depth(rule_.neighbours, known_->x);
  const arma::uword block = std::max<arma::uword>(64, 16'384 / depth);
  for (arma::uword first = 0; first < rows; first += block) {
    const arma::span some(first, std::min(first + block, rows) - 1);
    const std::size_t bytes =
        sizeof(double) * (some.b + 1 - first) * depth * (rule_.by_distance || known_->is_weighted ? 2 : 1);
    tallies.rows(some) = tally(
        *inputs.memo.get<Ballots>(fmt::format("{} {} {} {}", known_->serial, depth, rule_.by_distance, first),
                                  bytes, [&] { return ballots(inputs.x.rows(some), depth); }));
  }
  if (known_->class_shares.is_empty()) return {.value = tallies};
  return {.probabilities = std::move(tallies)};
}

Json NeighbourVote::save() const {
  return {{"type", "knn"},
          {"neighbours", rule_.neighbours},
          {"by_distance", rule_.by_distance},
          {"smoothing", rule_.smoothing},
          {"rows", matrix_to_json(known_->x)},
          {"targets", vector_to_json(known_->y)},
          {"weights", vector_to_json(known_->weights)},
          {"class_shares", vector_to_json(known_->class_shares)}};
}

FittedModelPtr NeighbourVote::restore(const Json& saved, arma::uword inputs) {
  const arma::mat x = matrix_from_json(saved.at("rows"), inputs);
  const arma::vec y = vector_from_json(saved.at("targets"), x.n_rows);
  const arma::vec weights = vector_from_json(saved.at("weights"), x.n_rows);
  const arma::vec class_shares = vector_from_json(saved.at("class_shares"));
  if (!class_shares.is_empty()) positions_below(y, class_shares.n_elem, "the targets");
  const VoteRule rule{positions_below({saved.at("neighbours").get<double>()}, x.n_rows + 1, "neighbours")[0],
                      saved.at("by_distance").get<bool>(), saved.at("smoothing").get<double>()};
  if (rule.neighbours == 0 || rule.smoothing < 0 || arma::any(weights <= 0) || arma::any(class_shares < 0)) {
    throw InputError("neighbours and weights must be above 0, and smoothing and class_shares at least 0");
  }
  auto known = std::make_shared<KnownRows>(x, y, weights, 0);
  known->class_shares = class_shares;
  return std::make_shared<NeighbourVote>(std::move(known), rule);
}

}  // namespace moviola
