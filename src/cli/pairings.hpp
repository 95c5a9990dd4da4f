#pragma once

namespace CLI {
class App;
}

namespace moviola {

/// Adds `pairings`, whose callback writes the table to standard output.
void add_pairings_command(CLI::App& app);

}  // namespace moviola
