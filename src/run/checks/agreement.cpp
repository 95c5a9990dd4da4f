#include "run/checks/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "data/fetch/files.hpp"

namespace moviola {
namespace {

constexpr double kAgreementTolerance = 1e-6;

/// The rows of one of the runner's CSV files. Both files quote alike, so fields keep their quotes.
class ResultRows {
 public:
  explicit ResultRows(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::size_t line() const { return line_; }

  std::vector<std::string_view> take() {
    std::vector<std::string_view> fields;
    bool quoted = false;
    for (std::size_t at = 0; at < rest_.size();) {
      const char letter = rest_[at++];
      quoted ^= letter == '"';
      line_ += letter == '\n' ? 1 : 0;
      if (quoted || (letter != ',' && letter != '\n')) continue;
      fields.push_back(rest_.substr(0, at - 1));
      rest_.remove_prefix(std::exchange(at, 0));
      if (letter == '\n') return fields;
    }
    fields.push_back(std::exchange(rest_, {}));
    return fields;
  }

 private:
  std::string_view rest_;
  std::size_t line_ = 1;
};

bool fields_agree(std::string_view then, std::string_view now) {
  if (then == now) return true;
  const auto old_value = parse_number(then);
  const auto new_value = parse_number(now);
  return old_value && new_value &&
         std::abs(*old_value - *new_value) <= kAgreementTolerance * std::abs(*old_value) + 1e-12;
}

/// Empty if there is none. A later release may write more columns, so only the old file's are compared.
std::string first_difference(std::string_view name, std::string_view old_text, std::string_view new_text) {
  ResultRows then(old_text);
  ResultRows now(new_text);
  const std::vector<std::string_view> old_header = then.take();
  std::vector<std::string_view> new_header = now.take();
  std::vector<std::size_t> positions;
  positions.reserve(old_header.size());
  for (const std::string_view column : old_header) {
    const auto found = std::ranges::find(new_header, column);
    if (found == new_header.end()) return fmt::format("{} no longer has the column '{}'", name, column);
    positions.push_back(found - new_header.begin());
    *found = "\n";  // Taken, in case two columns share a name.
  }
  while (!then.at_end() || !now.at_end()) {
    const std::size_t line = then.line();
    std::vector<std::string_view> old_row = then.take();
    std::vector<std::string_view> new_row = now.take();
    old_row.resize(old_header.size());
    new_row.resize(new_header.size());
    for (std::size_t at = 0; at < positions.size(); ++at) {
      if (old_header[at] == "row") continue;  // Version 1 counts the rows in another way.
      if (fields_agree(old_row[at], new_row[positions[at]])) continue;
      return fmt::format("line {} of {} had '{}' and now has '{}'", line, name, old_row[at],
                         new_row[positions[at]]);
    }
  }
  return "";
}

}  // namespace

Agreement compare_results(const std::filesystem::path& then, const std::filesystem::path& now) {
  constexpr std::string_view kOptionalFile = "predictions.csv";
  bool identical = true;
  for (const std::string_view name :
       std::initializer_list<std::string_view>{"summary.csv", "runs.csv", kOptionalFile}) {
    if (name == kOptionalFile &&
        !(std::filesystem::exists(then / name) && std::filesystem::exists(now / name)))
      continue;
    const std::string old_text = read_file(then / name);
    const std::string new_text = read_file(now / name);
    if (old_text == new_text) continue;
    identical = false;
    if (const std::string difference = first_difference(name, old_text, new_text); !difference.empty())
      return {false,
              fmt::format("The results differ: {}. The new ones are in {}.", difference, now.string())};
  }
  return {true, identical ? "The results agree, byte for byte." : "The results agree to six digits."};
}

}  // namespace moviola
