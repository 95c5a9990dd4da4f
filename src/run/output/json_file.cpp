#include "run/output/json_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace moviola {

std::string json_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void read_versioned_json(std::string_view text, const std::string& file, const std::string& format,
                         int latest_version, const std::function<void(const Json&)>& read) {
  std::string cause;
  try {
    const Json json = Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      constexpr int kDeepest = 100;  // Copying and restoring recurse.
      if (depth > kDeepest)
        throw InputError(fmt::format("it is nested past the limit of {} levels", kDeepest));
      return true;
    });
    if (!json.is_object() || json.value("format", "") != format) {
      cause = fmt::format("is not a {} file", format);
    } else if (json.at("version") > latest_version) {
      cause = "was written by a later version of Moviola";
    } else {
      return read(json);
    }
  } catch (const std::exception& error) {
    cause = fmt::format("is damaged or cut short: {}", error.what());
  }
  throw InputError(fmt::format("{} {}", file, cause));
}

}  // namespace moviola
