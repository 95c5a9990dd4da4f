#include "run/output/tabulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "evaluation/metrics/scorecard.hpp"
#include "run/checks/checks.hpp"
#include "run/output/csv_files.hpp"

namespace moviola {
namespace {

/// The mean and standard deviation of the values that are defined.
std::pair<double, double> summarise(std::span<const double> values) {
  arma::running_stat<double> statistics;
  double sum = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    statistics(value);
    sum += value;
  }
  if (statistics.count() == 0) return {kUndefined, kUndefined};
  const double mean = statistics.min() == statistics.max() ? statistics.min() : sum / statistics.count();
  return {mean, statistics.count() > 1 ? statistics.stddev() : kUndefined};
}

/// Counts a kind of trouble, and keeps its first example.
struct Trouble {
  std::size_t count = 0;
  std::string example;

  template <class Describe>
  void add(const Describe& describe) {
    if (count++ == 0) example = describe();
  }
};

class Tabulator {
 public:
  Tabulator(const Plan& plan, OutputFolder& folder)
      : plan_(plan),
        results_(plan.outline),
        files_(plan, folder),
        undefined_runs_(plan.metrics.size()),
        undefined_repeats_(plan.metrics.size()) {
    const std::size_t measures = results_.measures.size();
    results_.means.reserve(results_.cells.size() * measures);
    results_.sds.reserve(results_.cells.size() * measures);
    results_.run_values.resize(plan.run_count * measures);
    results_.repeat_values.resize(
        (results_.cells.back().first_repeat + results_.design(results_.cells.size() - 1).repeats) * measures);
    for (const Expectation& expectation : plan.spec.options().expectations) {
      const CheckTarget& target = targets_.emplace_back(find_check_target(expectation, plan));
      if (target.measure || target.reads_predictions) continue;
      for (const auto cell : target.cells) vectors_[{cell, expectation.metric.text}];
    }
  }

  void add_cell(std::uint32_t cell, Store& store) {
    const std::size_t runs = plan_.design(cell).runs();
    if (cell == 0 || results_.cells[cell].design != results_.cells[cell - 1].design) {
      scorer_.emplace(plan_.design(cell), plan_.metrics, plan_.spec.options().averages_splits);
    }
    std::size_t seen = 0;
    store.read(plan_.cells[cell].key, [&](const RunRecord& record) {
      if (record.run >= runs || record.run != seen) return;
      add_run(cell, record);
      ++seen;
    });
    if (seen < runs) throw OutputError(fmt::format("the store lacks runs of {}", results_.cell_name(cell)));
    for (std::size_t measure = 0; measure < results_.measures.size(); ++measure) {
      const auto repeats = results_.repeats(cell, measure);
      const auto defined = std::ranges::count_if(repeats, [](double value) { return !std::isnan(value); });
      // An average over just the repeats where a metric happens to be defined would pass for the whole.
      const bool whole = defined == results_.cells[cell].complete_repeats;
      const auto [mean, sd] = summarise(whole ? repeats : std::span<const double>());
      results_.means.push_back(mean);
      results_.sds.push_back(sd);
    }
  }

  Results finish() {
    files_.finish();
    for (auto& [cell, detail] : results_.details) number_as_the_file(*plan_.design(cell).problem, detail);
    const auto& expectations = plan_.spec.options().expectations;
    for (std::size_t at = 0; at < expectations.size(); ++at) {
      results_.checks.push_back(judge(expectations[at], targets_[at], results_, vectors_));
    }
    add_notes();
    return std::move(results_);
  }

 private:
  [[nodiscard]] double value_of(const RunRecord& record, std::size_t measure) const {
    if (record.failed()) return kUndefined;
    if (measure < plan_.metrics.size()) return scores_[measure].value;
    const std::string& name = results_.measures[measure].name;
    if (const auto figure = record.figures.find(name); figure != record.figures.end()) {
      return std::isfinite(figure->second.at(0)) ? figure->second.at(0) : kUndefined;
    }
    const auto tuned = record.tuned.find(name);
    return tuned == record.tuned.end() ? kUndefined : parse_number(tuned->second).value_or(kUndefined);
  }

