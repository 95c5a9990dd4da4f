#include "data/datasets.hpp"

#include "data/shape/synthetic.hpp"
#include "data/shape/table_source.hpp"

namespace moviola {

Registry<DatasetType>& datasets() {
  static Registry<DatasetType> registry("dataset", {table_dataset_type(), synthetic_dataset_type()}, "table");
  return registry;
}

}  // namespace moviola
