#include "models/classifiers/classifiers.hpp"
#include "models/families.hpp"

namespace moviola {

std::vector<ModelType> classifier_models() {
  return {frequencies_type(), logistic_type(), ordered_logistic_type()};
}

}  // namespace moviola
