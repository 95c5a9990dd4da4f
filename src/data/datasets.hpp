#pragma once

#include "core/registry.hpp"
#include "data/table/dataset.hpp"

namespace moviola {

/// Every type of data set. A program that uses the library adds its own before it runs a spec.
Registry<DatasetType>& datasets();

}  // namespace moviola
