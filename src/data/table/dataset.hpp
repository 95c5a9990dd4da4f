#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/parameters.hpp"
#include "data/table/table.hpp"

namespace moviola {

struct LoadContext {
  bool offline = false;
};

/// A file that was read, for the manifest.
struct SourceFile {
  std::filesystem::path path;
  std::string url;
  std::string sha256;
  /// What was used to read it (encoding, separator, header row, ...), under the keys that override each.
  std::vector<std::pair<std::string, std::string>> settings;
};

/// A table with what the harness must know about it.
struct Dataset {
  Table table;
  std::vector<SourceFile> files;
  Name target;
  std::vector<Name> classes;             ///< The order of a text target's labels, where the spec gives one.
  bool drop_missing = false;             ///< Drop the rows that lack a value in a column in use.
  std::vector<std::string> bookkeeping;  ///< Columns that are features only when the spec names them.
  std::vector<std::string> outcomes;     ///< Columns known only after the event, which are never features.
  bool synthetic = false;
  std::vector<std::string> notes;  ///< For the user, such as how many rows a filter left out.
  /// What DatasetType::prepare needs to make new rows like these, with the type's name under "type". It goes
  /// into saved models.
  std::function<Json()> recipe;
};

/// The options under `dataset:`. Making one reads no file.
class DataSource {
 public:
  virtual ~DataSource() = default;
  [[nodiscard]] virtual Dataset load(const LoadContext& context) const = 0;
  /// Another file of the same layout, read in the same way: the test rows of the `file` split. Its target
  /// column may be absent.
  [[nodiscard]] virtual Dataset load_test_file(const Name& path, const LoadContext& context) const = 0;
};
using DataSourcePtr = std::shared_ptr<const DataSource>;

/// A file given to `runner predict`.
struct NewRows {
  Table as_written;  ///< Every column as text, to be written out again beside the predictions.
  Table prepared;    ///< The rows that can be predicted, with the columns that the model was trained on.
  std::vector<std::size_t> rows;  ///< The row of `as_written` for each row of `prepared`.
};

struct DatasetType {
  std::string name;
  std::string help;
  std::function<DataSourcePtr(Parameters&)> make;
  /// `reading` is a mapping of the keys that say how a file is read (encoding, sheet, ...), from --set.
  /// `text_columns` were text in training, and stay so whatever the new cells look like.
  std::function<NewRows(const Json& recipe, const std::filesystem::path& file, const Node& reading,
                        const std::vector<std::string>& text_columns)>
      prepare;
};

}  // namespace moviola
