#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/node.hpp"

namespace moviola::test {

/// A value of a spec, as in `models().make(yaml("{type: linear, ridge: 1}"))`.
Node yaml(const std::string& text);

/// The start of a command that runs so many ranks under Open MPI, on this machine alone.
std::string open_mpi_launch(int ranks);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

using CsvRow = std::map<std::string, std::string>;
/// Parses the runner's CSV without the product's reader.
std::vector<CsvRow> parse_csv(const std::string& text);

/// A temporary folder in which the real command line runs.
class Workspace {
 public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const { return folder_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& content) const;
  /// `name` may be an absolute path.
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<CsvRow> csv(const std::string& name) const { return parse_csv(read(name)); }

  /// Runs a bash command here, with `runner` on the PATH, $SOURCE the project, and a download cache of its
  /// own.
  Outcome shell(const std::string& command) const;
  Outcome runner(const std::string& arguments) const { return shell("runner " + arguments); }
  /// The same within 1 GB and 10 seconds of processor time.
  Outcome capped_runner(const std::string& arguments) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace moviola::test
