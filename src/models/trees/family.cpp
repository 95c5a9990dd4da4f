#include "models/families.hpp"

namespace moviola {

std::vector<ModelType> tree_models() { return {}; }

}  // namespace moviola
