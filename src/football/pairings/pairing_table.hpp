#pragma once

#include "football/files/history.hpp"
#include "football/ratings/records.hpp"

namespace moviola::football {

/// The 26 inputs of Sesmero Ramos and Ucero Aristu for any two of some teams, as they stood on one date.
class PairingTable {
 public:
  /// Counts the matches between `teams` (positions in history.teams, numbered from 1 in this order) that were
  /// played before the day `before`.
  PairingTable(const History& history, const std::vector<std::size_t>& teams, double season, double before);

  static std::vector<std::string> input_names();
  [[nodiscard]] bool covers(const Fixture& fixture) const;
  /// These need a fixture that is covered, and look only at its teams.
  [[nodiscard]] std::vector<double> inputs(Fixture fixture) const;
  /// The paper's label: the commonest result of this pairing, the first on a tie.
  [[nodiscard]] Result commonest_result(const Fixture& fixture) const;

 private:
  double season_;
  Records records_;
  std::vector<std::size_t> numbers_;  // Of every team of the history; 0 for those left out.
  std::vector<Triple> mean_at_home_;
};

}  // namespace moviola::football
