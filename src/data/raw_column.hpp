#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/cell_text.hpp"
#include "data/table.hpp"
#include "data/written_numbers.hpp"

namespace moviola {

/// The cells of a column whose kind is not known yet, in eight bytes each. A plain number is kept as its
/// value. Any other cell is a NaN whose payload points into `spellings`, so each spelling is later parsed
/// only once.
struct RawColumn {
  /// The numbers with one kind of decimal mark.
  struct Tally {
    std::size_t count = 0;
    std::size_t first_row = 0;
    std::string first_text;
    std::vector<std::uint32_t> doubtful_rows;  ///< Those that may turn out a thousand times larger.
  };

  std::string name;  ///< Empty if the header has none.
  std::optional<ColumnKind> stated_kind;
  bool skipped = false;
  std::vector<double> values;
  std::deque<std::string> spellings;
  std::size_t number_count = 0;

  /// Rows come in order; those left out are missing.
  void add(std::size_t row, const WrittenCell& cell);
  void count_mark(std::size_t row, DecimalMark mark, std::string_view text);
  [[nodiscard]] const Tally& tally(DecimalMark mark) const {
    return tallies_[static_cast<std::size_t>(mark)];
  }
  /// The position in `spellings` that a value stands for, if it stands for one.
  static std::optional<std::size_t> spelling_of(double value);

 private:
  double intern(std::string_view text);

  std::array<Tally, 5> tallies_;
  std::unordered_map<std::string_view, std::uint32_t> codes_;
};

}  // namespace moviola
