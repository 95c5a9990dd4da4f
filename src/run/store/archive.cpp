#include "run/store/archive.hpp"

#include <fmt/format.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "data/fetch/files.hpp"
#include "run/store/digest.hpp"

namespace moviola {

// These lists of members are stored formats. Changing one needs a new version here or in store.cpp, and code
// that still reads the old one.

void serialize(auto& archive, Tally& t) {
  archive(t.rows, t.prediction, t.squared_error, t.absolute_error, t.relative_error, t.zero_targets, t.hits,
          t.truth_mean, t.truth_scatter, t.ranked_probability, t.log_loss, t.brier, t.unscored_rows);
}
void serialize(auto& archive, Curve& c) { archive(c.name, c.values); }
void serialize(auto& archive, CellDetail& d) {
  archive(d.rows);
  if (!d.rows.empty()) archive(d.truth, d.prediction, d.label, d.sd, d.probabilities, d.curves);
}
void serialize(auto& archive, NamedParameter& p) { archive(p.name, p.value, p.standard_error); }
void serialize(auto& archive, RunRecord& r) {
  archive(r.run, r.failure, r.cap_reached, r.tally, r.figures, r.tuned, r.detail, r.detail.low, r.detail.high,
          r.detail.horizon, r.parameters);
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

namespace {

constexpr std::string_view kResultsHeader = "moviola results 1\n";

std::string checksum_text(const Digest& digest) { return fmt::format("{:016x}", digest[0]); }

template <class T>
std::string seal(const T& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  stream << checksum_text(digest_of(stream.view()));
  return std::move(stream).str();
}

template <class T>
T unseal(std::string_view bytes, const std::string& what) {
  constexpr std::size_t kChecksumBytes = 16;
  const std::string_view content = bytes.substr(0, bytes.size() - std::min(bytes.size(), kChecksumBytes));
  if (bytes.substr(content.size()) != checksum_text(digest_of(content)))
    throw InputError(what + " is damaged or cut short");
  std::istringstream stream{std::string(content)};
  T value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace

std::string pack(const std::vector<RunRecord>& records) { return seal(records); }

std::vector<RunRecord> unpack_records(std::string_view bytes) {
  return unseal<std::vector<RunRecord>>(bytes, "a record");
}

std::string pack(const Batch& batch) { return seal(batch); }

Batch unpack_batch(std::string_view bytes) { return unseal<Batch>(bytes, "a message"); }

void write_results(std::ostream& file, const Results& results) {
  // As seal does, but without a second copy of the results in memory.
  file << kResultsHeader;
  DigestingBuffer digesting(*file.rdbuf());
  std::ostream stream(&digesting);
  try {
    cereal::BinaryOutputArchive{stream}(results);
  } catch (const cereal::Exception&) {
    file.setstate(std::ios::badbit);
  }
  file << checksum_text(digesting.digest());
}

Results read_results(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  if (!bytes.starts_with(kResultsHeader)) {
    throw InputError(path.string() + " is damaged, or was written by a later version of Moviola");
  }
  return unseal<Results>(std::string_view(bytes).substr(kResultsHeader.size()), path.string());
}

}  // namespace moviola
