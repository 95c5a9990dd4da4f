#include "data/csv/split_text.hpp"

namespace moviola {

std::optional<WrittenField> SplitText::unwrapped(const Row& row, std::size_t column) const {
  std::string_view bytes = raw(row, column);
  while (bytes.starts_with(' ') || (separator == ' ' && bytes.starts_with('\t'))) bytes.remove_prefix(1);
  const bool quoted = bytes.starts_with('"');
  if (quoted) bytes = bytes.substr(1, bytes.rfind('"') - 1);
  bytes = trim_field(bytes);
  if (bytes.empty() && !(quoted && (separator == ' ' || row.written == 1))) return std::nullopt;
  return WrittenField{.column = static_cast<std::uint32_t>(column), .quoted = quoted, .text = bytes};
}

std::vector<WrittenField> SplitText::fields(const Row& row) const {
  std::vector<WrittenField> all;
  all.reserve(row.width);
  for (std::size_t column = 0; column < row.width; ++column) {
    if (const auto each = field(row, column)) all.push_back(*each);
  }
  return all;
}

}  // namespace moviola
