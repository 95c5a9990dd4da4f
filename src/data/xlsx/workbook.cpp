#include "data/xlsx/workbook.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "core/text.hpp"
#include "data/table/table_limits.hpp"
#include "data/values/text_cursor.hpp"
#include "data/values/written_numbers.hpp"

namespace moviola {
namespace {

/// -1 unless it is a whole number.
int xml_index(std::string_view text) {
  TextCursor cursor{trim_field(text)};
  const int value = digits_value(cursor.digits());
  return cursor.rest.empty() ? value : -1;
}

bool xml_flag(std::string_view text) { return text == "1" || text == "true"; }

/// Moves past an escape such as _x000D_, and gives its UTF-16 code unit.
std::optional<utf8proc_int32_t> take_escape(std::string_view& text) {
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  std::uint16_t unit = 0;
  if (std::from_chars(&text[2], &text[6], unit, 16).ptr != &text[6]) return std::nullopt;
  text.remove_prefix(7);
  return unit;
}

void append_unescaped(std::string_view text, std::string& to) {
  for (std::size_t at = 0; (at = text.find("_x")) != std::string_view::npos;) {
    to += text.substr(0, at);
    text.remove_prefix(at);
    auto code = take_escape(text);
    if (!code) {
      code = '_';
      text.remove_prefix(1);
    } else if (std::string_view rest = text; *code >> 10 == 0xD800 >> 10) {  // The first of a surrogate pair.
      if (const auto low = take_escape(rest); low && *low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + (*code - 0xD800) * 0x400 + (*low - 0xDC00);
        text = rest;
      }
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(utf8proc_codepoint_valid(*code) ? *code : 0xFFFD, bytes.data());
    to.append(bytes.begin(), bytes.begin() + size);
  }
  to += text;
}

struct PartLink {
  std::string type;  ///< The last word of its URI.
  std::string part;
};

/// The parts that `part` refers to, by their identifiers.
std::map<std::string, PartLink> read_links(const XmlPackage& package, const std::filesystem::path& part) {
  std::map<std::string, PartLink> links;
  const auto open = [&](const XmlTag& tag) {
    if (tag.name != "Relationship") return;
    const std::string_view type = tag["Type"];
    links[std::string(tag["Id"])] = {std::string(type.substr(type.rfind('/') + 1)),
                                     (part.parent_path() / tag["Target"]).lexically_normal().relative_path()};
  };
  package.parse(part.parent_path() / "_rels" / (part.filename().string() + ".rels"), {open});
  return links;
}

std::string linked_part(const std::map<std::string, PartLink>& links, std::string_view type) {
  const auto found =
      std::ranges::find(links, type, [](const auto& link) { return std::string_view(link.second.type); });
  return found == links.end() ? "" : found->second.part;
}

}  // namespace

/// Gathers a string from its runs, without the pronunciation guides of East Asian editions.
struct Workbook::StringRuns {
  bool in_guide = false;

  void open(const XmlTag& tag) { in_guide = in_guide || tag.name == "rPh"; }
  void close(std::string_view name, std::string_view text, std::string& to) {
    if (name == "rPh") in_guide = false;
    if (name == "t" && !in_guide) append_unescaped(text, to);
  }
};

class Workbook::SheetReader {
 public:
  SheetReader(const Workbook& book, const RowHandler& take) : book_(book), take_(take) {}

  void open(const XmlTag& tag) {
    if (tag.name == "c") {
      open_field(tag);
    } else if (tag.name == "row") {
      line_ = tag["r"].empty() ? line_ + 1 : std::max(xml_index(tag["r"]), 0);
      column_ = 0;
      fields_.clear();
      ends_.clear();
      texts_.clear();
    } else if (tag.name == "f") {
      formula_ = true;
    } else {
      runs_.open(tag);
    }
  }

