#include "models/trees/xgboost.hpp"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "models/trees/grower.hpp"

namespace moviola::trees {
namespace {

void require_xgboost(int status) {
  if (status == 0) return;
  const std::string_view message = XGBGetLastError();  // A stack trace follows its first line.
  throw FitError(fmt::format("XGBoost failed: {}", message.substr(0, message.find('\n'))));
}

/// `values` has a column for each of the matrix's rows.
void set_row_field(DMatrixHandle matrix, const char* field, const arma::fmat& values) {
  const std::string array =
      fmt::format(R"({{"data":[{},true],"shape":[{},{}],"typestr":"<f4","version":3}})",
                  reinterpret_cast<std::uintptr_t>(values.memptr()), values.n_cols, values.n_rows);
  require_xgboost(XGDMatrixSetInfoFromInterface(matrix, field, array.c_str()));
}

/// XGBoost sends a rank left if it is below the cut.
double threshold_of_cut(const RankedInput& input, double cut) {
  if (cut <= 1) return std::numeric_limits<double>::lowest();
  if (cut > static_cast<double>(input.values.size() - 1)) return std::numeric_limits<double>::max();
  return std::nextafter(input.values[static_cast<std::size_t>(std::ceil(cut))],
                        std::numeric_limits<double>::lowest());
}

/// From a tree of XGBoost's documented model format.
Tree plain_tree(const nlohmann::json& saved, const RankedInputs& inputs, std::uint32_t output, double unit) {
  const auto& lefts = saved.at("left_children");
  const auto& rights = saved.at("right_children");
  const auto& columns = saved.at("split_indices");
  const auto& conditions = saved.at("split_conditions");  // Of a leaf, its value.
  const auto& missing_left = saved.at("default_left");
  Tree tree;
  std::vector<std::pair<std::size_t, std::uint32_t>> open;  // Splits whose right side is still to come.
  for (std::size_t node = 0;;) {
    const double condition = conditions.at(node);
    if (const int left = lefts.at(node); left >= 0) {
      const std::uint32_t input = columns.at(node);
      open.emplace_back(node, tree.add_split({.input = input,
                                              .threshold = threshold_of_cut(inputs.at(input), condition),
                                              .missing_left = missing_left.at(node) != 0}));
      node = left;
      continue;
    }
    tree.add_leaf(output, condition * unit);
    if (open.empty()) return tree;
    tree.start_right(open.back().second);
    node = rights.at(open.back().first);
    open.pop_back();
  }
}

}  // namespace

BinnedRows::Handle BinnedRows::borrow_matrix(const Samples& samples, const RankedInputs& inputs) const {
  if (const std::scoped_lock lock(mutex_); !idle_matrices_.empty()) {
    Handle matrix = std::move(idle_matrices_.back());
    idle_matrices_.pop_back();
    return matrix;
  }
  arma::fmat ranks(inputs.size(), size());
  arma::frowvec labels(size());
  arma::frowvec weights(size());
  for (std::size_t at = 0; at < size(); ++at) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      ranks.at(input, at) = static_cast<float>(inputs[input].ranks[rows_[at]]);
    }
    labels[at] = static_cast<float>((samples.y[rows_[at]] - target_.origin) / target_.unit);
    weights[at] = static_cast<float>(weight_of(samples, rows_[at]));
  }
  DMatrixHandle made = nullptr;
  require_xgboost(
      XGDMatrixCreateFromMat_omp(ranks.memptr(), size(), inputs.size(), RankedInput::kMissing, &made, 1));
  Handle matrix(made, XGDMatrixFree);
  set_row_field(made, "label", labels);
  if (!samples.weights.empty()) set_row_field(made, "weight", weights);
  return matrix;
}

std::vector<Tree> BinnedRows::boost(const Samples& samples, const RankedInputs& inputs,
                                    const BoosterSettings& settings, int rounds, arma::fmat& margins) const {
  require_xgboost(XGBSetGlobalConfig(R"({"verbosity":0})"));  // It holds for this thread only.
  Handle matrix = borrow_matrix(samples, inputs);
  DMatrixHandle data = matrix.get();
  set_row_field(data, "base_margin", margins);

  BoosterHandle made = nullptr;
  require_xgboost(XGBoosterCreate(&data, 1, &made));
  Handle booster(made, XGBoosterFree);
  // The margins take the place of base_score, which later versions would estimate if it were not given.
  for (const auto& [name, value] :
       {std::pair("nthread", "1"), {"tree_method", "hist"}, {"base_score", "0.5"}}) {
    require_xgboost(XGBoosterSetParam(made, name, value));
  }
  for (const auto& [name, value] : settings)
    require_xgboost(XGBoosterSetParam(made, name.c_str(), value.c_str()));
  for (int round = 0; round < rounds; ++round) {
    stop_if_requested(samples.stop);
    require_xgboost(XGBoosterUpdateOneIter(made, round, data));
  }

  bst_ulong length = 0;
  const char* bytes = nullptr;
  require_xgboost(XGBoosterSaveModelToBuffer(made, R"({"format":"ubj"})", &length, &bytes));
  const auto saved = nlohmann::json::from_ubjson(bytes, bytes + length);
  const auto& model = saved.at("learner").at("gradient_booster").at("model");
  std::vector<Tree> trees;
  trees.reserve(model.at("trees").size());
  for (const auto& tree : model.at("trees")) {
    // Two classes have one margin: the log odds of the second.
    const std::uint32_t output =
        samples.class_count == 2 ? 1 : model.at("tree_info").at(trees.size()).get<int>();
    trees.push_back(plain_tree(tree, inputs, output, target_.unit));
  }

  constexpr int kMarginsOnly = 1;
  const float* updated = nullptr;
  require_xgboost(XGBoosterPredict(made, data, kMarginsOnly, 0, 0, &length, &updated));
  margins = arma::fmat(updated, length / size(), size());
  booster.reset();
  const std::scoped_lock lock(mutex_);
  idle_matrices_.push_back(std::move(matrix));
  return trees;
}

}  // namespace moviola::trees
