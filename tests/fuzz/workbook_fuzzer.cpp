// Any workbook gives a sound table or an InputError. An input that starts as a zip archive does is read as it
// is. Any other is cut at each NUL into the parts of a workbook, which takes the fuzzer past the archive's
// checksums.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>

#include "data/read/reading.hpp"
#include "fuzz/table_checks.hpp"
#include "support/xlsx.hpp"

namespace {

using namespace moviola;

std::string workbook_from(std::string_view input) {
  if (input.starts_with("PK")) return std::string(input);
  const auto next = [&] {
    std::string piece(input.substr(0, input.find('\0')));
    input.remove_prefix(std::min(input.size(), piece.size() + 1));
    return piece;
  };
  test::ZipParts parts = test::workbook_parts({{{"one", next()}, {"two", next()}}, next(), next()});
  for (const char* name : {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "_rels/.rels"}) {
    if (!input.empty()) parts[name] = next();
  }
  return test::zip_archive(parts);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("workbook", 0));
  std::ofstream(path, std::ios::binary) << workbook_from({reinterpret_cast<const char*>(data), size});
  try {
    test::check_table(read_table(path, {}).table);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
