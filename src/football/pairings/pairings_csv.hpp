#pragma once

#include <string>
#include <vector>

namespace moviola::football {

/// Dates are YYYY-MM-DD. What is empty was not given.
struct PairingsOptions {
  std::vector<std::string> history;
  int season = 0;
  std::string before;
  std::string teams;  ///< A file.
  std::string division;
  std::string matches;  ///< A file.
  std::string until;
  std::string encoding = "utf-8";
};

/// The quiniela paper's table as CSV. Throws InputError for wrong input.
std::string pairings_csv(const PairingsOptions& options);

}  // namespace moviola::football
