#include "models/trees/ranked_inputs.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace moviola::trees {

std::shared_ptr<const RankedInputs> ranked_inputs(const Samples& samples) {
  const arma::mat& x = samples.x;
  return samples.memo.get<RankedInputs>("ranks", x.n_elem * (sizeof(double) + sizeof(std::uint32_t)), [&] {
    RankedInputs inputs(x.n_cols);
    std::vector<std::pair<double, std::uint32_t>> order;
    order.reserve(x.n_rows);
    for (arma::uword column = 0; column < x.n_cols; ++column) {
      stop_if_requested(samples.stop);
      order.clear();
      for (std::uint32_t row = 0; row < x.n_rows; ++row) {
        if (!std::isnan(x.at(row, column))) order.emplace_back(x.at(row, column), row);
      }
      boost::sort::pdqsort_branchless(order.begin(), order.end(), [](const auto& one, const auto& other) {
        return one.first < other.first;
      });
      RankedInput& input = inputs[column];
      input.is_category = !samples.columns.empty() && !samples.columns[column].levels.empty();
      input.has_missing = order.size() < x.n_rows;
      input.ranks.assign(x.n_rows, RankedInput::kMissing);
      input.values = {arma::datum::nan};
      for (const auto& [value, row] : order) {
        if (value != input.values.back()) input.values.push_back(value);
        input.ranks[row] = input.values.size() - 1;
      }
    }
    return inputs;
  });
}

}  // namespace moviola::trees
