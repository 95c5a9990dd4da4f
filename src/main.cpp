#include <malloc.h>

#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  // Each run frees about what the next one needs. By default the C library hands that back to the system and
  // asks for it again page by page, which takes a sixth of a short sweep's time.
  constexpr int kKeptBytes = 32 << 20;
  mallopt(M_TOP_PAD, kKeptBytes / 4);
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  return moviola::run_command_line(argc, argv);
}
