#pragma once

#include <string>

namespace moviola {

/// Lists the shipped studies or, given a name, copies that one's configs and tables into the current folder.
/// It replaces no file.
void studies_command(const std::string& name);

}  // namespace moviola
