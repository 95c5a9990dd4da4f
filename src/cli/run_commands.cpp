#include "cli/run_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "core/limits.hpp"
#include "report/report.hpp"
#include "run/checks/agreement.hpp"

namespace moviola {
namespace {

Shard parse_shard(const std::string& text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const double index = parse_number(text.substr(0, slash)).value_or(0);
  const double count = parse_number(text.substr(std::min(slash + 1, text.size()))).value_or(0);
  if (index < 1 || index > count || count > kMaxRuns || index != std::floor(index) ||
      count != std::floor(count)) {
    throw InputError(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", text));
  }
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

void print_grid(const Plan& plan) {
  constexpr std::size_t kMostListed = 200;
  const Results& outline = plan.outline;
  fmt::print("{}: {} cells, {} runs\n", outline.name, outline.cells.size(), plan.run_count);
  for (std::size_t cell = 0; cell < std::min(outline.cells.size(), kMostListed); ++cell) {
    const DesignSummary& design = outline.design(cell);
    fmt::print("  {}: {} x {}\n", outline.cell_name(cell), design.repeats, design.split);
  }
  if (outline.cells.size() > kMostListed) fmt::print("  and {} more\n", outline.cells.size() - kMostListed);
  for (const std::string& note : outline.notes) fmt::print("{}\n", note);
}

/// Prints experiments as they conclude, and keeps what --junit and the exit status need.
class Conclusions {
 public:
  explicit Conclusions(std::string junit) : junit_(std::move(junit)) {}

  void add(Experiment& experiment) {
    Results results = experiment.conclude();
    fmt::print("{}{}", std::exchange(separator_, "\n"), terminal_summary(results));
    std::fflush(stdout);
    failed_ |= experiment.any_failure() || !std::ranges::all_of(results.checks, &Check::passed);
    if (!junit_.empty()) kept_.push_back(std::move(results));
  }

  [[nodiscard]] int finish() const {
    if (!junit_.empty()) write_file(junit_, junit_xml(kept_));
    return failed_ ? 1 : 0;
  }

 private:
  std::string junit_;
  std::vector<Results> kept_;
  const char* separator_ = "";
  bool failed_ = false;
};

std::filesystem::path default_folder(const Plan& plan) {
  return std::filesystem::path("results") / plan.outline.name;
}

/// Every spec is checked before the first one trains.
std::vector<std::shared_ptr<const Plan>> plan_all(const RunArguments& arguments) {
  std::vector<std::shared_ptr<const Plan>> plans;
  for (const std::string& path : arguments.inputs) {
    auto plan = std::make_shared<const Plan>(Spec({path, arguments.overrides}), arguments.options.loading);
    for (const auto& earlier : plans) {
      if (earlier->outline.name != plan->outline.name) continue;
      throw InputError(fmt::format("{} and {} are both named '{}', and would write to one folder",
                                   earlier->spec.sources().path, path, plan->outline.name));
    }
    plans.push_back(std::move(plan));
  }
  return plans;
}

}  // namespace

int run_command(const RunArguments& arguments, Cluster& cluster) {
  const bool sharded = !arguments.shard.empty();
  const Shard shard = sharded ? parse_shard(arguments.shard) : Shard();
  auto plans = plan_all(arguments);
  Conclusions conclusions(arguments.dry_run ? "" : arguments.junit);
  bool shard_failed = false;
  for (auto& plan : plans) {
    if (arguments.dry_run) {
      print_grid(*plan);
      continue;
    }
    std::filesystem::path folder = arguments.out;
    if (plans.size() > 1) folder /= plan->outline.name;
    if (arguments.out.empty()) folder = default_folder(*plan);
    if (arguments.out.empty() && sharded) folder /= fmt::format("shard-{}-of-{}", shard.index, shard.count);
    Experiment experiment(std::move(plan), folder, arguments.options);
    experiment.train(cluster, shard);
    if (sharded) {
      experiment.conclude_shard();
      shard_failed |= experiment.any_failure();
    } else {
      conclusions.add(experiment);
    }
  }
  return shard_failed ? 1 : conclusions.finish();
}

int merge_command(const RunArguments& arguments) {
  const std::vector<std::filesystem::path> shards(arguments.inputs.begin(), arguments.inputs.end());
  const auto plan = std::make_shared<const Plan>(Spec(Manifest::read(shards.front() / kShardFile).sources),
                                                 arguments.options.loading);
  Experiment experiment(
      plan, arguments.out.empty() ? default_folder(*plan) : std::filesystem::path(arguments.out), {});
  experiment.merge(shards);
  Conclusions conclusions(arguments.junit);
  conclusions.add(experiment);
  return conclusions.finish();
}

int rerun_command(const RunArguments& arguments, Cluster& cluster) {
  const std::filesystem::path original = arguments.inputs.front();
  const Manifest manifest = Manifest::read(original / kManifestFile);
  const auto plan = std::make_shared<const Plan>(Spec(manifest.sources), arguments.options.loading);
  const std::filesystem::path folder =
      arguments.out.empty() ? original / "rerun" : std::filesystem::path(arguments.out);
  if (std::filesystem::exists(folder) && std::filesystem::equivalent(folder, original)) {
    throw InputError("--out must be another folder than the one that is compared with");
  }
  RunOptions options = arguments.options;
  options.fresh = true;
  Experiment experiment(plan, folder, options);
  experiment.train(cluster);
  experiment.conclude();

  const Agreement agreement = compare_results(original, folder);
  fmt::print("{}\n", agreement.description);
  const std::vector<std::string> changes = manifest.changes(*plan);
  if (changes.empty()) fmt::print("The data, the build and the CPU are the same.\n");
  for (const std::string& change : changes) fmt::print("Changed {}\n", change);
  return agreement.agrees ? 0 : 1;
}

}  // namespace moviola
