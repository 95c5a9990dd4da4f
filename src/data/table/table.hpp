#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace moviola {

enum class ColumnKind { number, date, text };
std::string_view kind_name(ColumnKind kind);

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::number;
  /// Numbers (run times in seconds), days since 1970, or positions in `levels`. NaN marks a missing value.
  std::vector<double> values;
  std::vector<std::string> levels;  ///< The distinct values of a text column.
  bool ordered = false;             ///< The order of `levels` means something.
  /// Why the column cannot be used (a mistyped value, ambiguous dates), with the place. It is an error only
  /// once the column is used.
  std::string fault;
  bool twins_allowed = false;  ///< The spec says what levels such as "Male" and "male" mean.
  std::string unit;            ///< That in which all its numbers were written, such as "cm"; see units.hpp.

  /// The value as text: a level, a number, an ISO date, or nothing when it is missing.
  [[nodiscard]] std::string text(std::size_t row) const;
  [[nodiscard]] std::size_t missing_count() const;
};

/// The file and line that each row came from.
struct RowOrigins {
  struct Origin {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };
  std::vector<std::string> files;
  std::vector<Origin> rows;

  [[nodiscard]] std::string place(std::size_t row) const;
};

/// Named columns of equal length. Names match whatever their letter case and spacing (fold_name).
class Table {
 public:
  Table() = default;
  Table(std::vector<Column> columns, RowOrigins origins);

  [[nodiscard]] std::size_t row_count() const { return origins_.rows.size(); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const RowOrigins& origins() const { return origins_; }
  /// Null if there is no such column.
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// Among columns(). Throws InputError with the nearest name.
  [[nodiscard]] std::size_t position(const Name& name) const;
  /// A column for use. Throws InputError with the nearest name, or with the column's fault.
  [[nodiscard]] const Column& use(const Name& name) const;
  /// "file:line", for messages.
  [[nodiscard]] std::string place(std::size_t row) const;
  [[nodiscard]] Table select_rows(std::span<const std::size_t> rows) const;
  /// Puts a column in the place of the one with its name.
  void replace(Column column);
  /// Puts a column after the others. Its name must be new.
  void add(Column column);
  /// Takes the table apart, to build a changed one without copying.
  std::pair<std::vector<Column>, RowOrigins> release() &&;

 private:
  std::vector<Column> columns_;
  RowOrigins origins_;
  std::map<std::string, std::size_t> positions_;  // By folded name.
};

/// One table under another, matched by column name. A column that a table lacks is missing in its rows.
Table stack(std::vector<Table> tables);

}  // namespace moviola
