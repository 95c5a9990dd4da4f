#include "support/workspace.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "spec/yaml.hpp"
#include "support/paths.hpp"

namespace moviola::test {

Node yaml(const std::string& text) { return parse_yaml({"test.yaml", "", text}); }

std::vector<CsvRow> parse_csv(const std::string& text) {
  std::vector<std::vector<std::string>> lines{{""}};
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      if (!quoted && at > 0 && text[at - 1] == '"') lines.back().back() += '"';
      quoted = !quoted;
    } else if (!quoted && text[at] == ',') {
      lines.back().emplace_back();
    } else if (!quoted && text[at] == '\n') {
      lines.push_back({""});
    } else {
      lines.back().back() += text[at];
    }
  }
  std::vector<CsvRow> rows;
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    CsvRow& row = rows.emplace_back();
    for (std::size_t column = 0; column < lines[0].size(); ++column)
      row[lines[0][column]] = lines[line].at(column);
  }
  return rows;
}

Workspace::Workspace() {
  std::string name = std::filesystem::temp_directory_path() / "moviola-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Workspace::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Workspace::read(const std::string& name) const {
  std::ifstream file(path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path(name).string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Outcome Workspace::shell(const std::string& command) const {
  write(".command", fmt::format("export PATH='{}':$PATH SOURCE='{}' XDG_CACHE_HOME=$PWD/.cache\n{}\n",
                                runner_path().parent_path().string(), source_folder().string(), command));
  const int status =
      std::system(fmt::format("cd '{}' && bash .command >.out 2>.err </dev/null", folder_.string()).c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

Outcome Workspace::capped_runner(const std::string& arguments) const {
#ifdef __SANITIZE_ADDRESS__  // The sanitizer reserves terabytes of addresses, and has a cap of its own.
  return shell("ulimit -t 60; ASAN_OPTIONS=hard_rss_limit_mb=2000 runner " + arguments);
#else
  return shell("ulimit -t 10 -v 1000000; OPENBLAS_NUM_THREADS=1 runner " + arguments);
#endif
}

std::string open_mpi_launch(int ranks) {
  // Open MPI 5 does not start when it is kept to the loopback interface.
  return "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe --mca btl self,vader "
         "$(mpirun --version | grep -q 'MPI) 4' && echo --mca oob_tcp_if_include lo) -n " +
         std::to_string(ranks) + " ";
}

}  // namespace moviola::test
