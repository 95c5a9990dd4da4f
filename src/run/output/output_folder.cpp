#include "run/output/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "core/error.hpp"
#include "data/fetch/files.hpp"

namespace moviola {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse_writing(const fs::path& path) {
  throw OutputError(
      fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
}

void set_aside(const fs::path& path) {
  fs::path kept = path.string() + ".kept";
  for (int number = 2; fs::exists(kept); ++number) kept = fmt::format("{}.kept{}", path.string(), number);
  fs::rename(path, kept);
  spdlog::warn("{} was not as the runner last wrote it, and is kept as {}", path.string(), kept.string());
}

}  // namespace

StagedFile::StagedFile(fs::path path)
    : path_(std::move(path)), hidden_(path_.parent_path() / ("." + path_.filename().string() + ".partial")) {
  std::error_code shown_by_open;
  fs::create_directories(path_.parent_path(), shown_by_open);
  stream_.open(hidden_, std::ios::binary);
  check();
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  fs::remove(hidden_, ignored);
}

void StagedFile::check() const {
  if (!stream_.good()) refuse_writing(path_);
}

void StagedFile::write(std::string_view text) {
  stream_ << text;
  check();
}

std::uintmax_t StagedFile::close() {
  if (stream_.is_open()) stream_.close();
  check();
  return fs::file_size(hidden_);
}

bool StagedFile::changes_a_file() const {
  return fs::is_regular_file(path_) && read_file(path_) != read_file(hidden_);
}

void StagedFile::publish() {
  close();
  std::error_code error;
  fs::rename(hidden_, path_, error);
  if (error) throw OutputError(fmt::format("cannot write {}: {}", path_.string(), error.message()));
}

void write_file(const fs::path& path, std::string_view text) {
  if (fs::exists(path) && !fs::is_regular_file(fs::symlink_status(path))) {
    // Renaming onto /dev/stdout or a link would replace it, not write to it.
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) refuse_writing(path);
    return;
  }
  StagedFile file(path);
  file.write(text);
  file.publish();
}

OutputFolder::OutputFolder(fs::path path, std::vector<fs::path> inputs)
    : path_(std::move(path)), inputs_(std::move(inputs)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error) {
    lock_ = open((path_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ < 0 || access(path_.c_str(), W_OK) != 0 || flock(lock_, LOCK_EX | LOCK_NB) != 0) {
      error.assign(errno, std::generic_category());
    }
  }
  if (!error) return;
  if (lock_ >= 0) ::close(lock_);
  throw InputError(
      error == std::errc::operation_would_block
          ? fmt::format("another runner is using {}; wait for it, or give another --out", path_.string())
          : fmt::format("cannot write to {}: {}; give another --out", path_.string(), error.message()));
}

OutputFolder::~OutputFolder() {
  staged_.clear();
  ::close(lock_);
}

StagedFile& OutputFolder::stage(const std::string& name) {
  const fs::path file = path_ / name;
  std::error_code absent;
  if (fs::exists(file) && std::ranges::any_of(inputs_, [&](const fs::path& input) {
        return fs::equivalent(input, file, absent);
      })) {
    throw OutputError(
        fmt::format("writing {} would replace the experiment's own data; give another --out", file.string()));
  }
  return staged_.try_emplace(name, file).first->second;
}

FileList OutputFolder::staged() {
  FileList files;
  for (auto& [name, file] : staged_) files[name] = file.close();
  return files;
}

bool OutputFolder::is_ours(const std::string& name, std::uintmax_t size) const {
  const fs::path relative(name);
  std::error_code absent;
  return relative.is_relative() && name.find("..") == std::string::npos &&
         fs::file_size(path_ / name, absent) == size;
}

void OutputFolder::keep_copy(const FileList& files, const std::string& subfolder) const {
  for (const auto& [name, size] : files) {
    if (!is_ours(name, size)) continue;
    fs::create_directories((path_ / subfolder / name).parent_path());
    fs::copy_file(path_ / name, path_ / subfolder / name, fs::copy_options::overwrite_existing);
  }
}

void OutputFolder::publish(const FileList& previous) {
  const FileList current = staged();
  for (auto& [name, file] : staged_) {
    const bool ours = previous.contains(name) && is_ours(name, previous.at(name));
    if (!ours && file.changes_a_file()) set_aside(path_ / name);
    file.publish();
  }
  for (const auto& [name, size] : previous) {
    if (!current.contains(name) && is_ours(name, size)) fs::remove(path_ / name);
  }
  staged_.clear();
}

}  // namespace moviola
