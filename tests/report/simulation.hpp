#pragma once

#include <cstdint>
#include <string>

namespace moviola::test {

/// An invented study of two models that are equally good, unless the first has an `edge`. Its rows are drawn
/// anew for each experiment, and go through the runner's own folds, blocks, metrics and tests.
struct Study {
  enum class Data : std::uint8_t {
    normal,
    heavy_tails,  ///< The noise is Student's t with 5 degrees of freedom.
    rare_class,   ///< A tenth of the rows are of the positive class.
    groups,       ///< Of 5 rows, which share half of their noise and of each input.
    series,       ///< The inputs and the noise have a correlation of 0.6 from one step to the next.
  };
  enum class Model : std::uint8_t {
    line,        ///< Least squares, each model on a useful input of its own.
    near_twins,  ///< Least squares on the same useful input, and on a useless one of each model's own.
    nearest,     ///< The nearest neighbour on one input, which is also what a full-grown tree predicts.
    seed_luck,   ///< As `line`, but each fit is off by a random constant.
  };
  enum class Split : std::uint8_t { five_folds, leave_one_out, holdout, forward };

  std::string metric = "rmse";
  Data data = Data::normal;
  Model model = Model::line;
  Split split = Split::five_folds;
  std::uint32_t rows = 100;
  std::uint32_t repeats = 1;
  double edge = 0;  ///< The first model's input weighs so much more in the target.
};

/// Shares of the experiments.
struct Rates {
  double told_apart = 0;
  double told_apart_by_folds = 0;  ///< By the corrected resampled t-test, for comparison.
  /// The first model's interval holds the metric, on new rows, of that model trained on all rows (or, with
  /// one test set, as it was trained). Of the experiments that give an interval.
  double covered = 0;
  double with_interval = 0;
  /// The median width, over that of the narrowest fixed interval that covers 95% of the experiments.
  double width = 0;
};

/// Without `new_rows` no interval is judged.
Rates simulate(const Study& study, int experiments, std::uint32_t new_rows = 0);

}  // namespace moviola::test
