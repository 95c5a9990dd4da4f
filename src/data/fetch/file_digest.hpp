#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace moviola {

/// SHA-256 of bytes that come a block at a time.
class StreamDigest {
 public:
  StreamDigest();
  void add(std::string_view bytes);
  /// In lower-case hexadecimal. Nothing can be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

std::string file_sha256(const std::filesystem::path& path);

}  // namespace moviola
