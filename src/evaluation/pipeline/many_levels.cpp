#include "evaluation/pipeline/many_levels.hpp"

#include "models/linear/linear_unit.hpp"
#include "preprocess/affine.hpp"

namespace moviola {

bool has_many_levels(const Encoder& encoder) {
  constexpr arma::uword kManyLevels = 100;
  return encoder.width() > 2 * encoder.inputs().size() + kManyLevels;
}

LevelMatrix level_matrix(const Encoder& encoder, const std::vector<const Column*>& columns,
                         const Rows& rows) {
  std::vector<int> levels;
  levels.reserve(columns.size());
  for (const Encoder::Input& input : encoder.inputs())
    levels.push_back(input.categorical ? static_cast<int>(input.levels.size()) : -1);
  return {encoder.encode_whole(columns, rows), levels};
}

std::optional<Predictions> predict_from_levels(const Preparation& preparation, const FittedModel& model,
                                               const ColumnFinder& find, const Rows& rows) {
  const auto* unit = dynamic_cast<const LinearUnit*>(&model);
  if (unit == nullptr || !preparation.encoded.empty() || preparation.steps.size() > 1 ||
      !has_many_levels(preparation.encoder))
    return std::nullopt;
  const auto* step =
      preparation.steps.empty() ? nullptr : dynamic_cast<const AffineStep*>(preparation.steps.front().get());
  if (!preparation.steps.empty() && (step == nullptr || !step->rotation.empty())) return std::nullopt;

  LevelMatrix x = level_matrix(preparation.encoder, preparation.columns(find), rows);
  arma::vec weights = unit->weights().head(x.width());
  double constant = unit->weights().back();
  if (step != nullptr) {
    // A number is centred before it is weighted, since its mean may be large. A level's mean never is.
    x.move_numbers(step->centre);
    arma::vec centre = step->centre;
    centre(x.number_columns()).zeros();
    constant += arma::dot(weights, step->shift - centre % step->factor);
    weights %= step->factor;
  }
  return Predictions{.value = x.times(weights) + constant};
}

}  // namespace moviola
