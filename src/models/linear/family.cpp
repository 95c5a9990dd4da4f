#include "models/families.hpp"
#include "models/linear/linear.hpp"

namespace moviola {

std::vector<ModelType> linear_models() {
  return {mean_type(), linear_type(), lasso_type(), pls_type(), fixed_weights_type()};
}

}  // namespace moviola
