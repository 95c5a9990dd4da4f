#include "data/xlsx/sheet_cache.hpp"

#include <vector>

#include "core/limits.hpp"
#include "data/read/header_row.hpp"

namespace moviola {

void read_rows_cached(const std::string& key, const std::function<void(const RowHandler&)>& read,
                      const RowHandler& take) {
  constexpr std::size_t kBudget = 32 * kMiB;
  thread_local std::string kept_key;
  thread_local std::vector<HeldRow> kept;
  if (key == kept_key) {
    for (const HeldRow& row : kept) take(row.line, row.fields());
    return;
  }
  std::vector<HeldRow> rows;
  std::size_t bytes = 0;
  read([&](std::size_t line, std::span<const WrittenField> fields) {
    take(line, fields);
    bytes += sizeof(HeldRow);
    for (const WrittenField& field : fields) bytes += sizeof field + sizeof(std::string) + field.text.size();
    if (bytes <= kBudget) rows.emplace_back(line, fields);
  });
  if (bytes > kBudget) return;
  kept_key = key;
  kept = std::move(rows);
}

}  // namespace moviola
