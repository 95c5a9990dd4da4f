#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/table/table.hpp"

// Times that a table writes as numbers. Taken for features, they would get a series random folds.
namespace moviola {

/// The first column of days such as 20240131, which is to be read as dates; null if there is none.
const Column* packed_dates(const Table& table, const std::string& target);

/// A count of months or quarters, to be derived from 202401, or from a year and the month or quarter beside
/// it.
struct CountedTime {
  std::string name;
  std::string formula;
  int season = 0;  ///< The steps in a year.
  std::vector<std::string> sources;
};
std::optional<CountedTime> counted_time(const Table& table, const std::string& target);

/// Such a date is of a person, and not of the row, even if the file is sorted by it.
bool names_a_birthday(const Column& column);

/// Whether a column holds calendar years, by its name and its values.
bool holds_years(const Column& column);

}  // namespace moviola
