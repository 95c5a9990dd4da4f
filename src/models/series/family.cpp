#include "models/families.hpp"
#include "models/series/arima.hpp"
#include "models/series/naive.hpp"

namespace moviola {

std::vector<ModelType> series_models() { return {naive_type(), arima_type()}; }

}  // namespace moviola
