#pragma once

#include "evaluation/pipeline/outlook.hpp"
#include "evaluation/pipeline/preparation.hpp"

namespace moviola {

using RowPredictor = std::function<Forecast(const ColumnFinder& find, const Rows& rows)>;

/// Predicts the outlook's rows. Where a lag of the target lies past a row's origin, the model's own forecast
/// of that step stands in for it, so the steps between are forecast in turn. A step without a usable row
/// borrows its other features from the next row to predict.
Forecast forecast_on_lags(const Outlook& outlook, const Preparation& preparation,
                          const RowPredictor& predict);

}  // namespace moviola
