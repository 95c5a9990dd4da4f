#include "football/football.hpp"

#include <mutex>

#include "data/datasets.hpp"
#include "football/dataset/matches.hpp"
#include "football/forecasters/forecasters.hpp"
#include "models/registry.hpp"

namespace moviola {

void register_football() {
  static std::once_flag once;
  std::call_once(once, [] {
    datasets().add(matches_dataset_type());
    models().add(football::odds_type());
    models().add(football::dixon_coles_type());
    models().add(football::poisson_goals_type());
  });
}

}  // namespace moviola
