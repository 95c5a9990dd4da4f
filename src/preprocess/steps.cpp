#include "preprocess/steps.hpp"

namespace moviola {
namespace {

StepOptions read_impute(Parameters& parameters) {
  return {.imputation = parameters.choice<Imputation>(
              "strategy", {{"mean", Imputation::mean}, {"median", Imputation::median}},
              "What stands in for a missing number.")};
}

StepOptions read_one_hot(Parameters& parameters) {
  return {.categorical = parameters.names("columns", "Numeric columns that hold codes, to be encoded too.")};
}

StepOptions read_minmax(Parameters& parameters) {
  const auto range = parameters.reals("range", {0, 1}, {}, "Where the training minimum and maximum go.");
  parameters.require(range.size() == 2 && range[0] < range[1], "range", "'range' must be [low, high]");
  return {.fit = [range](const arma::mat& x) { return fit_minmax(x, range[0], range[1]); }};
}

StepOptions read_pca(Parameters& parameters) {
  const PcaOptions options{
      .variance = parameters.real("variance", 0.95, {.low = 0, .high = 1, .low_excluded = true},
                                  "Keep the fewest components that reach this share of the variance."),
      .components =
          parameters.optional_integer("components", Range::at_least(1), "Or keep so many.").value_or(0),
      .standardize = parameters.flag("standardize", true, "Use the correlation matrix, not the covariance.")};
  parameters.require(!parameters.has("variance") || !parameters.has("components"), "components",
                     "give 'variance' or 'components', not both");
  return {.fit = [options](const arma::mat& x) { return fit_pca(x, options); }, .finds_components = true};
}

}  // namespace

const Registry<Component<StepOptions>>& steps() {
  static const Registry<Component<StepOptions>> registry(
      "step",
      {{"impute", "Fills missing features from the training rows. A missing category matches no level.",
        read_impute},
       {"one_hot", "An input per category. Text columns are always encoded so.", read_one_hot},
       {"standardize", "Scales each input to mean 0 and standard deviation 1.",
        [](Parameters&) { return StepOptions{.fit = fit_standardize}; }},
       {"minmax", "Scales each input to a range. Test rows are not clipped.", read_minmax},
       {"pca", "Principal components. Reports the figure `components`.", read_pca}});
  return registry;
}

}  // namespace moviola
