#include "evaluation/splits/walk_forward.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "data/values/dates.hpp"

namespace moviola {
namespace {

enum class Period { week, day, month, season, year };

struct WalkOptions {
  std::optional<Name> date;  ///< Without one, a row's position is its time.
  Period every = Period::week;
  int season_start = 1;
  std::optional<Name> from;
  std::optional<Name> until;
  std::optional<double> window;
  std::vector<Node::Entry> test_where;
  int blocks = 0;  ///< For tuning: so many equal blocks of dates, in place of the calendar's periods.
};

/// Rows in time order.
struct Timeline {
  Rows rows;
  std::vector<double> times;
  std::vector<bool> testable;
};

struct Window {
  std::size_t train_begin;
  std::size_t test_begin;
  std::size_t test_end;
};

double calendar_period(double day, Period every, int season_start) {
  if (every == Period::day) return std::floor(day);
  if (every == Period::week)
    return std::floor((day + 3) / 7);  // Day 0 was a Thursday; weeks start on Monday.
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(std::lround(std::floor(day))))};
  const double months = 12.0 * static_cast<int>(date.year()) + static_cast<unsigned>(date.month());
  if (every == Period::month) return months;
  return std::floor((months - (every == Period::season ? season_start : 1)) / 12);
}

double time_bound(const Name& bound, bool is_date) {
  const auto time = is_date ? parse_iso_date(bound.text) : parse_number(bound.text);
  if (!time) {
    throw InputError(bound.location,
                     fmt::format("'{}' must be {}", bound.text,
                                 is_date ? "a date such as 2019-07-01" : "a number, like the column"));
  }
  return *time;
}

class WalkForward : public Split {
 public:
  explicit WalkForward(WalkOptions options) : options_(std::move(options)) {}

  [[nodiscard]] std::string description() const override {
    return options_.window ? "walking forward on a sliding window" : "walking forward on an expanding window";
  }
  [[nodiscard]] std::vector<Name> columns() const override {
    std::vector<Name> names;
    if (options_.date) names.push_back(*options_.date);
    for (const auto& entry : options_.test_where) names.push_back(entry.key);
    return names;
  }
  [[nodiscard]] SplitPtr inner(int folds) const override {
    return std::make_shared<WalkForward>(
        WalkOptions{.date = options_.date, .test_where = options_.test_where, .blocks = folds + 1});
  }

  [[nodiscard]] Partition partition(const Problem& problem, const Rows& rows,
                                    Random /*random*/) const override {
    const Column* date = options_.date ? &problem.table().use(*options_.date) : nullptr;
    if (date != nullptr && date->kind == ColumnKind::text) {
      throw InputError(options_.date->location, fmt::format("column '{}' holds text, not dates", date->name));
    }
    Timeline line = timeline(problem, rows, date);
    Partition partition;
    std::vector<Window> windows;
    for (const Window& window : periods(line.times, date != nullptr && date->kind == ColumnKind::date)) {
      const auto tested = std::count(line.testable.begin() + window.test_begin,
                                     line.testable.begin() + window.test_end, true);
      if (tested == 0) continue;
      if (window.train_begin == window.test_begin) {
        throw FitError(
            fmt::format("{} has no earlier rows to train on; set a later 'from' or a longer 'window_days'",
                        problem.table().place(line.rows[window.test_begin])));
      }
      windows.push_back(window);
      partition.train_sizes.push_back(window.test_begin - window.train_begin);
      partition.test_sizes.push_back(tested);
    }
    if (windows.empty()) throw FitError("walking forward finds no rows to test");
    partition.fold = [line = std::move(line), windows](std::size_t index) {
      const Window& window = windows[index];
      Fold fold{.train = Rows(line.rows.begin() + window.train_begin, line.rows.begin() + window.test_begin)};
      for (std::size_t at = window.test_begin; at < window.test_end; ++at) {
        if (line.testable[at]) fold.test.push_back(line.rows[at]);
      }
      return fold;
    };
    return partition;
  }

 private:
  [[nodiscard]] Timeline timeline(const Problem& problem, const Rows& rows, const Column* date) const {
    const auto time_of = [&](std::uint32_t row) { return date != nullptr ? date->values[row] : row; };
    Timeline line{.rows = rows, .testable = std::vector<bool>(rows.size(), true)};
    std::ranges::stable_sort(line.rows, {}, time_of);
    for (const auto row : line.rows) line.times.push_back(time_of(row));
    for (const auto& [name, wanted] : options_.test_where) {
      const Column& column = problem.table().use(name);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        const std::uint32_t row = line.rows[at];
        const bool equal = column.kind == ColumnKind::number ? wanted.number() == column.values[row]
                                                             : wanted.text() == column.text(row);
        if (!equal) line.testable[at] = false;
      }
    }
    return line;
  }

  [[nodiscard]] std::vector<Window> periods(const std::vector<double>& times, bool is_date) const {
    std::vector<double> distinct = times;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    if (distinct.size() < 2) throw FitError("walking forward needs at least two dates");
    const auto period = [&](double time) {
      if (options_.blocks == 0)
        return is_date ? calendar_period(time, options_.every, options_.season_start) : time;
      const double rank = std::ranges::lower_bound(distinct, time) - distinct.begin();
      return std::floor(rank * options_.blocks / distinct.size());
    };
    const auto position = [&](double time) -> std::size_t {
      return std::ranges::lower_bound(times, time) - times.begin();
    };
    const std::size_t first_date =
        options_.blocks > 0 ? (distinct.size() + options_.blocks - 1) / options_.blocks : distinct.size() / 2;
    std::size_t begin = position(options_.from ? time_bound(*options_.from, is_date) : distinct[first_date]);
    const std::size_t end =
        options_.until ? std::ranges::upper_bound(times, time_bound(*options_.until, is_date)) - times.begin()
                       : times.size();
    std::vector<Window> windows;
    while (begin < end) {
      const std::size_t next = std::ranges::upper_bound(times.begin() + begin, times.begin() + end,
                                                        period(times[begin]), {}, period) -
                               times.begin();
      windows.push_back({options_.window ? position(times[begin] - *options_.window) : 0, begin, next});
      begin = next;
    }
    return windows;
  }

  WalkOptions options_;
};

}  // namespace

SplitPtr read_walk_forward(Parameters& parameters) {
  using enum Period;
  WalkOptions options{
      .date = parameters.name("date", "date",
                              "The column of dates. In a column of numbers each value is a period."),
      .every = parameters.choice<Period>(
          "every", {{"week", week}, {"day", day}, {"month", month}, {"season", season}, {"year", year}},
          "How often to refit. Weeks start on Monday."),
      .season_start =
          parameters.integer("season_start", 8, Range::between(1, 12), "The month that starts a season."),
      .from = parameters.optional_name("from", "The first date to test. By default, the middle one."),
      .until = parameters.optional_name("until", "The last date to test."),
      .window = parameters.optional_real("window_days", Range::above(0),
                                         "Train on so many days before each period. By default, on all.")};
  if (const auto where =
          parameters.node("test_where", "`{column: value}`: test only such rows, but train on all.")) {
    parameters.require(where->is_map(), "test_where", "'test_where' must be {column: value}");
    options.test_where = where->entries();
  }
  return std::make_shared<WalkForward>(std::move(options));
}

SplitPtr forward_folds(int folds) { return std::make_shared<WalkForward>(WalkOptions{.blocks = folds + 1}); }

}  // namespace moviola
