#pragma once

#include <string>
#include <vector>

#include "data/values/field_text.hpp"
#include "data/xlsx/number_formats.hpp"
#include "data/xlsx/xml_package.hpp"

namespace moviola {

/// An .xlsx file (ECMA-376): its sheets, and the strings and formats that they share.
class Workbook {
 public:
  struct Sheet {
    std::string name;
    std::string part;
    bool hidden = false;
  };

  explicit Workbook(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }
  /// A formula gives the result that was saved with it.
  void read_rows(const Sheet& sheet, const RowHandler& take) const;
  /// Stops once `take` returns false, and then returns false. The rest of the sheet is not even unpacked.
  bool read_rows_while(const Sheet& sheet,
                       const std::function<bool(std::size_t, std::span<const WrittenField>)>& take) const;
  /// From its first rows: 0 for an empty sheet, 1 for one of words (a cover or notes, as a rule), and 2 for
  /// one with numbers on several rows.
  [[nodiscard]] int likeness_to_table(const Sheet& sheet) const;

 private:
  struct StringRuns;
  class SheetReader;

  void read_strings(const std::string& part);
  void read_formats(const std::string& part);

  XmlPackage package_;
  std::vector<Sheet> sheets_;
  bool from_1904_ = false;
  bool awaits_calculation_ = false;
  std::string strings_;
  std::vector<std::uint32_t> string_starts_{0};
  std::vector<NumberFormat> formats_;     // By style.
  mutable std::size_t shared_bytes_ = 0;  // Of the shared texts in all the fields read so far.
};

}  // namespace moviola
