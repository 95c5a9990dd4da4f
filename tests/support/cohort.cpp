#include "support/cohort.hpp"

#include <fmt/format.h>

#include <array>

#include "core/random.hpp"

namespace moviola::test {

std::string cohort_csv(int rows, int seed) {
  constexpr std::array kClubs{"north", "south", "west"};
  Random random(seed);
  std::string csv = "height,vital,sprint,club,jump\n";
  for (int row = 0; row < rows; ++row) {
    const double height = 6 * random.normal();
    const double vital = 600 * random.normal();
    const double sprint = 0.5 * random.normal();
    const std::size_t club = random.below(kClubs.size());
    const double jump =
        170 + 1.2 * height + 0.01 * vital - 15 * sprint + (club == 0 ? 6 : 0) + 3 * random.normal();
    csv += fmt::format("{:.1f},{:.0f},{:.2f},{},{:.1f}\n", 165 + height, 3000 + vital, 9 + sprint,
                       kClubs.at(club), jump);
  }
  return csv;
}

}  // namespace moviola::test
