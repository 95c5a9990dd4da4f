#pragma once

#include <vector>

#include "data/read/reading.hpp"

namespace moviola {

struct PinnedFile {
  Name url;
  Name sha256;
};

/// The files of a data set, and how to read them.
struct FileSet {
  std::vector<Name> paths;  ///< Each may be a glob.
  std::vector<PinnedFile> pinned;
  ReadOptions reading;
  bool types_may_be_absent = false;  ///< `types` and `spellings` may name columns that no file has.
};

/// Declares and reads `path`, `url` with `sha256`, `files`, and the reading keys. It opens no file.
FileSet read_file_keys(Parameters& parameters, DateOrder date_order = DateOrder::inferred);

/// All the files as one table, matched by column name: first the paths, then the pinned files.
LoadedTable load_files(const FileSet& files, const LoadContext& context);

}  // namespace moviola
