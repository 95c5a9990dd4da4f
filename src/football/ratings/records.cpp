#include "football/ratings/records.hpp"

#include <algorithm>

namespace moviola::football {
namespace {

constexpr std::string_view kFormLetters = "WDL";

Triple form_shares(const std::string& form) {
  Triple counts{};
  for (std::size_t at = 0; at < counts.size(); ++at) counts[at] = std::ranges::count(form, kFormLetters[at]);
  return shares(counts);
}

TeamRecord in_season(const TeamRecord& record, double season) {
  return record.season == season ? record : TeamRecord{record.at_home, record.away, season};
}

void add_outcome(TeamRecord& record, double season, bool at_home, std::size_t outcome) {
  record = in_season(record, season);
  ++record.this_season[outcome];
  ++(at_home ? record.at_home : record.away)[outcome];
  std::string& form = at_home ? record.home_form : record.away_form;
  form += kFormLetters[outcome];
  if (form.size() > TeamRecord::kFormMatches) form.erase(0, 1);
}

}  // namespace

Triple shares(const Triple& counts) {
  const double total = counts[0] + counts[1] + counts[2];
  if (total == 0) return {1.0 / 3, 1.0 / 3, 1.0 / 3};
  return {counts[0] / total, counts[1] / total, counts[2] / total};
}

void Records::add(const Match& match) {
  const Result result = match.result();
  ++meetings[{match.home, match.away}][result];
  add_outcome(teams[match.home], match.season, true, result);
  add_outcome(teams[match.away], match.season, false, kAwayWin - result);
}

Triple Records::head_to_head(const Fixture& fixture) const {
  const auto found = meetings.find({fixture.home, fixture.away});
  return shares(found == meetings.end() ? Triple{} : found->second);
}

std::array<Triple, 4> Records::season_so_far(const Fixture& fixture) const {
  const TeamRecord home = in_season(teams[fixture.home], fixture.season);
  const TeamRecord away = in_season(teams[fixture.away], fixture.season);
  return {shares(home.this_season), shares(away.this_season), form_shares(home.home_form),
          form_shares(away.away_form)};
}

}  // namespace moviola::football
