#include "data/table/written_table.hpp"

#include <utility>

#include "data/values/field_text.hpp"

namespace moviola {

WrittenTable::WrittenTable(std::string file, std::vector<std::string> names, std::string text,
                           std::vector<std::size_t> ends)
    : file_(std::move(file)), names_(std::move(names)), text_(std::move(text)), ends_(std::move(ends)) {
  for (const std::string& name : names_) folded_names_.insert(fold_field(name));
}

bool WrittenTable::has(std::string_view name) const { return folded_names_.contains(fold_field(name)); }

std::string_view WrittenTable::row(std::size_t row) const {
  const std::size_t start = row == 0 ? 0 : ends_[row - 1];
  return std::string_view(text_).substr(start, ends_[row] - start);
}

}  // namespace moviola
