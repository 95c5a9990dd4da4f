#include "data/reading_support.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spec/yaml.hpp"

namespace moviola::test {

LoadedTable table_from(const std::string& bytes, const std::string& keys) {
  const Workspace folder;
  return read_table(folder.write("t.csv", bytes), read_reading_keys(yaml(keys)));
}

Texts texts_of(const Table& table, const std::string& column) {
  Texts texts;
  const Column& found = table.use({column});
  for (std::size_t row = 0; row < table.row_count(); ++row) texts.push_back(found.text(row));
  return texts;
}

Texts read_fields(const Texts& fields, const std::string& keys) {
  std::string bytes = "row\tx\n";
  for (std::size_t row = 0; row < fields.size(); ++row) bytes += fmt::format("{}\t{}\n", row, fields[row]);
  return texts_of(table_from(bytes, keys).table, "x");
}

std::string listing_of(const Table& table) {
  std::string listing;
  for (const Column& column : table.columns()) {
    listing += fmt::format("{} {}: {}\n", column.name, kind_name(column.kind),
                           fmt::join(texts_of(table, column.name), "|"));
  }
  return listing;
}

DataSourcePtr source_in(const Workspace& folder, const DatasetType& type, const std::string& keys) {
  return Parameters::read(parse_yaml({"spec.yaml", folder.path(), keys}), "dataset", type.make);
}

}  // namespace moviola::test
