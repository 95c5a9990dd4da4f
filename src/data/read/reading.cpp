#include "data/read/reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "core/cancellation.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "data/csv/csv_reader.hpp"
#include "data/fetch/file_digest.hpp"
#include "data/fetch/files.hpp"
#include "data/xlsx/workbook.hpp"

namespace moviola {
namespace {

/// The sheet that the options name, or else the only visible one with a table on it.
const Workbook::Sheet& choose_sheet(const Workbook& book, const std::string& file,
                                    const ReadOptions& options) {
  std::vector<std::string> names;
  for (const Workbook::Sheet& sheet : book.sheets()) {
    if (options.sheet && fold_name(sheet.name) == fold_name(options.sheet->text)) return sheet;
    names.push_back(sheet.name);
  }
  if (options.sheet) {
    throw InputError(options.sheet->location,
                     fmt::format("{}: {}", file, unknown_name("sheet", options.sheet->text, names)));
  }
  if (names.size() == 1) return book.sheets().front();
  names.clear();
  const Workbook::Sheet* chosen = &book.sheets().front();
  int best = 0;
  for (const Workbook::Sheet& sheet : book.sheets()) {
    const int likeness = sheet.hidden ? 0 : book.likeness_to_table(sheet);
    if (likeness > best) {
      names.clear();
      chosen = &sheet;
      best = likeness;
    }
    if (likeness == best && best > 0) names.push_back(sheet.name);
  }
  if (names.size() <= 1) return *chosen;
  throw InputError(fmt::format("{}: several sheets hold a table ({}); name one, as in `sheet: {}`", file,
                               fmt::join(names, ", "), names.front()));
}

/// The rows of a sheet that is small enough to keep. The variants of a spec each load their workbook, and
/// nearly all of that time goes on its XML.
using KeptSheet = std::optional<std::vector<HeldRow>>;
constexpr std::size_t kKeptSheetBytes = 32 * kMiB;

KeptSheet keep_sheet(const Workbook& book, const Workbook::Sheet& sheet) {
  std::vector<HeldRow> rows;
  std::size_t bytes = 0;
  const bool whole = book.read_rows_while(sheet, [&](std::size_t line, std::span<const WrittenField> fields) {
    rows.emplace_back(line, fields);
    bytes += sizeof(HeldRow);
    for (const WrittenField& field : fields) bytes += sizeof field + sizeof(std::string) + field.text.size();
    return bytes <= kKeptSheetBytes;
  });
  return whole ? KeptSheet(std::move(rows)) : std::nullopt;
}

LoadedTable read_workbook(const std::filesystem::path& path, const std::string& file,
                          const std::string& checksum, const ReadOptions& options, FieldReading reading,
                          const LoadContext& context) {
  const Workbook book(path);
  const Workbook::Sheet& sheet = choose_sheet(book, file, options);
  const auto keep = [&] { return keep_sheet(book, sheet); };
  const auto kept = context.memo == nullptr
                        ? nullptr
                        : context.memo->get<KeptSheet>(checksum + sheet.part, kKeptSheetBytes, keep);
  const auto read = [&](RowCollector& rows) {
    if (kept && *kept) {
      for (const HeldRow& row : **kept) rows.add(row.line, row.fields());
    } else {
      book.read_rows(sheet, [&](std::size_t line, auto fields) {
        stop_if_requested(context.stop);
        rows.add(line, fields);
      });
    }
  };
  const std::string name = book.sheets().size() > 1 ? fmt::format("{}[{}]", file, sheet.name) : file;
  Lanes lanes(1);
  LoadedTable loaded = build_table({name, read}, options, reading, lanes);
  auto& settings = loaded.files.front().settings;
  settings.emplace(settings.begin(), "sheet", sheet.name);
  return loaded;
}

/// A small file is read before a thread has started, and many threads would only wait for the checksum.
std::size_t threads_for(std::size_t bytes, int allowed) {
  constexpr int kMostThreads = 16;
  return std::min<std::size_t>(std::clamp(allowed, 1, kMostThreads), 1 + bytes / kMiB);
}

LoadedTable read_text_file(const std::filesystem::path& path, const std::string& name, std::size_t size,
                           const ReadOptions& options, FieldReading reading, const LoadContext& context) {
  std::optional<StreamDigest> digest;
  Lanes lanes(threads_for(size, context.threads));  // After the digest, which its threads use until they end.
  const auto read = [&](const std::function<void(std::string_view)>& take) {
    if (reading == FieldReading::typed) digest.emplace();
    read_blocks(path, [&](std::string_view block) {
      stop_if_requested(context.stop);
      if (digest && lanes.threads() == 1) {
        digest->add(block);
      } else if (digest) {
        lanes.post(kDigestLane, [&sum = *digest, bytes = std::string(block)] { sum.add(bytes); });
      }
      take(block);
    });
  };
  LoadedTable loaded = read_csv({name, size, read}, options, reading, lanes);
  if (digest) loaded.files.front().sha256 = digest->finish();
  return loaded;
}

std::string first_bytes(const std::filesystem::path& path) {
  std::string start(4, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start;
}

LoadedTable read_any_file(const std::filesystem::path& path, ReadOptions options, FieldReading reading,
                          const LoadContext& context) {
  const std::string name = path.lexically_normal();
  std::error_code failure;
  const std::size_t size = std::filesystem::file_size(path, failure);
  if (failure) {
    throw InputError(
        fmt::format("{}: cannot be read: {}", name,
                    failure == std::errc::not_supported ? "it is not a regular file" : failure.message()));
  }
  const std::string start = first_bytes(path);
  if (start == "\xD0\xCF\x11\xE0") {
    throw InputError(fmt::format(
        "{}: this is an old .xls workbook, or one with a password; save it as .xlsx or CSV", name));
  }
  LoadedTable loaded;
  if (start == "PK\x03\x04") {
    const std::string checksum = file_sha256(path);
    loaded = read_workbook(path, name, checksum, options, reading, context);
    loaded.files.front().sha256 = checksum;
  } else {
    options.encoding = file_encoding(start, options.encoding);
    loaded = read_text_file(path, name, size, options, reading, context);
  }
  if (loaded.table.columns().empty() && options.only_columns.empty()) {
    throw InputError(fmt::format("{}: there is no table in this file", name));
  }
  loaded.files.front().path = name;
  return loaded;
}

}  // namespace

LoadedTable read_table(const std::filesystem::path& path, const ReadOptions& options,
                       const LoadContext& context) {
  return read_any_file(path, options, FieldReading::typed, context);
}

LoadedTable read_as_written(const std::filesystem::path& path, const ReadOptions& options) {
  return read_any_file(path, options, FieldReading::also_as_written, {});
}

}  // namespace moviola
