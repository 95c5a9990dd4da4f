#include "cli/predict.hpp"

#include <spdlog/spdlog.h>

#include "data/csv/csv_writer.hpp"
#include "data/fetch/files.hpp"
#include "run/output/saved_model.hpp"

namespace moviola {
namespace {

std::vector<std::string> added_columns(const Forecast& forecast, const Target& target, bool with_sd) {
  std::vector<std::string> names{"prediction"};
  if (with_sd) names.emplace_back("prediction_sd");
  for (arma::uword label = 0; label < forecast.probabilities.n_cols; ++label) {
    names.push_back("p_" + target.class_names[label]);
  }
  return names;
}

void flush_rows(CsvWriter& csv) {
  std::fwrite(csv.buffer.data(), 1, csv.buffer.size(), stdout);
  csv.buffer.clear();
}

}  // namespace

void predict_command(const std::filesystem::path& model, const std::filesystem::path& data,
                     const Node& reading, bool with_sd) {
  const SavedModel saved(read_file(model), model.string());
  const NewRows rows = saved.read_rows(data, reading);
  const Target& target = saved.predictor().target;
  const Forecast forecast = saved.predict(rows);
  if (with_sd && forecast.sd.n_elem != forecast.value.n_elem) {
    throw InputError("--sd: this model gives no standard deviations");
  }
  if (saved.synthetic()) spdlog::warn("this model was trained on synthetic data");
  const std::size_t count = rows.as_written.row_count();
  if (rows.rows.size() < count) {
    spdlog::warn(
        "{} of {} rows get no prediction: they lack the history that the model needs, or their result is "
        "known to it",
        count - rows.rows.size(), count);
  }

  CsvWriter csv;
  for (const Column& column : rows.as_written.columns()) csv.text(column.name);
  const std::vector<std::string> added = added_columns(forecast, target, with_sd);
  for (const std::string& name : added) {
    if (rows.as_written.find(name) != nullptr) {
      throw InputError(fmt::format("{}: it has a column '{}' already; rename that one", data.string(), name));
    }
    csv.text(name);
  }
  csv.end_row();
  std::vector<std::size_t> position(count, count);
  for (std::size_t at = 0; at < rows.rows.size(); ++at) position[rows.rows[at]] = at;
  for (std::size_t row = 0; row < count; ++row) {
    for (const Column& column : rows.as_written.columns()) csv.text(column.text(row));
    if (const std::size_t at = position[row]; at < count) {
      target.is_text ? csv.text(target.text(forecast.label[at])) : csv.number(forecast.value[at]);
      if (with_sd) csv.number(forecast.sd[at]);
      for (arma::uword label = 0; label < forecast.probabilities.n_cols; ++label) {
        csv.number(forecast.probabilities(at, label));
      }
    } else {
      for (std::size_t column = 0; column < added.size(); ++column) csv.text("");
    }
    csv.end_row();
    constexpr std::size_t kBlockBytes = 1 << 16;
    if (csv.buffer.size() >= kBlockBytes) flush_rows(csv);
  }
  flush_rows(csv);
}

}  // namespace moviola
