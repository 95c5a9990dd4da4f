#include "models/registry.hpp"

#include <nlohmann/json.hpp>

#include "models/arima/arima.hpp"
#include "models/blend/blend.hpp"
#include "models/classifiers/classifiers.hpp"
#include "models/kernel/kernel_models.hpp"
#include "models/linear/linear.hpp"
#include "models/lms/lms.hpp"
#include "models/mlp/mlp.hpp"

namespace moviola {

Registry<ModelType>& models() {
  // clang-format off
  static Registry<ModelType> registry("model", {
      mean_type(),
      linear_type(),
      fixed_weights_type(),
      rvm_type(),
      svr_type(),
      rbf_network_type(),
      lms_type(),
      frequencies_type(),
      logistic_type(),
      ordered_logistic_type(),
      odds_type(),
      dixon_coles_type(),
      blend_type(),
      mlp_type(),
      arima_type(),
  });
  // clang-format on
  return registry;
}

FittedModelPtr restore_model(const Json& saved, arma::uword inputs) {
  return models().find({saved.at("type").get<std::string>(), {}}).restore(saved, inputs);
}

}  // namespace moviola
