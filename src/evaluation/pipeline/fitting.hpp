#pragma once

#include "evaluation/pipeline/probes.hpp"

namespace moviola {

/// Where a fold stands among those of its partition, with which it may share work.
struct FoldFamily {
  std::function<const Partition&()> partition;  ///< Empty for a fold that stands alone.
  std::size_t index = 0;
  const Memo* memo = nullptr;  ///< It serves this partition and thread alone, and keeps all that it is given.
  std::string name;            ///< Of the partition, if other cells or threads may ask for the same work.
};

/// One fold, outer or inner, and where its work is kept.
struct FoldTask {
  const Design& design;
  /// Names it among all of the design's, and so its random streams: the repeat and the fold, then an inner
  /// fold's.
  std::vector<std::uint64_t> path;
  std::function<Fold()> rows;
  Foresight foresight;
  const Memo& folds;      ///< For prepared folds...
  std::string name;       ///< ...where tasks with the same rows have the same name.
  const Memo& forecasts;  ///< For fits that a blend and a cell share.
  std::size_t width = 0;  ///< The most inputs that a pipeline makes.
  bool wants_parameters = false;
  bool keeps_models = false;  ///< They are to predict other rows later, so no fit is shared.
  bool wants_probes = false;
  FoldFamily family;

  [[nodiscard]] Random stream(Random root) const;
  /// That of the rows themselves, which is the same for every cell.
  [[nodiscard]] Random fold_stream() const { return stream(Random(design.seed).child("fold")); }
};

struct FoldFit {
  Predictor predictor;  ///< Without its model, if the fit is shared.
  std::shared_ptr<const Rows> test_rows;
  Forecast forecast;
  std::map<std::string, std::vector<double>> figures;  ///< The model's and the steps'.
  std::vector<NamedParameter> parameters;
  std::string cap_reached;
  std::vector<ProbedForecast> probes;
  std::shared_ptr<const Memo>
      of_test_rows;  ///< Null, or where the cells of a sweep keep what they know of those.
};

/// The root of the random streams of a model, from its stream_name.
Random model_stream(const Design& design, const std::string& name);

/// Trains on the fold's training rows and predicts its test rows, if it has any. Throws FitError.
FoldFit fit_fold(const FoldTask& task, const Pipeline& pipeline, Random model_root);
/// The same for a pipeline that is among Design::shared_fits, which is then trained once.
FoldFit fit_shared_fold(const FoldTask& task, const Pipeline& pipeline, Random model_root);

/// Sets the margin of the prediction intervals, where the pipeline asks for them and the model has none of
/// its own.
void add_intervals(const FoldTask& task, const Pipeline& pipeline, Random model_root, FoldFit& fit);

}  // namespace moviola
