#include "run/output/manifest.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "data/fetch/files.hpp"
#include "run/output/json_file.hpp"
#include "run/store/build_info.hpp"

namespace moviola {
namespace {

constexpr const char* kManifestFormat = "moviola manifest";
constexpr int kManifestVersion = 1;

Json as_object(const std::vector<std::pair<std::string, std::string>>& pairs) {
  Json object = Json::object();
  for (const auto& [key, value] : pairs) object[key] = value;
  return object;
}

}  // namespace

Json sources_to_json(const SpecSources& sources) {
  return {{"directory", (std::filesystem::current_path() / sources.base).string()},
          {"path", sources.path},
          {"set", sources.overrides},
          {"texts", sources.texts}};
}

SpecSources sources_from_json(const Json& json) {
  SpecSources sources;
  json.at("path").get_to(sources.path);
  json.at("set").get_to(sources.overrides);
  json.at("texts").get_to(sources.texts);
  // On another machine the project is elsewhere, and the command is run from its root.
  const std::filesystem::path directory = json.at("directory").get<std::string>();
  std::error_code absent;
  if (std::filesystem::is_directory(directory, absent)) sources.base = directory;
  return sources;
}

std::string manifest_text(const Plan& plan, const Effort& effort, const FileList& files) {
  Json data = Json::array();
  for (const SourceFile& file : plan.files) {
    data.push_back(
        {{"path", file.path.string()}, {"sha256", file.sha256}, {"read_with", as_object(file.settings)}});
    if (!file.url.empty()) data.back()["url"] = file.url;
  }
  return json_text({{"format", kManifestFormat},
                    {"version", kManifestVersion},
                    {"name", plan.outline.name},
                    {"synthetic", plan.outline.synthetic},
                    {"spec", plan.spec.document().json()},
                    {"data", data},
                    {"notes", plan.outline.notes},
                    {"build", as_object(build_facts())},
                    {"runs",
                     {{"total", plan.run_count},
                      {"trained", effort.trained},
                      {"reused", effort.reused},
                      {"failed", effort.failed}}},
                    {"timing",
                     {{"finished", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                      {"seconds", effort.seconds},
                      {"threads", effort.threads},
                      {"ranks", effort.ranks}}},
                    {"files", files},
                    {"sources", sources_to_json(plan.spec.sources())}});
}

Manifest Manifest::read(const std::filesystem::path& path) {
  Manifest manifest;
  read_versioned_json(read_file(path), path, kManifestFormat, kManifestVersion, [&](const Json& json) {
    manifest.sources = sources_from_json(json.at("sources"));
    json.at("build").get_to(manifest.build);
    for (const Json& file : json.at("data"))
      manifest.checksums.push_back(file.at("sha256").get<std::string>());
    json.at("runs").at("failed").get_to(manifest.failed_runs);
    json.at("files").get_to(manifest.files);
  });
  return manifest;
}

std::vector<std::string> Manifest::changes(const Plan& plan) const {
  std::vector<std::string> found;
  for (const SourceFile& file : plan.files) {
    if (std::ranges::count(checksums, file.sha256) == 0)
      found.push_back("data: " + file.path.string() + " has changed");
  }
  if (plan.files.size() != checksums.size()) {
    found.push_back(fmt::format("data: {} files then, {} now", checksums.size(), plan.files.size()));
  }
  for (const auto& [fact, now] : build_facts()) {
    const auto then = build.find(fact);
    if (then != build.end() && then->second != now)
      found.push_back(fmt::format("{}: {} then, {} now", fact, then->second, now));
  }
  return found;
}

}  // namespace moviola