  void add_run(std::uint32_t cell, const RunRecord& record) {
    const Design& design = plan_.design(cell);
    CellResult& counts = results_.cells[cell];
    const std::size_t measures = results_.measures.size();
    scores_ = scorer_->add(record);
    values_.clear();
    for (std::size_t measure = 0; measure < measures; ++measure) {
      values_.push_back(value_of(record, measure));
      results_.run_values[counts.first_run * measures + measure * design.runs() + record.run] =
          values_.back();
    }
    files_.add(cell, record, values_);

    if (record.run % design.folds() == 0) repeat_failed_ = false;
    if (record.run < design.folds() && (plan_.keeps_every_detail || plan_.cells_in_detail.contains(cell))) {
      results_.details[cell].append(record.detail);
    }
    if (record.failed()) {
      ++counts.failed_runs;
      repeat_failed_ = true;
      failures_.add([&] { return fmt::format("{}: {}", results_.cell_name(cell), record.failure); });
    } else {
      add_success(cell, record);
    }
    if ((record.run + 1) % design.folds() == 0) end_repeat(cell, record.run / design.folds());
  }

  void add_success(std::uint32_t cell, const RunRecord& record) {
    CellResult& counts = results_.cells[cell];
    if (!record.cap_reached.empty()) {
      ++counts.capped_runs;
      caps_.add([&] { return fmt::format("{}: {}", results_.cell_name(cell), record.cap_reached); });
    }
    for (std::size_t metric = 0; metric < plan_.metrics.size(); ++metric) {
      if (!std::isnan(values_[metric])) continue;
      undefined_runs_[metric].add([&] { return scores_[metric].why_undefined; });
    }
    for (auto at = vectors_.lower_bound({cell, ""}); at != vectors_.end() && at->first.first == cell; ++at) {
      const auto reported = record.figures.find(at->first.second);
      if (reported == record.figures.end()) continue;
      if (record.run == 0) at->second.zeros(reported->second.size());
      if (at->second.n_elem != reported->second.size()) at->second.reset();
      if (!at->second.empty()) at->second += arma::vec(reported->second) / plan_.design(cell).runs();
    }
  }

  void end_repeat(std::uint32_t cell, std::size_t repeat) {
    const Design& design = plan_.design(cell);
    CellResult& counts = results_.cells[cell];
    const std::size_t measures = results_.measures.size();
    for (std::size_t measure = 0; measure < measures; ++measure) {
      double& value =
          results_.repeat_values[counts.first_repeat * measures + measure * design.repeats + repeat];
      if (repeat_failed_) {
        value = kUndefined;
      } else if (measure >= plan_.metrics.size()) {
        value =
            summarise(results_.runs(cell, measure).subspan(repeat * design.folds(), design.folds())).first;
      } else if (value = scorer_->score(measure).value; std::isnan(value)) {
        undefined_repeats_[measure].add([&] {
          return fmt::format("{}: {}", results_.cell_name(cell), scorer_->score(measure).why_undefined);
        });
      }
    }
    if (repeat_failed_) return;
    ++counts.complete_repeats;
  }

  void add_notes() {
    const auto note = [&](const Trouble& trouble, const std::string& what) {
      if (trouble.count == 0) return;
      results_.notes.push_back(
          fmt::format("{} of {} runs {} ({}).", trouble.count, plan_.run_count, what, trouble.example));
    };
    note(failures_, "failed, and summaries leave out their repeats");
    note(caps_, "reached an iteration cap");
    for (std::size_t metric = 0; metric < plan_.metrics.size(); ++metric) {
      const std::string& name = results_.measures[metric].name;
      if (undefined_repeats_[metric].count > 0) {
        results_.notes.push_back(
            fmt::format("{} is undefined for {}.", name, undefined_repeats_[metric].example));
      } else {
        note(undefined_runs_[metric], fmt::format("have no {} of their own", name));
      }
    }
  }

  const Plan& plan_;
  Results results_;
  RunFiles files_;
  std::vector<CheckTarget> targets_;
  VectorMeans vectors_;
  Trouble failures_;
  Trouble caps_;
  std::vector<Trouble> undefined_runs_;
  std::vector<Trouble> undefined_repeats_;
  std::optional<RepeatScorer> scorer_;
  std::span<const Score> scores_;
  bool repeat_failed_ = false;
  std::vector<double> values_;
};

}  // namespace

Results tabulate(const Plan& plan, Store& store, OutputFolder& folder) {
  Tabulator tabulator(plan, folder);
  for (std::uint32_t cell = 0; cell < plan.cells.size(); ++cell) tabulator.add_cell(cell, store);
  Results results = tabulator.finish();
  write_summary_csv(results, folder);
  write_checks_csv(results, folder);
  return results;
}

}  // namespace moviola
