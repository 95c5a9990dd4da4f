#include "run/output/manifest.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "data/fetch/files.hpp"
#include "data/fetch/pinned_files.hpp"
#include "run/output/json_file.hpp"

namespace moviola {
namespace {

constexpr const char* kManifestFormat = "moviola manifest";
constexpr int kManifestVersion = 2;

Json as_object(const std::vector<std::pair<std::string, std::string>>& pairs) {
  Json object = Json::object();
  for (const auto& [key, value] : pairs) object[key] = value;
  return object;
}

Json files_to_json(const FileList& files) {
  Json json = Json::object();
  for (const auto& [name, file] : files) {
    json[name] = {{"bytes", file.bytes}, {"xxh128", file.checksum}};
    if (!file.made_from.empty()) json[name]["made_from"] = file.made_from;
  }
  return json;
}

FileList files_from_json(const Json& json) {
  FileList files;
  for (const auto& [name, file] : json.items()) {
    files[name] = file.is_number()  // In version 1.
                      ? WrittenFile{file.get<std::uintmax_t>()}
                      : WrittenFile{file.at("bytes"), file.at("xxh128"), file.value("made_from", "")};
  }
  return files;
}

std::string then_and_now(const std::string& fact, const std::string& then, const std::string& now) {
  return fmt::format("{}: {} then, {} now", fact, then, now);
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
                    {"trained_on", effort.machines},
                    {"outside_models", plan.fingerprints},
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
                    {"files", files_to_json(files)},
                    {"sources", sources_to_json(plan.spec.sources())}});
}

Manifest Manifest::read(const std::filesystem::path& path) {
  Manifest manifest;
  read_versioned_json(read_file(path), path, kManifestFormat, kManifestVersion, [&](const Json& json) {
    manifest.sources = sources_from_json(json.at("sources"));
    json.at("build").get_to(manifest.build);
    manifest.spec = nlohmann::json(json.at("spec")).dump();
    for (const Json& file : json.at("data")) {
      manifest.checksums.push_back(file.at("sha256").get<std::string>());
      manifest.data_paths.emplace_back(file.contains("url") ? "" : file.at("path").get<std::string>());
    }
    json.at("runs").at("failed").get_to(manifest.failed_runs);
    manifest.files = files_from_json(json.at("files"));
    if (json.at("version") == 1) return;
    json.at("trained_on").get_to(manifest.machines);
    json.at("outside_models").get_to(manifest.fingerprints);
  });
  return manifest;
}

Manifest Manifest::of_folder(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kManifestFile;
  try {
    if (!std::filesystem::is_regular_file(path)) return {};
    Manifest manifest = read(path);
    for (auto& [name, file] : manifest.files) {
      // Version 1 has only sizes. It was written last, so a file that is newer has been edited.
      if (file.checksum.empty() && std::filesystem::is_regular_file(folder / name) &&
          std::filesystem::last_write_time(folder / name) <= std::filesystem::last_write_time(path)) {
        file.checksum = describe_file(folder / name).checksum;
      }
    }
    manifest.files[kManifestFile] = describe_file(path);
    return manifest;
  } catch (const InputError&) {
    return {};
  }
}

std::map<std::filesystem::path, std::filesystem::path> Manifest::moved_data(
    const std::filesystem::path& folder) const {
  PinnedFinder finder(true, {folder, folder / "..", folder / "../.."});
  std::map<std::filesystem::path, std::filesystem::path> moved;
  for (std::size_t at = 0; at < data_paths.size(); ++at) {
    if (data_paths[at].empty()) continue;
    const auto path = std::filesystem::absolute(sources.base / data_paths[at]).lexically_normal();
    if (std::filesystem::exists(path)) continue;
    if (const auto found = finder.find_local({{path}, {checksums[at]}})) moved[path] = *found;
  }
  return moved;
}

std::string Manifest::other_experiment(const Plan& plan) const {
  if (spec.empty()) return "";
  const bool other_spec = spec != nlohmann::json::parse(json_text(plan.spec.document().json())).dump();
  const bool other_data =
      std::ranges::count(changes(plan), ManifestChange::Of::data, &ManifestChange::of) > 0;
  if (!other_spec && !other_data) return "";
  return other_spec && other_data ? "another spec and other data"
         : other_spec             ? "another spec"
                                  : "other data";
}

std::vector<ManifestChange> Manifest::changes(const Plan& plan) const {
  using Of = ManifestChange::Of;
  std::vector<ManifestChange> found;
  for (const SourceFile& file : plan.files) {
    if (std::ranges::count(checksums, file.sha256) == 0)
      found.push_back({Of::data, "data: " + file.path.string() + " has changed"});
  }
  if (plan.files.size() != checksums.size()) {
    found.push_back(
        {Of::data, fmt::format("data: {} files then, {} now", checksums.size(), plan.files.size())});
  }
  for (const auto& [fact, now] : plan.fingerprints) {
    const std::string then = fingerprints.contains(fact) ? fingerprints.at(fact) : "none";
    if (then != now) found.push_back({Of::program, then_and_now(fact, then, now)});
  }
  for (const auto& [fact, then] : fingerprints) {
    if (!plan.fingerprints.contains(fact)) found.push_back({Of::program, then_and_now(fact, then, "none")});
  }
  for (const auto& [fact, now] : build_facts()) {
    std::set<std::string> values;
    for (const Machine& machine : machines) {
      if (machine.contains(fact)) values.insert(machine.at(fact));
    }
    if (values.empty() && build.contains(fact)) values.insert(build.at(fact));
    for (const std::string& then : values) {
      if (then != now)
        found.push_back({fact == "build" ? Of::program : Of::surroundings, then_and_now(fact, then, now)});
    }
  }
  return found;
}

}  // namespace moviola
