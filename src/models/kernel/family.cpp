#include "models/families.hpp"
#include "models/kernel/kernel_models.hpp"

namespace moviola {

std::vector<ModelType> kernel_models() {
  return {rvm_type(), rvc_type(), svr_type(), svc_type(), rbf_network_type(), knn_type()};
}

}  // namespace moviola
