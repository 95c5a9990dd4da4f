#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <streambuf>
#include <string_view>

namespace moviola {

/// A 128-bit hash (XXH3). That of a cell covers all that its runs' results depend on.
using Digest = std::array<std::uint64_t, 2>;

/// Passes bytes on to another buffer, and takes their digest on the way.
class DigestingBuffer : public std::streambuf {
 public:
  explicit DigestingBuffer(std::streambuf& next);
  ~DigestingBuffer() override;
  [[nodiscard]] Digest digest() const;

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;

  struct State;
  std::streambuf& next_;
  std::unique_ptr<State> state_;
};

Digest digest_of(std::string_view bytes);
Digest digest_of(const Digest& first, const Digest& second);

}  // namespace moviola
