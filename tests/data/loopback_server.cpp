#include "data/loopback_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>

namespace moviola::test {

LoopbackServer::LoopbackServer(std::map<std::string, std::string> replies)
    : replies_(std::move(replies)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, general, size) != 0 || listen(socket_, 4) != 0 ||
      getsockname(socket_, general, &size) != 0) {
    throw std::runtime_error("cannot listen on 127.0.0.1");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] { serve(); });
}

LoopbackServer::~LoopbackServer() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::string LoopbackServer::url(const std::string& path) const {
  return "http://127.0.0.1:" + std::to_string(port_) + path;
}

void LoopbackServer::serve() {
  for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
    ++requests_;
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n") && read(client, &letter, 1) == 1;) request += letter;
    const std::size_t start = request.find(' ') + 1;
    const auto found = replies_.find(request.substr(start, request.find(' ', start) - start));
    const std::string reply =
        "HTTP/1.0 " + (found != replies_.end() ? found->second : "404 Not Found\r\n\r\n");
    send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
  }
}

}  // namespace moviola::test
