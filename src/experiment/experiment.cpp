#include "experiment/experiment.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "report/report.hpp"
#include "run/checks/checks.hpp"
#include "run/output/saved_model.hpp"
#include "run/output/supplement.hpp"
#include "run/output/tabulate.hpp"
#include "run/store/build_info.hpp"

namespace moviola {
namespace {

std::vector<std::filesystem::path> input_paths(const Plan& plan) {
  std::vector<std::filesystem::path> paths;
  paths.reserve(plan.files.size());
  for (const SourceFile& file : plan.files) paths.push_back(file.path);
  return paths;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_./=-,:+", c) != nullptr;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

void add_provenance(const Plan& plan, Results& results) {
  results.provenance = build_facts();
  for (const SourceFile& file : plan.files) {
    results.provenance.emplace_back(file.path.filename().string(), "sha256 " + file.sha256);
  }
  results.command = "runner " + shell_word(plan.spec.sources().path);
  for (const std::string& override : plan.spec.sources().overrides)
    results.command += " --set " + shell_word(override);
}

/// Nothing, unless the folder has a manifest that can be read: only that tells which files are the runner's.
Manifest previous_manifest(const std::filesystem::path& folder) {
  try {
    Manifest manifest = Manifest::read(folder / kManifestFile);
    manifest.files[kManifestFile] = std::filesystem::file_size(folder / kManifestFile);
    return manifest;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Experiment::Experiment(std::shared_ptr<const Plan> plan, const std::filesystem::path& folder,
                       const RunOptions& options)
    : plan_(std::move(plan)), options_(options), folder_(folder, input_paths(*plan_)) {
  const std::filesystem::path path = folder / kStoreFile;
  try {
    store_.emplace(path);
    if (!options.fresh || store_->empty()) return;
    store_->transaction([&] {
      for (const PlannedCell& cell : plan_->cells) store_->erase(cell.key);
    });
  } catch (const DamagedStore&) {
    if (!options.fresh) throw;
    store_.reset();
    std::filesystem::rename(path, path.string() + ".damaged");
    spdlog::warn("{0} is damaged, and is kept as {0}.damaged", path.string());
    store_.emplace(path);
  }
}

void Experiment::train(Cluster& cluster, Shard shard) {
  const auto schedule = std::make_shared<Schedule>(*plan_, *store_, shard, true);
  effort_ = {.trained = schedule->size(),
             .reused = schedule->already_stored(),
             .threads = options_.execution.threads};
  spdlog::info("{}: {} runs to train{}", plan_->outline.name, effort_.trained,
               effort_.reused > 0 ? fmt::format(", {} already stored", effort_.reused) : "");
  cluster.begin(*plan_, options_.loading);
  effort_.ranks = 1 + cluster.busy_ranks();
  effort_.failed = execute(plan_, schedule, *store_, cluster, options_.execution);
}

void Experiment::merge(const std::vector<std::filesystem::path>& shards) {
  for (const auto& shard : shards) {
    const auto changes = Manifest::read(shard / kShardFile).changes(*plan_);
    for (const std::string& change : changes) {
      if (change.starts_with("data:") || change.starts_with("build:")) {
        throw InputError(fmt::format("{} cannot be merged here; {}", shard.string(), change));
      }
      spdlog::warn("{} ran elsewhere; {}", shard.string(), change);
    }
    if (std::filesystem::equivalent(shard, folder_.path())) continue;
    const OutputFolder held(shard, {});
    Store other(shard / kStoreFile);
    store_->absorb(other);
  }
  const Schedule missing(*plan_, *store_, {}, false);
  if (missing.size() > 0) {
    throw InputError(
        fmt::format("{} of {} runs are in none of these folders: a shard is missing, unfinished or of "
                    "another spec",
                    missing.size(), plan_->run_count));
  }
  effort_.reused = plan_->run_count;
}

void Experiment::save_models(const Results& results) {
  const auto save = [&](std::size_t cell, const std::string& name) {
    try {
      if (cell == results.cells.size()) throw FitError("no cell has a result");
      const std::string text = model_file_text(*plan_, cell);
      StagedFile& file = folder_.stage(name);
      file.write(text);
      file.close();
    } catch (const FitError& error) {
      spdlog::error("{} was not saved: {}", name, error.what());
      save_failed_ = true;
    }
  };
  const ExperimentOptions& options = plan_->spec.options();
  if (options.save_best)
    save(results.best_cell(find_measure(*options.save_best, results, true)), "models/best.json");
  for (std::size_t cell = 0; options.save_all && cell < results.cells.size(); ++cell) {
    save(cell, fmt::format("models/cell-{}.json", cell + 1));
  }
}

std::string Experiment::manifest(const FileList& files) {
  effort_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  return manifest_text(*plan_, effort_, files);
}

Results Experiment::conclude() {
  Results results = tabulate(*plan_, *store_, folder_);
  supplement(*plan_, results);
  add_provenance(*plan_, results);
  effort_.failed = 0;
  for (const CellResult& cell : results.cells) effort_.failed += cell.failed_runs;
  folder_.stage("summary.md").write(markdown_summary(results));
  folder_.stage("summary.tex").write(latex_summary(results));
  folder_.stage("report.html").write(html_report({&results, 1}, std::nullopt));
  StagedFile& stored = folder_.stage(kResultsFile);
  write_results(stored.stream(), results);
  stored.close();
  save_models(results);

  const Manifest previous = previous_manifest(folder_.path());
  if (any_failure() && !previous.files.empty() && previous.failed_runs == 0) {
    folder_.keep_copy(previous.files, "last-good");
    spdlog::warn("the last results without a failure are kept in {}",
                 (folder_.path() / "last-good").string());
  }
  const std::string text = manifest(folder_.staged());
  folder_.stage(kManifestFile).write(text);
  folder_.publish(previous.files);
  spdlog::info("{}: results and report.html are in {}", results.name, folder_.path().string());
  return results;
}

void Experiment::conclude_shard() {
  write_file(folder_.path() / kShardFile, manifest({}));
  spdlog::info("{}: this shard is in {}; join the shards with runner merge", plan_->outline.name,
               folder_.path().string());
}

}  // namespace moviola
