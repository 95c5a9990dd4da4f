#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType frequencies_type();
ModelType logistic_type();
ModelType ordered_logistic_type();
ModelType lda_type();
ModelType qda_type();
ModelType naive_bayes_type();

}  // namespace moviola
