#include "run/store/archive.hpp"

#include <fmt/format.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "data/fetch/files.hpp"
#include "evaluation/inference/fold_test.hpp"
#include "run/store/digest.hpp"

namespace moviola {

// These lists of members are stored formats. Each `serialize` of a type of version 1 has the members that it
// had then, and what a later version adds is stored after them. Adding more needs a new version.

constexpr int kFirstFormat = 1;

void serialize(auto& archive, Tally& t) {
  // The first twelve members, in one piece since a sweep has millions.
  constexpr std::size_t kBytes = 12 * sizeof(double);
  static_assert(offsetof(Tally, unscored_rows) == kBytes);
  archive(cereal::binary_data(&t, kBytes));
}
void serialize(auto& archive, Curve& c) { archive(c.name, c.values); }
void serialize(auto& archive, CellDetail& d) {
  archive(d.rows);
  if (!d.rows.empty()) archive(d.truth, d.prediction, d.label, d.sd, d.probabilities, d.curves);
}
void serialize_additions(auto& archive, CellDetail& d) {
  if (d.rows.empty()) return;
  archive(d.low, d.high, d.horizon);
  for (Curve& curve : d.curves) archive(curve.kind);
}
void serialize(auto& archive, NamedParameter& p) { archive(p.name, p.value, p.standard_error); }

void serialize(auto& archive, Probe& p) { archive(p.feature, p.shuffled, p.dependence); }

/// Most runs of a large grid have neither sums by block nor parameters, and one byte says so.
void serialize(auto& archive, RunRecord& r) {
  BlockSums& sums = r.by_block;
  bool has_more = !sums.blocks.empty() || !sums.rows.empty() || !r.parameters.empty() || !r.probes.empty();
  archive(r.run, r.failure, r.cap_reached, r.tally, r.tally.unscored_rows, r.figures, r.tuned, r.detail,
          has_more);
  serialize_additions(archive, r.detail);
  if (has_more) archive(sums.blocks, sums.tallies, sums.rows, sums.forecasts, r.parameters, r.probes);
}

/// Each run then held the baseline's sums too, which now come from runs of its own.
struct FirstFormatRecord {
  RunRecord record;
};
void serialize(auto& archive, FirstFormatRecord& old) {
  RunRecord& r = old.record;
  Tally baseline;
  archive(r.run, r.failure, r.cap_reached, r.tally, baseline, r.figures, r.tuned, r.detail);
}
void serialize(auto& archive, Batch& b) { archive(b.cell, b.runs, b.records, b.wanted); }

void serialize(auto& archive, Axis& a) { archive(a.key, a.labels); }
void serialize(auto& archive, Measure& m) { archive(m.name, m.better, m.is_metric, m.is_count); }
void serialize(auto& archive, DesignSummary& d) {
  archive(d.target, d.split, d.splits_vary, d.repeats, d.train_rows, d.test_rows, d.class_values,
          d.class_names, d.correlated, d.correlations, d.baseline, d.baseline_mean, d.baseline_runs);
}
void serialize(auto& archive, CellResult& c) {
  archive(c.design, c.failed_runs, c.capped_runs, c.complete_repeats, c.first_run, c.first_repeat);
}
void serialize(auto& archive, Check& c) {
  archive(c.claim, c.metric, c.where, c.published, c.obtained, c.rule, c.verdict, c.source, c.reason,
          c.published_values, c.obtained_values, c.repeats, c.rival_repeats, c.accepted_low, c.accepted_high,
          c.cells);
}
void serialize(auto& archive, Results& r) {
  archive(r.name, r.title, r.synthetic, r.axes, r.measures, r.designs, r.cells, r.details, r.checks, r.notes,
          r.provenance, r.command, r.choices, r.means, r.sds, r.run_values, r.repeat_values);
}

void serialize(auto& archive, Interval& i) { archive(i.low, i.high); }
void serialize(auto& archive, Contrast& c) { archive(c.difference, c.interval, c.p); }
void serialize(auto& archive, Standing& s) { archive(s.cell, s.is_baseline, s.to_best, s.to_baseline); }
void serialize(auto& archive, Comparison& c) {
  archive(c.design, c.cells, c.standings, c.evidence, c.obstacle);
}

void serialize(auto& archive, Importance& i) { archive(i.feature, i.value, i.interval); }
void serialize(auto& archive, Dependence& d) { archive(d.feature, d.values, d.levels, d.predictions); }
void serialize(auto& archive, Explanation& e) { archive(e.importance, e.dependence); }
void serialize(auto& archive, ResultTable& t) {
  archive(t.title, t.caption, t.headings, t.rows, t.on_terminal);
}
void serialize(auto& archive, CellSettings& s) { archive(s.model, s.options, s.preprocessing, s.tuning); }

/// Written as a vector is.
struct RecordList {
  std::span<const RunRecord> records;
};
void save(auto& archive, const RecordList& list) {
  archive(cereal::make_size_tag(cereal::size_type{list.records.size()}));
  for (const RunRecord& record : list.records) archive(record);
}

struct WholeResults {
  Results& results;
};
void serialize(auto& archive, WholeResults& whole) {
  Results& r = whole.results;
  archive(r, r.intervals, r.comparisons, r.test, r.by_horizon, r.explanations, r.settings, r.tables);
  for (Measure& m : r.measures) archive(m.is_tuned);
  for (DesignSummary& d : r.designs)
    archive(d.tested, d.scores_training_rows, d.features, d.data, d.time, d.time_is_date, d.positive);
  for (auto& [cell, detail] : r.details) {
    serialize_additions(archive, detail);
    archive(detail.time);
  }
}

namespace {

std::string results_header(int format) { return fmt::format("moviola results {}\n", format); }

/// Version 1 told these things by their names, of which it had a closed set.
void name_curve_kinds(CellDetail& detail) {
  for (Curve& curve : detail.curves) {
    if (curve.name.starts_with("pca")) curve.kind = Curve::Kind::cumulative_variance;
    if (curve.name.starts_with("tuning")) curve.kind = Curve::Kind::tuning;
  }
}

void upgrade_first_format(Results& results) {
  for (auto& [cell, detail] : results.details) name_curve_kinds(detail);
  for (Measure& measure : results.measures) measure.is_tuned = measure.name.find('.') != std::string::npos;
  // It did not record which rows were tested, so no two designs are known to test the same.
  for (std::size_t design = 0; design < results.designs.size(); ++design)
    results.designs[design].tested = design;
  compare_by_folds(results, results.measures.at(0).name == "rmse");
}

std::string checksum_text(const Digest& digest) { return fmt::format("{:016x}", digest[0]); }

template <class T>
std::string seal(const T& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  stream << checksum_text(digest_of(stream.view()));
  return std::move(stream).str();
}

template <class T>
T unseal(std::string_view bytes, const std::string& what, T value = {}) {
  constexpr std::size_t kChecksumBytes = 16;
  const std::string_view content = bytes.substr(0, bytes.size() - std::min(bytes.size(), kChecksumBytes));
  if (bytes.substr(content.size()) != checksum_text(digest_of(content)))
    throw InputError(what + " is damaged or cut short");
  std::istringstream stream{std::string(content)};
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace

std::string pack(std::span<const RunRecord> records) { return seal(RecordList{records}); }

std::vector<RunRecord> unpack_records(std::string_view bytes, int format) {
  if (format != kFirstFormat) return unseal<std::vector<RunRecord>>(bytes, "a record");
  std::vector<RunRecord> records;
  for (auto& [record] : unseal<std::vector<FirstFormatRecord>>(bytes, "a record")) {
    name_curve_kinds(record.detail);
    records.push_back(std::move(record));
  }
  return records;
}

std::string pack(const Batch& batch) { return seal(batch); }

Batch unpack_batch(std::string_view bytes) { return unseal<Batch>(bytes, "a message"); }

void write_results(std::ostream& file, const Results& results) {
  // As seal does, but without a second copy of the results in memory.
  file << results_header(kStoredFormat);
  DigestingBuffer digesting(*file.rdbuf());
  std::ostream stream(&digesting);
  try {
    // One list of members serves reading and writing, and this archive only reads them.
    cereal::BinaryOutputArchive{stream}(WholeResults{const_cast<Results&>(results)});
  } catch (const cereal::Exception&) {
    file.setstate(std::ios::badbit);
  }
  file << checksum_text(digesting.digest());
}

Results read_results(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  const auto content = [&](int format) {
    return std::string_view(bytes).substr(results_header(format).size());
  };
  Results results;
  if (bytes.starts_with(results_header(kStoredFormat))) {
    unseal(content(kStoredFormat), path.string(), WholeResults{results});
  } else if (bytes.starts_with(results_header(kFirstFormat))) {
    results = unseal<Results>(content(kFirstFormat), path.string());
    upgrade_first_format(results);
  } else {
    throw InputError(path.string() + " is damaged, or was written by a later version of Moviola");
  }
  return results;
}

}  // namespace moviola
