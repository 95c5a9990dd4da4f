#pragma once

#include "core/parameters.hpp"

namespace moviola {

struct LogisticOptions {
  double ridge = 0;
  int max_evaluations = 0;
};

inline LogisticOptions read_logistic_options(Parameters& parameters) {
  return {
      parameters.real("ridge", 1, Range::at_least(0),
                      "Penalty on half the sum of squared weights: scikit-learn's 1/C. With 0, classes that "
                      "the inputs separate get probabilities of 0 and 1."),
      parameters.integer("max_evaluations", 2000, Range::at_least(1),
                         "Cap on evaluations of the likelihood.")};
}

}  // namespace moviola
