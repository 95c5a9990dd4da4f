#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace moviola {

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

/// Adds `pairings`, whose callback writes the table to standard output.
void add_pairings_command(CLI::App& app);

}  // namespace moviola
