#include "data/values/dates.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>

namespace moviola {
namespace {

std::chrono::sys_days whole_day(double days) {
  return std::chrono::sys_days(std::chrono::days(static_cast<long>(std::floor(days))));
}

}  // namespace

std::optional<double> days_since_1970(CalendarDate date) {
  // std::chrono keeps only the low bits of a field, so it would take month 257 for January.
  if (date.year < 1 || date.year > 9999 || date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > 31) {
    return std::nullopt;
  }
  const auto day = std::chrono::year(date.year) / date.month / date.day;
  if (!day.ok()) return std::nullopt;
  return std::chrono::sys_days(day).time_since_epoch().count();
}

CalendarDate calendar_date(double days) {
  const std::chrono::year_month_day date(whole_day(days));
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

int weekday_of(double days) {
  return static_cast<int>(std::chrono::weekday(whole_day(days)).iso_encoding()) - 1;
}

std::optional<double> parse_iso_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto field = [&](std::size_t from, std::size_t to) {
    int value = 0;
    return std::from_chars(text.data() + from, text.data() + to, value).ptr == text.data() + to ? value : 0;
  };
  return days_since_1970({field(0, 4), field(5, 7), field(8, 10)});
}

std::string format_date(double days) {
  const double total = std::round(days * kSecondsPerDay);
  const double day = std::floor(total / kSecondsPerDay);
  const CalendarDate date = calendar_date(day);
  std::string text = fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
  if (const auto seconds = static_cast<int>(total - day * kSecondsPerDay); seconds != 0) {
    text += fmt::format(" {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return text;
}

}  // namespace moviola
