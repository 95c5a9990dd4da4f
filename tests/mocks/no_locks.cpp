// Preloaded, this makes every file system answer as Lustre does when it is mounted with noflock. With
// ONLY_FLOCK_WORKS set, just the locks of fcntl fail.
#include <linux/fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>

namespace {

int not_implemented() {
  errno = ENOSYS;
  return -1;
}

}  // namespace

extern "C" int flock(int descriptor, int operation) {
  if (std::getenv("ONLY_FLOCK_WORKS") == nullptr) return not_implemented();
  return static_cast<int>(syscall(SYS_flock, descriptor, operation));
}

extern "C" int fcntl(int descriptor, int command, ...) {
  if (command == F_GETLK || command == F_SETLK || command == F_SETLKW) return not_implemented();
  va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return static_cast<int>(syscall(SYS_fcntl, descriptor, command, argument));
}

extern "C" [[gnu::alias("fcntl")]] int fcntl64(int descriptor, int command, ...);
