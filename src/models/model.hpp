#pragma once

#include <armadillo>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/memo.hpp"
#include "core/parameters.hpp"
#include "core/random.hpp"

namespace moviola {

/// A column that a model asked for by name. It is never preprocessed, and NaN marks a missing value.
struct NamedColumn {
  arma::vec values;  ///< Numbers, days since 1970, or positions in `levels`.
  /// Of a text column. Positions differ between tables: match by text.
  std::shared_ptr<const std::vector<std::string>> levels;
};

/// Rows to predict.
struct Inputs {
  arma::mat
      x;  ///< A row per sample and a column per preprocessed feature, all finite. It may have no columns.
  std::map<std::string, NamedColumn> named;
  Memo memo;  ///< For work that depends on these rows alone, and that other fits on them can reuse.
};

/// Rows to learn from, in the table's order unless the spec shuffles or resamples them. Never empty.
struct Samples : Inputs {
  arma::vec y;                  ///< The target; for a classifier, the class's position, from 0.
  arma::uword class_count = 0;  ///< For a classifier. A class may be absent from `y`.
};

struct Predictions {
  arma::vec value;          ///< A classifier leaves it empty.
  arma::vec sd;             ///< Predictive standard deviations, where the model has them.
  arma::mat probabilities;  ///< A classifier's: a row per sample, a column per class.
};

class FittedModel {
 public:
  virtual ~FittedModel() = default;
  [[nodiscard]] virtual Predictions predict(const Inputs& inputs) const = 0;
  /// Everything that `predict` uses, with the model's name under "type". Users keep these: see
  /// docs/outputs.md.
  [[nodiscard]] virtual Json save() const = 0;
};
using FittedModelPtr = std::shared_ptr<const FittedModel>;

struct Fit {
  FittedModelPtr model;
  /// What Traits::figures and Traits::vectors promise, by name; a figure is a vector of one.
  std::map<std::string, std::vector<double>> figures;
  /// Empty, or which iteration cap was reached. It shows in the run's status.
  std::string cap_reached;
};

enum class Scaling { none, standardize, minmax };

/// What a model needs from the pipeline, and what it gives back.
struct Traits {
  bool uses_features = true;
  bool wants_scaled_inputs =
      false;  ///< They are then standardised, unless the spec scales them or says not to.
  Scaling target_scaling = Scaling::none;  ///< Unless the spec says otherwise. Predictions are mapped back.
  bool classifies = false;
  bool is_series = false;  ///< Training rows are consecutive, and rows to predict are the steps that follow.
  std::vector<Name> columns;          ///< Found in Inputs::named.
  std::vector<Name> outcome_columns;  ///< Found in Inputs::named of training rows only.
  std::vector<std::string> figures;   ///< Numbers reported by each fit, such as "validation_error".
  std::vector<std::string> vectors;   ///< Lists reported by each fit, such as "weights".
};

struct TrainingShape {
  arma::uword rows = 0;
  arma::uword inputs = 0;
  arma::uword class_count = 0;
};

/// A model's options. Immutable, so that threads share it.
class Model {
 public:
  virtual ~Model() = default;
  [[nodiscard]] virtual Traits traits() const = 0;
  /// Throws FitError if such data has too few rows or needs too much memory. Called before each fit, and for
  /// the whole grid before anything trains.
  virtual void check(const TrainingShape& /*shape*/) const {}
  /// Throws FitError when training fails. Draws only from `random`.
  [[nodiscard]] virtual Fit fit(const Samples& samples, Random random) const = 0;
};
using ModelPtr = std::shared_ptr<const Model>;

/// A line of the registry.
struct ModelType {
  std::string name;
  std::string help;
  std::function<ModelPtr(Parameters&)> make;
  /// Undoes FittedModel::save for a model of so many inputs. The file may be damaged: it throws rather than
  /// return a model that would read out of bounds.
  std::function<FittedModelPtr(const Json& saved, arma::uword inputs)> restore;
};

}  // namespace moviola
