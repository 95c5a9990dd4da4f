#pragma once

#include <memory>

#include "run/execute/ranks.hpp"
#include "run/execute/worker.hpp"
#include "run/store/build_info.hpp"

namespace moviola {

/// How ranks share an experiment. Rank 0 schedules, writes, and trains too; the others only train. Without a
/// launcher there are no others.
class Cluster {
 public:
  Cluster() = default;
  /// `arguments` are those that this rank was started with, which must be the leader's.
  Cluster(std::unique_ptr<Ranks> ranks, std::string arguments)
      : ranks_(std::move(ranks)), arguments_(std::move(arguments)) {}

  [[nodiscard]] bool launched() const { return ranks_ != nullptr; }
  [[nodiscard]] bool is_leader() const { return !ranks_ || ranks_->rank() == 0; }
  /// How many ranks have not yet been told that the current experiment has no more runs.
  [[nodiscard]] int busy_ranks() const { return busy_ranks_; }

  /// On the leader: those of all the ranks.
  const Machines& machines();
  /// On the leader: sends the others the spec to work on. Their own plans must come to the same `digest`.
  void begin(const SpecSources& sources, const PlanOptions& options, const Digest& digest);
  /// On the leader: answers the ranks that wait for a job.
  void serve(const Exchange& exchange);
  /// On the others: works on each experiment that the leader begins.
  void follow();
  /// On every rank, last. It aborts the others if they cannot be dismissed in good order.
  void finish(int status);

 private:
  std::string receive();

  std::unique_ptr<Ranks> ranks_;
  std::string arguments_;
  Machines machines_;
  int busy_ranks_ = 0;
};

}  // namespace moviola
