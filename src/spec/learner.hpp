#pragma once

#include "evaluation/tuning/tuning.hpp"

namespace moviola {

/// `pipeline` holds a cell's keys `features` to `model`, with any `{tune: ...}` still in place.
Learner make_learner(const Node& pipeline, TuningOptions tuning, const PipelineContext& context);

}  // namespace moviola
