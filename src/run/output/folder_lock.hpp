#pragma once

#include <filesystem>

namespace moviola {

/// False if RUNNER_FILE_LOCKS is "off": the user then sees to it that one runner uses a folder at a time.
bool uses_file_locks();

/// Makes the folder, and returns a descriptor that holds it until it is closed or the process ends. Throws
/// InputError if the folder cannot be written or locked.
int lock_folder(const std::filesystem::path& folder);

}  // namespace moviola
