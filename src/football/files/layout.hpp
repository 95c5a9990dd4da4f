#pragma once

#include "data/read/reading.hpp"
#include "football/match.hpp"

namespace moviola::football {

/// The prefixes of football-data's odds columns, closing odds and averages first.
std::vector<std::string> usual_odds_sources();

struct LayoutOptions {
  std::vector<std::string> odds_sources;
  std::map<std::string, std::string> renames;  ///< From a file's heading to a known one.
};

/// Every heading that Layout understands.
std::vector<std::string> known_headings(const std::vector<std::string>& odds_sources);

/// `reading`, narrowed to the columns that Layout looks at.
ReadOptions layout_reading(ReadOptions reading, const LayoutOptions& options);

/// Reads the rows of a table in football-data's layouts, engsoccerdata's, or the data set's own. Files of
/// several layouts may be stacked, so a field is the first of its columns that has a value in the row. A
/// wrong value is an InputError with its place.
class Layout {
 public:
  /// The columns that may hold one field, of those that the table has.
  using Field = std::vector<const Column*>;

  /// `table` must outlive this.
  Layout(const Table& table, const LayoutOptions& options);
  /// Throws unless there are columns for dates and goals, which a list of fixtures can do without.
  void require_results() const;

  [[nodiscard]] const std::string& home(std::size_t row) const { return team(home_, row, "home"); }
  [[nodiscard]] const std::string& away(std::size_t row) const { return team(away_, row, "away"); }
  /// These two are empty where the row does not say.
  [[nodiscard]] std::string division(std::size_t row) const { return text(division_, row); }
  [[nodiscard]] std::string country(std::size_t row) const { return text(country_, row); }
  /// All but the teams and the division. What the row does not say is NaN.
  [[nodiscard]] Match match(std::size_t row) const;

  void require_two_teams(const Fixture& fixture, std::size_t row) const;

 private:
  [[nodiscard]] const Column* column_of(const Field& field, std::size_t row, ColumnKind kind) const;
  [[nodiscard]] const std::string& team(const Field& field, std::size_t row, std::string_view side) const;
  [[nodiscard]] std::string text(const Field& field, std::size_t row) const;
  [[nodiscard]] double season(std::size_t row) const;
  [[nodiscard]] double whole_number(const Field& field, std::size_t row) const;
  [[nodiscard]] Score count(Statistic statistic, std::size_t row) const;
  [[nodiscard]] Score red_cards(std::size_t row) const;
  /// From the first source that prices every outcome.
  template <std::size_t kOutcomes>
  [[nodiscard]] std::array<double, kOutcomes> prices(const std::vector<std::array<Field, kOutcomes>>& sources,
                                                     std::size_t row) const;
  [[noreturn]] void refuse(std::size_t row, const Column& column, std::string_view wanted) const;

  const Table& table_;
  Field home_, away_, division_, country_, date_, season_;
  std::array<std::array<Field, 2>, kStatistics> counts_;
  std::array<Field, 2> red_cards_;
  std::vector<std::array<Field, 3>> odds_;
  std::vector<std::array<Field, 2>> goal_odds_;
};

}  // namespace moviola::football
