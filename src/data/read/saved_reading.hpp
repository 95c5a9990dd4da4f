#pragma once

#include <vector>

#include "data/read/reading.hpp"

namespace moviola {

/// What a saved model remembers of how its training files were read: the keys that say what values mean, and
/// the dialect that the files shared. Their layout (encoding, sheet, header, ...) is left out, since new rows
/// come in a file of their own.
Json reading_json(const ReadOptions& options, const std::vector<SourceFile>& training_files);

/// The options for a file of new rows. It reads the reading keys from `keys`, which add to what was `saved`
/// or override it. Null stands for nothing saved. Throws InputError if `saved` is damaged.
ReadOptions read_saved_reading(const Json& saved, Parameters& keys);

}  // namespace moviola
