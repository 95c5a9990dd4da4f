#pragma once

namespace moviola {

/// All of `runner`. Returns the exit status: 0 all well; 1 a check or a run failed, or results could not be
/// written; 2 the command line, spec or data is wrong.
int run_command_line(int argc, const char* const* argv);

}  // namespace moviola
