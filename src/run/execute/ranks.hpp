#pragma once

#include <memory>
#include <optional>
#include <string>

namespace moviola {

/// The processes that an MPI launcher started, and messages of bytes between them.
class Ranks {
 public:
  struct Message {
    int from = 0;
    std::string bytes;
  };

  /// Null unless MPI is built in and a launcher started this process: MPI_Init alone takes half a second.
  static std::unique_ptr<Ranks> join();
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  virtual void send(int to, const std::string& bytes) = 0;
  /// A message that has arrived, from any rank.
  virtual std::optional<Message> poll() = 0;
  /// Ends every rank at once, with this exit status.
  virtual void abort(int status) = 0;
};

}  // namespace moviola
