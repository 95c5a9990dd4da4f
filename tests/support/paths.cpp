#include "support/paths.hpp"

#include <cstdlib>
#include <sstream>

namespace moviola::test {

std::filesystem::path source_folder() { return MOVIOLA_SOURCE; }
std::filesystem::path runner_path() { return MOVIOLA_RUNNER; }

std::optional<std::filesystem::path> outside_file(const std::string& name) {
  const char* folders = std::getenv("RUNNER_DATA");
  std::istringstream list(folders != nullptr ? folders : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    const auto path = std::filesystem::absolute(folder) / name;
    if (std::filesystem::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace moviola::test
