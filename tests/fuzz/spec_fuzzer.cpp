#include <cstdint>

#include "spec/spec.hpp"

// Reads a spec as far as is possible without data: YAML, the grid, and the keys of the first and last cells.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace moviola;
  const std::string text(reinterpret_cast<const char*>(bytes), size);
  try {
    // A base folder that does not exist keeps a relative `extends` among these two texts.
    const Spec spec(
        {.path = "a.yaml",
         .overrides = size % 4 == 0 ? std::vector<std::string>{"model.ridge=1"} : std::vector<std::string>(),
         .texts = {{"a.yaml", text}, {"b.yaml", "{model: linear, dataset: {path: d.csv, target: y}}"}},
         .base = "/nonexistent"});
    for (const std::size_t index : {std::size_t{0}, spec.grid().size() - 1}) {
      const CellSpec cell = spec.cell(index);
      static_cast<void>(cell.read_learner({}).samples());
      static_cast<void>(cell.read_design());
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
