#include "cli/command_line.hpp"

// As it loads, Debian's libhwy spends 3 ms calibrating a timer for benchmarking, which is a third of the
// runner's start-up and is never used here. The dynamic linker gives it this function in place of its own.
namespace hwy::platform {
unsigned long TimerResolution() { return 1; }
}  // namespace hwy::platform

int main(int argc, char** argv) { return moviola::run_command_line(argc, argv); }
