#include "run/store/build_info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gnu/libc-version.h>
#include <link.h>

#include <armadillo>
#include <fstream>
#include <span>

#include "core/error.hpp"
#include "numeric/blas.hpp"
#include "numeric/instruction_set.hpp"

namespace moviola {
namespace {

std::string build_id_in(std::span<const unsigned char> notes, std::size_t alignment) {
  const auto aligned = [&](std::size_t size) { return (size + alignment - 1) / alignment * alignment; };
  while (notes.size() >= sizeof(ElfW(Nhdr))) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes.data());
    const std::size_t start = aligned(sizeof note + note.n_namesz);
    if (note.n_type == NT_GNU_BUILD_ID)
      return fmt::format("{:02x}", fmt::join(notes.subspan(start, note.n_descsz), ""));
    notes = notes.subspan(std::min(notes.size(), aligned(start + note.n_descsz)));
  }
  return "";
}

int read_program_build_id(dl_phdr_info* program, std::size_t /*size*/, void* result) {
  auto& id = *static_cast<std::string*>(result);
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE || !id.empty()) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const auto* notes = reinterpret_cast<const unsigned char*>(program->dlpi_addr + segment.p_vaddr);
    id = build_id_in({notes, segment.p_memsz}, segment.p_align);
  }
  return 1;  // The program comes before its libraries.
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

}  // namespace

const std::string& build_id() {
  static const std::string id = [] {
    std::string found;
    dl_iterate_phdr(read_program_build_id, &found);
    if (found.empty())
      throw InputError("stored runs are keyed by the program's build; link it with -Wl,--build-id");
    return found;
  }();
  return id;
}

Machine this_machine() {
  static const std::string cpu = cpu_name();
  return {{"blas", blas_description()},
          {"simd", instruction_set_description()},
          {"libc", gnu_get_libc_version()},
          {"cpu", cpu}};
}

std::vector<std::pair<std::string, std::string>> build_facts() {
  std::vector<std::pair<std::string, std::string>> facts{{"version", kVersion},
                                                         {"commit", kCommit},
                                                         {"build", build_id()},
                                                         {"compiler", __VERSION__},
                                                         {"armadillo", arma::arma_version::as_string()}};
  const Machine machine = this_machine();
  facts.insert(facts.end(), machine.begin(), machine.end());
  return facts;
}

}  // namespace moviola
