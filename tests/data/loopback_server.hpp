#pragma once

#include <atomic>
#include <map>
#include <string>
#include <thread>

namespace moviola::test {

/// Answers HTTP requests on a free port of 127.0.0.1. `replies` has what follows "HTTP/1.0 " for each path.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::map<std::string, std::string> replies);
  ~LoopbackServer();
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;

  [[nodiscard]] std::string url(const std::string& path) const;
  [[nodiscard]] int requests() const { return requests_; }

 private:
  void serve();

  std::map<std::string, std::string> replies_;
  int socket_;
  int port_ = 0;
  std::atomic<int> requests_ = 0;
  std::thread thread_;
};

}  // namespace moviola::test
