#include "data/fetch/file_digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "data/fetch/files.hpp"

namespace moviola {

StreamDigest::StreamDigest() : state_(EVP_MD_CTX_new(), &EVP_MD_CTX_free) {
  if (!state_ || EVP_DigestInit(state_.get(), EVP_sha256()) != 1) throw std::bad_alloc();
}

void StreamDigest::add(std::string_view bytes) { EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()); }

std::string StreamDigest::finish() {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_DigestFinal(state_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string file_sha256(const std::filesystem::path& path) {
  StreamDigest digest;
  read_blocks(path, [&](std::string_view block) { digest.add(block); });
  return digest.finish();
}

}  // namespace moviola
