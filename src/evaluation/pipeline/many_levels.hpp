#pragma once

#include <optional>

#include "evaluation/pipeline/preparation.hpp"
#include "numeric/ridge/level_matrix.hpp"

namespace moviola {

/// Whether its matrices would be so largely zeros that a linear model had better do without them.
bool has_many_levels(const Encoder& encoder);

/// What `encoder.encode` gives, without those zeros.
LevelMatrix level_matrix(const Encoder& encoder, const std::vector<const Column*>& columns, const Rows& rows);

/// The predictions of a linear model of many levels. Nothing for any other model, or after steps that mix
/// columns.
std::optional<Predictions> predict_from_levels(const Preparation& preparation, const FittedModel& model,
                                               const ColumnFinder& find, const Rows& rows);

}  // namespace moviola
