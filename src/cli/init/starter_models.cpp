#include "cli/init/starter_models.hpp"

#include <fmt/format.h>

namespace moviola {

std::string starter_models(const TableFacts& facts) {
  constexpr std::size_t kMostKernelRows = 3000;  // The RVM's time and memory grow with their square.
  const bool classes = facts.classes > 0;
  const std::string_view models = classes ? "frequencies, logistic, {type: mlp, output: softmax}"
                                  : facts.rows > kMostKernelRows ? "mean, linear, mlp"
                                                                 : "mean, linear, rvm, mlp";
  return fmt::format(
      "# The first model ignores the features: it is the one to beat.\n"
      "model: {{sweep: [{}]}}\nmetrics: [{}]\nsave: {{best: {}}}  # For `runner predict`.\n",
      models, classes ? "log_loss, accuracy" : "rmse, mae, r2", classes ? "log_loss" : "rmse");
}

}  // namespace moviola
