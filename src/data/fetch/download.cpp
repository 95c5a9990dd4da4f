#include "data/fetch/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>

#include "core/error.hpp"

namespace moviola {
namespace {

struct DownloadSink {
  std::ofstream file;
  std::size_t room = 0;
  bool overflowed = false;
};

std::size_t write_download(char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  auto& sink = *static_cast<DownloadSink*>(target);
  sink.overflowed = size > sink.room;
  if (sink.overflowed) return 0;
  sink.room -= size;
  return sink.file.write(bytes, static_cast<std::streamsize>(size)) ? size : 0;
}

}  // namespace

void download(const std::string& url, const std::filesystem::path& to, std::size_t most_bytes) {
  if (url.find(' ') != std::string::npos) throw InputError("the address has a space; write it as %20");
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), &curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) {
    if (curl_easy_setopt(handle.get(), option, value) != CURLE_OK) {
      throw InputError(fmt::format("libcurl refuses option {}", static_cast<int>(option)));
    }
  };
  DownloadSink sink{std::ofstream(to, std::ios::binary), most_bytes};
  if (!sink.file) throw InputError(fmt::format("{} cannot be written", to.string()));
  std::array<char, CURL_ERROR_SIZE> cause{};
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_USERAGENT, "moviola");
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
  set(CURLOPT_PROTOCOLS_STR, "http,https");
#else
  set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
  // The library, unlike the curl program, looks only where the system that built it keeps its certificates.
  if (const char* bundle = std::getenv("SSL_CERT_FILE")) set(CURLOPT_CAINFO, bundle);
  set(CURLOPT_CONNECTTIMEOUT, 30L);
  set(CURLOPT_LOW_SPEED_LIMIT, 1000L);  // Bytes a second,
  set(CURLOPT_LOW_SPEED_TIME, 60L);     // for this many seconds.
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(most_bytes));
  set(CURLOPT_WRITEFUNCTION, &write_download);
  set(CURLOPT_WRITEDATA, &sink);
  const CURLcode result = curl_easy_perform(handle.get());
  if (sink.overflowed || result == CURLE_FILESIZE_EXCEEDED) {
    throw InputError(fmt::format("it is past the limit of {} MiB on a download", most_bytes / kMiB));
  }
  if (!sink.file.flush()) throw InputError(fmt::format("{} cannot be written", to.string()));
  if (result == CURLE_SSL_CACERT_BADFILE)
    throw InputError(
        fmt::format("{}; set SSL_CERT_FILE to this system's file of certificates", cause.data()));
  if (result != CURLE_OK) throw InputError(cause.front() != '\0' ? cause.data() : curl_easy_strerror(result));
}

}  // namespace moviola
