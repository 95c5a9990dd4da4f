#pragma once

#include "data/read/file_set.hpp"

namespace moviola {

inline LoadedTable load_test_file(const TestFile& file, ReadOptions reading, const LoadContext& context) {
  FileSet files{.reading = std::move(reading), .types_may_be_absent = true};
  if (file.sha256) {
    files.pinned.push_back({file.place, *file.sha256});
  } else {
    files.paths.push_back(file.place);
  }
  return load_files(files, context);
}

}  // namespace moviola
