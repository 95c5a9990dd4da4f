#include "run/store/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace moviola {

struct DigestingBuffer::State {
  XXH3_state_t hash;
};

DigestingBuffer::DigestingBuffer(std::streambuf& next) : next_(next), state_(std::make_unique<State>()) {
  XXH3_128bits_reset(&state_->hash);
}

DigestingBuffer::~DigestingBuffer() = default;

std::streamsize DigestingBuffer::xsputn(const char* bytes, std::streamsize count) {
  XXH3_128bits_update(&state_->hash, bytes, count);
  return next_.sputn(bytes, count);
}

Digest DigestingBuffer::digest() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(&state_->hash);
  return {hash.high64, hash.low64};
}

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest digest_of(const Digest& first, const Digest& second) {
  const std::array both{first, second};
  return digest_of({reinterpret_cast<const char*>(both.data()), sizeof both});
}

}  // namespace moviola