  void close(std::string_view name, std::string_view text) {
    if (name == "v") {
      value_.clear();
      append_unescaped(text, value_);
    } else if (name == "c") {
      close_field();
    } else if (name == "row") {
      close_row();
    } else {
      runs_.close(name, text, value_);
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    book_.package_.refuse(fmt::format("row {} {}", line_, cause));
  }

  void open_field(const XmlTag& tag) {
    std::size_t named = 0;
    for (const char letter : tag["r"].substr(0, 4)) {
      if (letter >= 'A' && letter <= 'Z') named = 26 * named + (letter - 'A' + 1);
    }
    column_ = named > 0 ? named : column_ + 1;
    type_ = tag["t"];
    style_ = xml_index(tag["s"]);
    formula_ = false;
    value_.clear();
  }

  std::string_view shared_string() {
    const std::size_t index = xml_index(value_);
    const auto& starts = book_.string_starts_;
    if (index >= starts.size() - 1) refuse("refers to a text that is not there");
    // A long text that many fields share costs as much time as if each held it.
    book_.package_.require_size(book_.shared_bytes_ += starts[index + 1] - starts[index]);
    return std::string_view(book_.strings_).substr(starts[index], starts[index + 1] - starts[index]);
  }

  void close_field() {
    bool number = type_.empty() || type_ == "n";
    // A library that writes a formula stores nothing or 0, and asks the spreadsheet to calculate on opening.
    if (formula_ && number && (value_.empty() || (book_.awaits_calculation_ && value_ == "0")))
      value_ = kUncalculated;
    if (value_.empty()) return;
    const NumberFormat format = style_ < book_.formats_.size() ? book_.formats_[style_] : NumberFormat();
    if (const auto days = format.kind == NumberFormat::number ? std::nullopt
                          : number                            ? parse_number(value_)
                          : type_ == "d"                      ? days_of_iso_time(value_, book_.from_1904_)
                                                              : std::nullopt) {
      const bool plain_date = type_ == "d" && format.kind == NumberFormat::date;
      if (!plain_date) value_ = shown_date_or_time(*days, format, book_.from_1904_).value_or("#NUM!");
      number = false;
    }
    if (type_ == "b") value_ = value_ == "0" || value_ == "false" ? "false" : "true";
    const std::string_view text = trim_field(type_ == "s" ? shared_string() : value_);
    if (text.empty()) return;
    if (column_ > kMaxTableColumns) refuse(fmt::format("is past the limit of {} columns", kMaxTableColumns));
    if (!fields_.empty() && column_ - 1 <= fields_.back().column) refuse("has its cells out of order");
    if (texts_.size() > kMaxRowBytes) refuse(fmt::format("is past the limit of {} MiB", kMaxRowBytes / kMiB));
    fields_.push_back({static_cast<std::uint32_t>(column_ - 1), number, false, format.percent});
    ends_.push_back(texts_.append(text).size());
  }

  void close_row() {
    if (fields_.empty()) return;
    if (line_ == 0 || line_ > kMostSheetRows) refuse("has no valid number");
    while (++last_line_ < line_) take_(last_line_, {});
    for (std::size_t at = 0, start = 0; at < fields_.size(); start = ends_[at++]) {
      fields_[at].text = std::string_view(texts_).substr(start, ends_[at] - start);
    }
    take_(line_, fields_);
  }

  static constexpr std::size_t kMostSheetRows = 1U << 24U;  // LibreOffice's; Excel has fewer.

  const Workbook& book_;
  const RowHandler& take_;
  std::size_t line_ = 0;
  std::size_t last_line_ = 0;  // That was passed on.
  std::size_t column_ = 0;     // From 1.
  std::size_t style_ = 0;
  bool formula_ = false;
  std::string type_;
  std::string value_;
  StringRuns runs_;
  std::vector<WrittenField> fields_;
  std::string texts_;              // Of the row's fields, one after another.
  std::vector<std::size_t> ends_;  // Of each in `texts_`.
};

Workbook::Workbook(const std::filesystem::path& path) : package_(path) {
  const std::string main =
      package_.has("_rels/.rels") ? linked_part(read_links(package_, ""), "officeDocument") : "";
  if (!main.ends_with(".xml")) package_.refuse("it is another kind of file; save it as .xlsx or CSV");
  const auto links = read_links(package_, main);
  std::set<std::string> parts;
  const auto open = [&](const XmlTag& tag) {
    if (tag.name == "workbookPr" && xml_flag(tag["date1904"])) from_1904_ = true;
    if (tag.name == "calcPr") awaits_calculation_ = xml_flag(tag["fullCalcOnLoad"]);
    const auto link = tag.name == "sheet" ? links.find(std::string(tag["id"])) : links.end();
    if (link == links.end() || link->second.type != "worksheet") return;
    if (!parts.insert(fold_name(link->second.part)).second) package_.refuse("two sheets share their cells");
    sheets_.push_back(
        {clean_text(tag["name"]), link->second.part, !tag["state"].empty() && tag["state"] != "visible"});
  };
  package_.parse(main, {open});
  if (sheets_.empty()) package_.refuse("it has no sheets");
  if (const std::string part = linked_part(links, "sharedStrings"); package_.has(part)) read_strings(part);
  if (const std::string part = linked_part(links, "styles"); !part.empty()) read_formats(part);
}

void Workbook::read_strings(const std::string& part) {
  StringRuns runs;
  package_.parse(part, {[&](const XmlTag& tag) { runs.open(tag); },
                        [&](std::string_view name, std::string_view text) {
                          runs.close(name, text, strings_);
                          if (name == "si")
                            string_starts_.push_back(static_cast<std::uint32_t>(strings_.size()));
                        }});
}

void Workbook::read_formats(const std::string& part) {
  std::map<int, NumberFormat> custom;
  std::string list;
  const auto open = [&](const XmlTag& tag) {
    if (tag.name == "numFmts" || tag.name == "cellXfs") list = tag.name;
    const int id = xml_index(tag["numFmtId"]);
    if (list == "numFmts" && tag.name == "numFmt") custom[id] = custom_format(tag["formatCode"]);
    if (list == "cellXfs" && tag.name == "xf")
      formats_.push_back(custom.contains(id) ? custom[id] : built_in_format(id));
  };
  package_.parse(part, {open, [&](std::string_view name, std::string_view /*text*/) {
                          if (name == list) list.clear();
                        }});
}

void Workbook::read_rows(const Sheet& sheet, const RowHandler& take) const {
  SheetReader reader(*this, take);
  package_.parse(sheet.part,
                 {[&](const XmlTag& tag) { reader.open(tag); },
                  [&](std::string_view name, std::string_view text) { reader.close(name, text); }});
}

bool Workbook::read_rows_while(
    const Sheet& sheet, const std::function<bool(std::size_t, std::span<const WrittenField>)>& take) const {
  struct SeenEnough {};
  try {
    read_rows(sheet, [&](std::size_t line, std::span<const WrittenField> fields) {
      if (!take(line, fields)) throw SeenEnough();
    });
  } catch (const SeenEnough&) {
    return false;
  }
  return true;
}

int Workbook::likeness_to_table(const Sheet& sheet) const {
  constexpr std::size_t kRowsSeen = 100;
  std::size_t rows = 0;
  std::size_t with_numbers = 0;
  read_rows_while(sheet, [&](std::size_t /*line*/, std::span<const WrittenField> fields) {
    const auto is_number = [](const WrittenField& field) { return scan_number(field.text).has_value(); };
    if (std::ranges::any_of(fields, is_number)) ++with_numbers;
    return fields.empty() || ++rows < kRowsSeen;
  });
  return with_numbers > 1 ? 2 : rows > 0 ? 1 : 0;
}

}  // namespace moviola
