#include "support/xlsx.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <stdexcept>

#include "core/text.hpp"

namespace moviola::test {
namespace {

std::string part_link(std::string_view id, std::string_view type, std::string_view target) {
  return fmt::format(
      R"(<Relationship Id="{}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/>)",
      id, type, target);
}

}  // namespace

ZipParts workbook_parts(const WorkbookXml& book) {
  ZipParts parts{{"_rels/.rels", "<Relationships>" + part_link("a", "officeDocument", "xl/workbook.xml") +
                                     "</Relationships>"},
                 {"xl/strings.xml", "<sst>" + book.strings + "</sst>"},
                 {"xl/styles.xml", "<styleSheet>" + book.styles + "</styleSheet>"}};
  std::string links =
      part_link("a", "sharedStrings", "/xl/strings.xml") + part_link("b", "styles", "styles.xml");
  std::string sheets;
  for (const auto& [name, rows, attributes] : book.sheets) {
    const std::string file = fmt::format("sheets/{}.xml", parts.size());
    links += part_link(file, "worksheet", file);
    sheets += fmt::format(R"(<sheet name="{}" r:id="{}" {}/>)", name, file, attributes);
    parts["xl/" + file] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  }
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
  parts["xl/workbook.xml"] =
      fmt::format("<workbook><workbookPr {}/><sheets>{}</sheets><calcPr {}/></workbook>", book.properties,
                  sheets, book.calculation);
  return parts;
}

std::string zip_archive(const ZipParts& parts, bool compress) {
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : parts) {
    const auto index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    zip_set_file_compression(archive, index, compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE, compress ? 1 : 0);
  }
  zip_stat_t written{};
  if (zip_close(archive) != 0 || zip_source_stat(memory, &written) != 0)
    throw std::runtime_error("cannot zip");
  std::string bytes(written.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, bytes.data(), bytes.size());
  zip_source_close(memory);
  zip_source_free(memory);
  return bytes;
}

std::string sheet_row(const std::vector<std::string>& fields) {
  std::string row = "<row>";
  for (const std::string& field : fields) {
    row += parse_number(field) ? "<c><v>" + field + "</v></c>"
                               : R"(<c t="inlineStr"><is><t>)" + field + "</t></is></c>";
  }
  return row + "</row>";
}

}  // namespace moviola::test
