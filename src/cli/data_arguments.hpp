#pragma once

#include <string>
#include <vector>

#include "data/read/file_set.hpp"

namespace moviola {

/// The files named on the command line as one table, read as a spec with the same keys would read them.
inline LoadedTable load_data_arguments(const std::vector<std::string>& data, const Node& reading) {
  FileSet files{.reading = read_reading_keys(reading)};
  for (const std::string& path : data) files.paths.push_back({path});
  return load_files(files, {});
}

}  // namespace moviola
