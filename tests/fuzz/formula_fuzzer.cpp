// Any formula gives a sound column or an InputError, and leaves the columns that it reads alone.
#include <cstdint>

#include "data/shape/formulas.hpp"
#include "fuzz/table_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace moviola;
  const Table table({{"x", ColumnKind::number, {2, 0, -1e300}},
                     {"a b", ColumnKind::number, {0.5, kMissing, 3}},
                     {"t", ColumnKind::text, {0, 0, 0}, {"word"}}},
                    {{"f"}, {{0, 2}, {0, 3}, {0, 4}}});
  try {
    const Table derived = derive_columns(table, {{{"y"}, {std::string(data, data + size)}}}, true);
    test::check_table(derived);
    if (derived.use({"x"}).values != table.use({"x"}).values) std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
