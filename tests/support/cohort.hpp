#pragma once

#include <string>

namespace moviola::test {

/// CSV of invented athletes in ordinary units: height (cm), vital (ml), sprint (s), club (text), and jump
/// (cm), which is 170 + 1.2 (height - 165) + 0.01 (vital - 3000) - 15 (sprint - 9), plus 6 in one club, plus
/// noise of sd 3.
std::string cohort_csv(int rows, int seed = 1);

/// The start of a spec on such a file named cohort.csv.
inline constexpr const char* kCohortSpec = "dataset: {path: cohort.csv, target: jump}\n";

}  // namespace moviola::test
