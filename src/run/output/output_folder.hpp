#pragma once

#include <filesystem>
#include <fstream>

#include <map>
#include <string>
#include <vector>

namespace moviola {

/// A file that appears whole or not at all: it is written under a hidden name, and renamed by `publish`.
class StagedFile {
 public:
  explicit StagedFile(std::filesystem::path path);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  std::ostream& stream() { return stream_; }
  /// These throw OutputError with the path and the cause.
  void write(std::string_view text);
  std::uintmax_t close();
  void publish();
  /// Once closed: whether publishing would replace other content.
  [[nodiscard]] bool changes_a_file() const;

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path hidden_;
  std::ofstream stream_;
};

/// Writes one file atomically.
void write_file(const std::filesystem::path& path, std::string_view text);

/// File names within a folder, and their sizes.
using FileList = std::map<std::string, std::uintmax_t>;

/// An experiment's folder, which one runner holds at a time. No file is replaced until all are written.
class OutputFolder {
 public:
  /// Throws InputError if the folder cannot be written or another runner holds it. `inputs` are never
  /// replaced.
  OutputFolder(std::filesystem::path path, std::vector<std::filesystem::path> inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  StagedFile& stage(const std::string& name);
  /// Closes the staged files.
  FileList staged();
  /// Copies these files into a subfolder.
  void keep_copy(const FileList& files, const std::string& subfolder) const;
  /// Publishes the staged files, and removes those of `previous` that they do not replace. A file in their
  /// way that is not among `previous` is the user's, and is renamed.
  void publish(const FileList& previous);

 private:
  /// Whether the file is still as the runner wrote it, as far as its size tells.
  [[nodiscard]] bool is_ours(const std::string& name, std::uintmax_t size) const;

  std::filesystem::path path_;
  std::vector<std::filesystem::path> inputs_;
  int lock_ = -1;
  std::map<std::string, StagedFile> staged_;
};

}  // namespace moviola
