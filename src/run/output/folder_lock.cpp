#include "run/output/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "run/execute/copies.hpp"

namespace moviola {
namespace {

/// It also tries the other kind of lock, which SQLite takes, and whose lack SQLite calls a fault of the disk.
bool take_lock(int descriptor) {
  struct flock question {};
  question.l_type = F_WRLCK;
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fcntl(descriptor, F_GETLK, &question) == 0;
}

std::string why_not_locked(const std::filesystem::path& folder, int error) {
  if (error != EWOULDBLOCK) {
    return fmt::format(
        "the file system of {} gives no file locks ({}), which keep two runners from damaging one folder; "
        "give "
        "an --out on another, or set RUNNER_FILE_LOCKS=off and start one runner at a time",
        folder.string(), std::generic_category().message(error));
  }
  if (const auto copy = launched_copy()) {
    return fmt::format(
        "another runner is using {}. A launcher started {} copies of this command, and they share work only "
        "when "
        "they run a spec without --shard; start one copy",
        folder.string(), copy->count);
  }
  return fmt::format("another runner is using {}; wait for it, or give another --out", folder.string());
}

}  // namespace

bool uses_file_locks() {
  const char* value = std::getenv("RUNNER_FILE_LOCKS");
  return value == nullptr || std::string_view(value) != "off";
}

int lock_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  const int descriptor = error || access(folder.c_str(), W_OK) != 0
                             ? -1
                             : open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    if (!error) error.assign(errno, std::generic_category());
    throw InputError(
        fmt::format("cannot write to {}: {}; give another --out", folder.string(), error.message()));
  }
  if (!uses_file_locks() || take_lock(descriptor)) return descriptor;
  const int cause = errno;
  close(descriptor);
  throw InputError(why_not_locked(folder, cause));
}

}  // namespace moviola
