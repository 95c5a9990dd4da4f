#include "models/families.hpp"
#include "models/series/arima.hpp"

namespace moviola {

std::vector<ModelType> series_models() { return {arima_type()}; }

}  // namespace moviola
