// `tree`: CART, pruned by cost and complexity (Breiman, Friedman, Olshen and Stone 1984, chapter 3).

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "models/trees/fitted_trees.hpp"
#include "models/trees/grower.hpp"
#include "models/trees/tree_models.hpp"

namespace moviola::trees {
namespace {

struct Pruned {
  Tree tree;
  std::size_t leaves = 0;
};

/// The subtree with the least error, when each leaf costs `complexity` times the root's error.
Pruned prune(const std::vector<GrownNode>& nodes, double complexity) {
  std::vector<double> costs(nodes.size());
  std::vector<bool> splits(nodes.size());
  for (std::size_t at = nodes.size(); at-- > 0;) {
    const double as_leaf = nodes[at].error + complexity * nodes[0].error;
    const double as_split = nodes[at].split ? costs[at + 1] + costs[nodes[at].right] : arma::datum::inf;
    splits[at] = as_split < as_leaf;
    costs[at] = std::min(as_split, as_leaf);
  }
  Pruned pruned;
  std::vector<std::pair<std::size_t, std::uint32_t>> open;  // Splits whose right side is still to come.
  for (std::size_t at = 0;;) {
    if (const auto& split = nodes[at].split; split && splits[at]) {
      open.emplace_back(at++, pruned.tree.add_split(*split));
      continue;
    }
    pruned.tree.add_leaf(std::span(nodes[at].mean.memptr(), nodes[at].mean.n_elem));
    ++pruned.leaves;
    if (open.empty()) return pruned;
    pruned.tree.start_right(open.back().second);
    at = nodes[open.back().first].right;
    open.pop_back();
  }
}

struct TreeOptions {
  Growth growth;
  std::optional<double> complexity;
  double smoothing = 0;
};

class PrunedTree : public Model {
 public:
  explicit PrunedTree(const TreeOptions& options) : options_(options) {}

  [[nodiscard]] Traits traits() const override {
    return {.figures = {"leaves", "complexity"},
            .classifies_labels = true,
            .takes_categories = true,
            .takes_missing = true,
            .takes_weights = true,
            .restraints = {"min_leaf", "complexity", "smoothing"}};
  }

  void check(const TrainingShape& shape) const override {
    const double nodes = 2.0 * shape.rows / options_.growth.min_leaf;
    require_model_memory(
        nodes * sizeof(GrownNode) + (nodes + shape.rows) * shape.class_count * sizeof(double), "tree");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random random) const override {
    Growth growth = options_.growth;
    growth.inputs_per_split = samples.x.n_cols;
    Grower grower(samples, growth);
    const double complexity =
        options_.complexity ? *options_.complexity : best_complexity(samples, grower, random);
    Pruned pruned = prune(grown(samples, grower, first_rows(samples.y.n_elem), random), complexity);
    return {.model = std::make_shared<FittedTrees>("tree", std::vector{std::move(pruned.tree)},
                                                   Combination{.class_count = samples.class_count}),
            .figures = {{"leaves", {static_cast<double>(pruned.leaves)}}, {"complexity", {complexity}}}};
  }

 private:
  [[nodiscard]] std::vector<GrownNode> grown(const Samples& samples, Grower& grower, const Rows& rows,
                                             const Random& random) const {
    Rows draws(samples.y.n_elem);
    for (const std::uint32_t row : rows) draws[row] = 1;
    std::vector<GrownNode> nodes;
    grower.grow(draws, random.child("ties"), &nodes);
    if (samples.class_count == 0) return nodes;
    // A node's shares lean towards its parent's, and the root's towards equal ones. Leaning is repeated at
    // each level, so a little of the root's keeps a deep leaf from all but ruling a class out.
    const auto lean = [&](GrownNode& node, const arma::vec& towards) {
      node.mean += options_.smoothing / (node.weight + options_.smoothing) * (towards - node.mean);
    };
    lean(nodes[0], arma::vec(samples.class_count, arma::fill::value(1.0 / samples.class_count)));
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      if (!nodes[at].split) continue;
      const arma::vec towards = (nodes[at].mean + nodes[0].mean) / 2;
      lean(nodes[at + 1], towards);
      lean(nodes[nodes[at].right], towards);
    }
    return nodes;
  }

  /// By the squared error of held-out rows, which for classes is the Brier score.
  [[nodiscard]] double best_complexity(const Samples& samples, Grower& grower, const Random& random) const {
    constexpr std::size_t kFolds = 5;
    constexpr int kCandidates = 41;
    const std::size_t rows = samples.y.n_elem;
    if (rows < 2 * options_.growth.min_leaf) return 0;
    const auto candidate = [](arma::uword index) { return std::exp2(-0.5 * static_cast<double>(index)); };
    arma::vec errors(kCandidates, arma::fill::zeros);
    arma::mat residuals(outputs_of(samples), rows);
    for (const Fold& fold :
         validation_folds(samples.identity, rows, rows / kFolds, kFolds, random.child("folds"))) {
      const std::vector<GrownNode> nodes = grown(samples, grower, fold.train, random);
      for (arma::uword index = 0; index < kCandidates; ++index) {
        stop_if_requested(samples.stop);
        residuals.zeros();
        prune(nodes, candidate(index)).tree.add_predictions(samples.x, fold.test, residuals);
        for (const std::uint32_t row : fold.test) {
          if (samples.class_count == 0) residuals.at(0, row) -= samples.y[row];
          if (samples.class_count > 0) residuals.at(static_cast<arma::uword>(samples.y[row]), row) -= 1;
          errors[index] += weight_of(samples, row) * arma::accu(arma::square(residuals.col(row)));
        }
      }
    }
    // Candidates that prune alike tie. The middle one is the furthest from pruning otherwise.
    const arma::uvec best = arma::find(errors == errors.min());
    return candidate(best.empty() ? 0 : best[(best.n_elem - 1) / 2]);
  }

  TreeOptions options_;
};

ModelPtr read_tree(Parameters& parameters) {
  TreeOptions options{.growth = read_growth(parameters, 3)};
  options.complexity = parameters.optional_real(
      "complexity", Range::between(0, 1),
      "Pruning keeps a split only if it removes this share of the root's error; 0 prunes nothing. By default "
      "held-out training rows choose it.");
  options.smoothing = parameters.real("smoothing", 1, Range::at_least(0),
                                      "For classes: rows' worth of the shares above it that a leaf adds to "
                                      "its own, so that no probability is 0.");
  return std::make_shared<PrunedTree>(options);
}

}  // namespace
}  // namespace moviola::trees

namespace moviola {

ModelType tree_type() {
  return {"tree", "One pruned decision tree (CART), for numbers or classes.", trees::read_tree,
          trees::FittedTrees::restore};
}

}  // namespace moviola
