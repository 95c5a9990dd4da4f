#include "models/trees/grower.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace moviola::trees {

Growth read_growth(Parameters& parameters, int min_leaf) {
  Growth growth;
  growth.min_leaf =
      parameters.integer("min_leaf", min_leaf, Range::at_least(1), "The fewest rows in a leaf.");
  growth.max_depth =
      parameters.optional_integer("max_depth", Range::at_least(1),
                                  "The most splits from the root to a leaf. By default there is no limit.");
  return growth;
}

Grower::Grower(const Samples& samples, const Growth& growth)
    : samples_(samples),
      growth_(growth),
      inputs_(ranked_inputs(samples)),
      search_(samples, *inputs_, growth.min_leaf),
      mean_(outputs_of(samples)),
      labels_(samples.class_count) {}

NodeRows Grower::summarise_numbers(std::span<Member> members) {
  // Measured from one of the values, equal targets have exactly their own mean and no error.
  const double origin = samples_.y[members[0].row];
  double weight = 0;
  double sum = 0;
  for (const Member& member : members) {
    weight += member.weight;
    sum += member.weight * (samples_.y[member.row] - origin);
  }
  const double shift = sum / weight;
  double error = 0;
  for (Member& member : members) {
    const double distance = samples_.y[member.row] - origin - shift;
    member.excess = member.weight * distance;
    error += member.excess * distance;
  }
  mean_[0] = origin + shift;
  error_ = error;
  return {members, weight};
}

NodeRows Grower::summarise_classes(std::span<Member> members) {
  const auto class_of = [&](const Member& member) {
    return static_cast<std::uint32_t>(samples_.y[member.row]);
  };
  std::ranges::fill(mean_, 0);
  double weight = 0;
  for (const Member& member : members) {
    weight += member.weight;
    mean_[class_of(member)] += member.weight;
  }
  shares_.clear();
  error_ = 0;
  for (std::size_t label = 0; label < mean_.size(); ++label) {
    if (mean_[label] == 0) continue;
    const double share = mean_[label] /= weight;
    labels_[label] = shares_.size();
    shares_.push_back(share);
    error_ += weight * share * (1 - share);
  }
  // Deep in a tree few classes are left, and two are searched as one number. The factor counts both.
  for (Member& member : members) {
    member.label = labels_[class_of(member)];
    member.excess = std::numbers::sqrt2 * member.weight * (member.label - shares_.back());
  }
  return {members, weight, shares_.size() > 2 ? std::span(shares_) : std::span<double>()};
}

/// Inputs are drawn without replacement, and past their number for as long as all have been constant.
bool Grower::find_split(const NodeRows& node, Random& random) {
  search_.start(node);
  const double perfect = error_ * (1 - 1e-12);
  bool any_varies = false;
  for (std::size_t tried = 0; tried < input_order_.size() && search_.gain() < perfect; ++tried) {
    if (tried >= growth_.inputs_per_split && any_varies) break;
    std::swap(input_order_[tried], input_order_[tried + random.below(input_order_.size() - tried)]);
    const std::uint32_t input = input_order_[tried];
    any_varies |=
        growth_.random_splits ? search_.try_random_split(input, random) : search_.try_every_split(input);
  }
  return search_.gain() >= 0;
}

Tree Grower::grow(const Rows& draws, Random random, std::vector<GrownNode>* record) {
  members_.clear();
  for (std::uint32_t row = 0; row < draws.size(); ++row) {
    if (draws[row] > 0) members_.push_back({.row = row, .weight = draws[row] * weight_of(samples_, row)});
  }
  input_order_ = first_rows(samples_.x.n_cols);

  struct Pending {
    std::span<Member> members;
    int depth = 0;
    bool is_right = false;
    std::uint32_t parent = 0;
    std::size_t recorded_parent = 0;
  };
  Tree tree;
  for (std::vector<Pending> stack{{members_}}; !stack.empty();) {
    stop_if_requested(samples_.stop);
    const Pending next = stack.back();
    stack.pop_back();
    const NodeRows node =
        samples_.class_count > 0 ? summarise_classes(next.members) : summarise_numbers(next.members);
    const bool splits = error_ > 0 && next.members.size() >= 2 * growth_.min_leaf &&
                        next.depth != growth_.max_depth && find_split(node, random);
    const std::size_t recorded = record != nullptr ? record->size() : 0;
    if (record != nullptr) {
      if (next.is_right) (*record)[next.recorded_parent].right = recorded;
      record->push_back(
          {arma::vec(mean_), node.weight, error_, splits ? std::optional(search_.best()) : std::nullopt});
    }
    if (next.is_right) tree.start_right(next.parent);
    if (!splits) {
      tree.add_leaf(mean_);
      continue;
    }
    const std::size_t left = search_.divide(next.members);
    stack.push_back(
        {next.members.subspan(left), next.depth + 1, true, tree.add_split(search_.best()), recorded});
    stack.push_back({next.members.first(left), next.depth + 1});
  }
  return {tree};  // A copy has no spare capacity.
}

arma::vec class_priors(const Samples& samples, const Rows& rows) {
  arma::vec weights(samples.class_count, arma::fill::value(0.5));
  for (const std::uint32_t row : rows) {
    weights[static_cast<arma::uword>(samples.y[row])] += weight_of(samples, row);
  }
  return weights / arma::accu(weights);
}

}  // namespace moviola::trees
