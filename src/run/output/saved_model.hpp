#pragma once

#include <filesystem>
#include <string>

#include "evaluation/pipeline/new_rows.hpp"
#include "run/plan/plan.hpp"

namespace moviola {

/// Fits a cell to be saved, and returns the text of its model file. Throws FitError.
std::string model_file_text(const Plan& plan, std::size_t cell, std::vector<std::string>& warnings);

/// A model file, read back.
class SavedModel {
 public:
  /// Throws InputError, naming `file`, if the text is damaged or from a later version.
  SavedModel(std::string_view text, const std::string& file);

  [[nodiscard]] const Predictor& predictor() const { return predictor_; }
  [[nodiscard]] bool synthetic() const { return synthetic_; }
  /// The outside programs that predicting would run; empty if there are none.
  [[nodiscard]] std::string command() const;
  /// Reads a file as the model's data set was read; `reading` overrides how.
  [[nodiscard]] NewRows read_rows(const std::filesystem::path& data, const Node& reading) const;

  /// Throws InputError for rows that cannot be predicted.
  [[nodiscard]] NewForecast predict(const NewRows& rows) const;

 private:
  std::string file_;
  Predictor predictor_;
  std::shared_ptr<const Json> recipe_;
  bool synthetic_ = false;
};

}  // namespace moviola
