#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <set>

#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "core/text.hpp"
#include "data/read/row_collector.hpp"
#include "data/values/cell_text.hpp"

namespace moviola {
namespace {

/// Quoted unless YAML can only take it for the same text.
std::string starter_scalar(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '/' || letter == '-';
  };
  if (!text.empty() && text != "-" && std::ranges::all_of(text, plain) && fold_name(text) != "null")
    return std::string(text);
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter < ' ' ? fmt::format("\\x{:02x}", letter) : std::string(1, static_cast<char>(letter));
  }
  return quoted + '"';
}

std::string starter_value(const Node& value) {
  if (value.is_null()) return "null";
  if (value.is_scalar()) return starter_scalar(value.text());
  std::vector<std::string> parts;
  for (const Node& item : value.items()) parts.push_back(starter_value(item));
  for (const auto& [key, item] : value.entries())
    parts.push_back(starter_scalar(key.text) + ": " + starter_value(item));
  return value.is_list() ? fmt::format("[{}]", fmt::join(parts, ", "))
                         : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

bool is_named_like_identifier(const std::string& name) {
  static const std::set<std::string, std::less<>> words{
      "id",     "no",        "no.",  "#",       "index", "row",    "rownames", "number",
      "code",   "bib",       "name", "surname", "dni",   "dorsal", "código",   "número",
      "nombre", "apellidos", "序号", "编号",    "学号",  "姓名"};
  const std::string folded = fold_name(name);
  return words.contains(folded) || folded.starts_with(kUnnamedColumn) || folded.starts_with("id_") ||
         folded.starts_with("id ") || folded.ends_with("_id") || folded.ends_with(" id") ||
         name.ends_with("Id") ||
         (name.ends_with("ID") && name.size() > 2 &&
          std::islower(static_cast<unsigned char>(name[name.size() - 3])) != 0);
}

/// Why a column makes a poor feature; empty if it does not.
std::string reason_to_leave_out(const Column& column) {
  constexpr std::size_t kFewCategories = 5;
  constexpr std::size_t kMostCategories = 100;
  if (!column.fault.empty()) return clean_text(column.fault);
  const std::size_t rows = column.values.size();
  if (2 * column.missing_count() > rows) return "most rows have no value";
  const auto first = std::ranges::find_if(column.values, [](double value) { return !std::isnan(value); });
  if (std::ranges::all_of(column.values,
                          [&](double value) { return std::isnan(value) || value == *first; })) {
    return "it has one value";
  }
  if (column.kind == ColumnKind::date) return "a date";
  const std::size_t levels = column.levels.size();
  if (is_named_like_identifier(column.name) || levels == rows ||
      (levels > kFewCategories && 2 * levels > rows)) {
    return "it looks like a name or an identifier";
  }
  return levels > kMostCategories ? fmt::format("{} categories", levels) : "";
}

/// Returns the number of rows that have a target.
std::size_t check_starter_target(const Column& target) {
  constexpr std::size_t kFewestRows = 4;
  const std::size_t rows = target.values.size() - target.missing_count();
  if (rows < kFewestRows) {
    throw InputError(fmt::format("the target '{}' has a value in {}; comparing models needs at least {}",
                                 target.name, count_of(rows, "row"), kFewestRows));
  }
  if (target.kind == ColumnKind::date) {
    throw InputError(
        fmt::format("the target '{}' is a date; choose a column of numbers or of classes", target.name));
  }
  if (target.kind == ColumnKind::text && (target.levels.size() < 2 || 2 * target.levels.size() > rows)) {
    throw InputError(fmt::format(
        "the target '{}' is text with {} in {}, which makes no classes to learn; `runner inspect` "
        "shows how it was read",
        target.name, count_of(target.levels.size(), "distinct value"), count_of(rows, "row")));
  }
  return rows;
}

std::string starter_dataset(const std::vector<std::string>& data, const Node& reading, const Column& target,
                            const std::filesystem::path& out) {
  std::vector<std::string> paths;
  for (const std::filesystem::path path : data) {
    const auto folder = std::filesystem::absolute(out).parent_path();
    paths.push_back(starter_scalar(
        (path.is_absolute() ? path : std::filesystem::proximate(std::filesystem::absolute(path), folder))
            .string()));
  }
  std::string text = fmt::format("dataset:\n  path: {}\n",
                                 paths.size() == 1 ? paths[0] : fmt::format("[{}]", fmt::join(paths, ", ")));
  for (const auto& [key, value] : reading.entries())
    text += fmt::format("  {}: {}\n", key.text, starter_value(value));
  text += fmt::format("  target: {}\n", starter_scalar(target.name));
  if (const std::size_t missing = target.missing_count(); missing > 0) {
    text += fmt::format("  missing: drop  # The target is missing in {}.\n", count_of(missing, "row"));
  }
  return text;
}

std::string starter_features(const Table& table, const Column& target) {
  constexpr std::size_t kLineWidth = 96;
  std::string list;
  std::string left_out;
  std::size_t line_width = 0;
  std::size_t gaps = 0;
  for (const Column& column : table.columns()) {
    if (&column == &target) continue;
    if (const std::string reason = reason_to_leave_out(column); !reason.empty()) {
      left_out += fmt::format("# Left out {}: {}.\n", starter_scalar(column.name), reason);
      continue;
    }
    const std::string name = starter_scalar(column.name);
    const bool wrap = line_width + name.size() > kLineWidth;
    if (!list.empty()) list += wrap ? ",\n  " : ", ";
    line_width = (wrap ? 0 : line_width) + name.size() + 2;
    list += name;
    gaps += column.missing_count();
  }
  if (list.empty())
    throw InputError(fmt::format("no column is left to predict '{}' from\n{}", target.name, left_out));
  std::string text = fmt::format(
      "# Remove any column that is computed from the target, or known only after it.\nfeatures: [{}]\n{}",
      list, left_out);
  if (gaps > 0) {
    text += fmt::format("preprocess: [impute]  # Fills the features' {} from the training rows.\n",
                        count_of(gaps, "missing value"));
  }
  return text;
}

std::string starter_models(const Column& target, std::size_t rows) {
  constexpr std::size_t kMostKernelRows = 3000;  // The RVM's time and memory grow with their square.
  constexpr std::size_t kFewRows = 10;
  const bool classes = target.kind == ColumnKind::text;
  const std::string_view models = classes ? "frequencies, logistic, {type: mlp, output: softmax}"
                                  : rows > kMostKernelRows ? "mean, linear, mlp"
                                                           : "mean, linear, rvm, mlp";
  return fmt::format(
      "split: {}  # Each row is predicted by a model that has not seen it.\n"
      "# The first model ignores the features: it is the one to beat.\n"
      "model: {{sweep: [{}]}}\nmetrics: [{}]\nsave: {{best: {}}}  # For `runner predict`.\n",
      rows < kFewRows ? "leave_one_out" : "{type: kfold, folds: 5}", models,
      classes ? "log_loss, accuracy" : "rmse, mae, r2", classes ? "log_loss" : "rmse");
}

void write_new_spec(const std::filesystem::path& path, const std::string& text) {
  std::error_code ignored;  // A folder that cannot be made shows as a file that cannot be written.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) {
    throw InputError(
        fmt::format("{} exists already; remove it, or name another file with --out", path.string()));
  }
  const bool written = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw OutputError(
        fmt::format("{} cannot be written: {}", path.string(), std::generic_category().message(errno)));
  }
}

}  // namespace

void init_command(const std::vector<std::string>& data, const std::string& target, const Node& reading,
                  const std::filesystem::path& out) {
  const auto [table, files, notes] = load_data_arguments(data, reading);
  const Column& column = table.use({target});
  const std::size_t rows = check_starter_target(column);
  const auto path = out.empty() ? files.front().path.filename().replace_extension(".yaml") : out;
  const std::string spec =
      fmt::format("# Compares models that predict {}. `runner describe` lists every key.\n",
                  starter_scalar(column.name)) +
      starter_dataset(data, reading, column, path) + starter_features(table, column) +
      starter_models(column, rows);
  write_new_spec(path, spec);
  for (const std::string& note : notes) fmt::print("Note: {}\n", note);
  fmt::print("{}\nWrote {}. Run it with: runner {}\n", spec, path.string(), starter_scalar(path.string()));
}

}  // namespace moviola
