#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include "run/execute/executor.hpp"
#include "run/output/manifest.hpp"

namespace moviola {

struct RunOptions {
  PlanOptions loading;
  ExecutionOptions execution;
  bool fresh = false;
};

/// An experiment that holds its output folder.
class Experiment {
 public:
  Experiment(std::shared_ptr<const Plan> plan, const std::filesystem::path& folder,
             const RunOptions& options);

  /// Trains the shard's runs that the store lacks.
  void train(Cluster& cluster, Shard shard = {});
  /// Takes in the runs of shards in place of training. Throws InputError if any is missing.
  void merge(const std::vector<std::filesystem::path>& shards);

  /// Writes the output files.
  Results conclude();
  /// Or, for a shard, just what `merge` needs.
  void conclude_shard();

  [[nodiscard]] bool any_failure() const { return effort_.failed > 0 || save_failed_; }

 private:
  void save_models(const Results& results);
  std::string manifest(const FileList& files);

  std::shared_ptr<const Plan> plan_;
  RunOptions options_;
  OutputFolder folder_;
  std::optional<Store> store_;
  Effort effort_;
  bool save_failed_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace moviola
