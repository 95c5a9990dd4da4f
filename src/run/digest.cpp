#include "run/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace moviola {

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest digest_of(const Digest& first, const Digest& second) {
  const std::array both{first, second};
  return digest_of({reinterpret_cast<const char*>(both.data()), sizeof both});
}

}  // namespace moviola
