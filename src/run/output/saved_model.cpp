#include "run/output/saved_model.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "football/football.hpp"
#include "run/output/json_file.hpp"
#include "run/store/build_info.hpp"

namespace moviola {
namespace {

constexpr const char* kModelFormat = "moviola model";
constexpr int kModelVersion = 1;

}  // namespace

std::string model_file_text(const Plan& plan, std::size_t cell) {
  std::string cap_reached;
  const Predictor predictor = plan.trial(cell).fit_all_rows(cap_reached);
  if (!cap_reached.empty())
    spdlog::warn("the saved model of {}: {}", plan.outline.cell_name(cell), cap_reached);
  const Dataset& dataset = plan.design(cell).problem->dataset();
  Json json = {{"format", kModelFormat},
               {"version", kModelVersion},
               {"written_by", kVersion},
               {"experiment", plan.outline.name},
               {"cell", plan.outline.cell_name(cell)},
               {"synthetic", dataset.synthetic}};
  json.update(predictor.save());
  json["dataset"] = dataset.recipe();
  return json_text(json);
}

SavedModel::SavedModel(std::string_view text, const std::string& file) : file_(file) {
  register_football();
  read_versioned_json(text, file, kModelFormat, kModelVersion, [&](const Json& json) {
    predictor_ = Predictor::restore(json);
    recipe_ = std::make_shared<const Json>(json.at("dataset"));
    json.at("synthetic").get_to(synthetic_);
  });
}

Forecast SavedModel::predict(const NewRows& rows) const {
  try {
    return predictor_.predict(rows.prepared);
  } catch (const FitError& error) {
    throw InputError(fmt::format("{}: {}", fmt::join(rows.as_written.origins().files, ", "), error.what()));
  } catch (const std::logic_error&) {  // A checked look-up, of a column that the file no longer lists.
    throw InputError(file_ + " is damaged: its parts do not fit together");
  }
}

NewRows SavedModel::read_rows(const std::filesystem::path& data, const Node& reading) const {
  try {
    const DatasetType& type = datasets().find({recipe_->at("type").get<std::string>(), {}});
    return type.prepare(*recipe_, data, reading, predictor_.text_columns());
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", file_, error.what()));
  }
}

}  // namespace moviola
