#include "data/read/file_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "data/fetch/pinned_files.hpp"

namespace moviola {
namespace {

constexpr std::string_view kUrlHelp =
    "An http or https address, fetched only if no file here has the checksum.";
constexpr std::string_view kSha256Help = "The checksum of the file at `url`, as `sha256sum` prints it.";

PinnedFile checked_pin(Parameters& parameters, const Name& url, Name sha256) {
  sha256.text = fold_name(sha256.text);
  parameters.require(url.text.starts_with("https://") || url.text.starts_with("http://"), "url",
                     "'url' must start with https:// or http://; a file on this machine goes under 'path'");
  parameters.require(
      sha256.text.size() == 64 && sha256.text.find_first_not_of("0123456789abcdef") == std::string::npos,
      "sha256", "'sha256' must be 64 hexadecimal digits, as `sha256sum FILE` prints them");
  return {url, sha256};
}

/// The files that a path names, in the order of their names' bytes.
std::vector<std::filesystem::path> expand_path(const Name& path, const LoadContext& context) {
  const std::filesystem::path literal = resolve_path(path);
  std::error_code ignored;
  if (std::filesystem::exists(literal, ignored)) return {literal};
  // Only what the spec says is a pattern, not the name of the folder that it is in.
  const std::string whole = literal;
  std::string pattern;
  for (const char letter : whole.substr(0, whole.size() - path.text.size())) {
    pattern += std::string_view("*?[\\").find(letter) != std::string_view::npos ? std::string{'\\', letter}
                                                                                : std::string{letter};
  }
  glob_t matches{};
  glob((pattern + path.text).c_str(), GLOB_NOSORT, nullptr, &matches);
  std::vector<std::filesystem::path> found(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  // Excel keeps a lock file beside each open workbook.
  std::erase_if(found, [](const auto& each) { return each.filename().string().starts_with("~$"); });
  const std::string wanted = std::filesystem::absolute(literal).lexically_normal();
  for (const auto& entry : context.moved) {
    const std::filesystem::path& old_path = entry.first;
    if (old_path == wanted || fnmatch(wanted.c_str(), old_path.c_str(), FNM_PATHNAME) == 0)
      found.push_back(old_path);
  }
  if (found.empty()) {
    throw InputError(path.location,
                     fmt::format("there is no file '{}'", literal.lexically_normal().string()));
  }
  std::ranges::sort(found, {},
                    [](const auto& each) { return std::filesystem::absolute(each).lexically_normal(); });
  for (std::filesystem::path& each : found) {
    if (context.moved.contains(each)) each = context.moved.at(each);
  }
  return found;
}

}  // namespace

FileSet read_file_keys(Parameters& parameters, DateOrder date_order) {
  FileSet files;
  files.paths = parameters.names("path",
                                 "A text file or an .xlsx workbook, relative to the spec. A list or a glob "
                                 "gives one table, matched by column name.");
  const auto url = parameters.optional_name("url", kUrlHelp);
  const auto sha256 = parameters.optional_name("sha256", kSha256Help);
  parameters.require(url.has_value() == sha256.has_value(), url ? "url" : "sha256",
                     "'url' and 'sha256' go together");
  if (url && sha256) files.pinned.push_back(checked_pin(parameters, *url, *sha256));
  for (PinnedFile& file :
       parameters.groups("files", "Several files by address, as one table.", [](Parameters& keys) {
         const Name address = keys.name("url", kRequired, kUrlHelp);
         return checked_pin(keys, address, keys.name("sha256", kRequired, kSha256Help));
       })) {
    files.pinned.push_back(std::move(file));
  }
  parameters.require(!files.paths.empty() || !files.pinned.empty(), "path",
                     "the data set needs 'path', or 'url' and 'sha256', or 'files'");
  files.reading = read_reading_keys(parameters, date_order);
  return files;
}

LoadedTable load_files(const FileSet& files, const LoadContext& context) {
  LoadedTable all;
  std::vector<Table> tables;
  std::set<std::filesystem::path> seen;
  const auto add = [&](const std::filesystem::path& path, const Name& source, const std::string& url) {
    std::error_code ignored;
    if (!seen.insert(std::filesystem::weakly_canonical(path, ignored)).second && !ignored) {
      throw InputError(source.location,
                       fmt::format("'{}' is listed twice, which would repeat its rows", path.string()));
    }
    LoadedTable loaded = read_table(path, files.reading, context);
    all.files.push_back(loaded.files.front());
    all.files.back().url = url;
    all.notes.insert(all.notes.end(), loaded.notes.begin(), loaded.notes.end());
    tables.push_back(std::move(loaded.table));
  };
  for (const Name& path : files.paths) {
    for (const auto& match : expand_path(path, context)) add(match, path, "");
  }
  PinnedFinder finder(context.offline);
  for (const PinnedFile& file : files.pinned) add(finder.find(file), file.url, file.url.text);
  all.table = stack(std::move(tables));
  if (all.table.row_count() == 0) {
    throw InputError(
        fmt::format("{}: there are no rows below the header", fmt::join(all.table.origins().files, ", ")));
  }
  if (files.types_may_be_absent || !files.reading.only_columns.empty()) return all;
  for (const auto& entry : files.reading.types) static_cast<void>(all.table.position(entry.first));
  for (const auto& entry : files.reading.spellings) static_cast<void>(all.table.position(entry.first));
  return all;
}

}  // namespace moviola
