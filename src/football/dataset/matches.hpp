#pragma once

#include "data/table/dataset.hpp"

namespace moviola {

/// `matches`: a row per football match, with inputs from earlier dates only.
DatasetType matches_dataset_type();

}  // namespace moviola
