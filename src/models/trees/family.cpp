#include "models/families.hpp"
#include "models/trees/tree_models.hpp"

namespace moviola {

std::vector<ModelType> tree_models() { return {tree_type(), random_forest_type(), gradient_boosting_type()}; }

}  // namespace moviola
