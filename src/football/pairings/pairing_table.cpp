#include "football/pairings/pairing_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace moviola::football {

PairingTable::PairingTable(const History& history, const std::vector<std::size_t>& teams, double season,
                           double before)
    : season_(season),
      records_(history.teams.size()),
      numbers_(history.teams.size()),
      mean_at_home_(history.teams.size()) {
  for (std::size_t at = 0; at < teams.size(); ++at) numbers_[teams[at]] = at + 1;
  for (const Match& match : history.played) {
    if (match.date < before && match.season <= season && covers(match)) records_.add(match);
  }
  for (const std::size_t home : teams) {
    Triple& mean = mean_at_home_[home];
    for (const std::size_t away : teams) {
      if (away == home) continue;
      const Triple record = records_.head_to_head({.home = home, .away = away});
      std::ranges::transform(mean, record, mean.begin(), std::plus());
    }
    for (double& share : mean) share /= static_cast<double>(teams.size() - 1);
  }
}

std::vector<std::string> PairingTable::input_names() {
  std::vector<std::string> groups{"home_head_to_head", "home_mean", "away_head_to_head", "away_mean"};
  groups.insert(groups.end(), Records::kSeasonNames.begin(), Records::kSeasonNames.end());
  std::vector<std::string> names{"home", "away"};
  for (const std::string& group : groups) {
    for (const char* outcome : kTripleNames) names.push_back(fmt::format("{}_{}", group, outcome));
  }
  return names;
}

bool PairingTable::covers(const Fixture& fixture) const {
  return numbers_[fixture.home] != 0 && numbers_[fixture.away] != 0;
}

std::vector<double> PairingTable::inputs(Fixture fixture) const {
  fixture.season = season_;
  const Triple record = records_.head_to_head(fixture);
  const Triple reversed{record[2], record[1], record[0]};
  const auto season = records_.season_so_far(fixture);
  std::vector<double> row{static_cast<double>(numbers_[fixture.home]),
                          static_cast<double>(numbers_[fixture.away])};
  for (const Triple& triple : {record, mean_at_home_[fixture.home], reversed, mean_at_home_[fixture.away],
                               season[0], season[1], season[2], season[3]}) {
    row.insert(row.end(), triple.begin(), triple.end());
  }
  return row;
}

Result PairingTable::commonest_result(const Fixture& fixture) const {
  const Triple record = records_.head_to_head(fixture);
  return static_cast<Result>(std::ranges::max_element(record) - record.begin());
}

}  // namespace moviola::football
