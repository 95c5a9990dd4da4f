#pragma once

#include <map>
#include <string>
#include <vector>

namespace moviola::test {

using ZipParts = std::map<std::string, std::string>;

struct WorkbookXml {
  struct Sheet {
    std::string name;
    std::string rows;  ///< What goes inside <sheetData>.
    std::string attributes;
  };
  std::vector<Sheet> sheets;
  std::string strings;      ///< The <si> elements.
  std::string styles;       ///< <numFmts> and <cellXfs>.
  std::string properties;   ///< The attributes of <workbookPr>.
  std::string calculation;  ///< Those of <calcPr>.
};

ZipParts workbook_parts(const WorkbookXml& book);
/// The bytes of an archive.
std::string zip_archive(const ZipParts& parts, bool compress = false);

/// A <row> of numbers and, for whatever else, inline strings. The texts must need no escaping.
std::string sheet_row(const std::vector<std::string>& fields);

}  // namespace moviola::test
