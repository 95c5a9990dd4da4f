#include "models/classifiers/classifiers.hpp"
#include "models/families.hpp"

namespace moviola {

std::vector<ModelType> classifier_models() {
  return {frequencies_type(), logistic_type(), ordered_logistic_type(),
          lda_type(),         qda_type(),      naive_bayes_type()};
}

}  // namespace moviola
