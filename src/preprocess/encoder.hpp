#pragma once

#include <armadillo>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "data/table/table.hpp"
#include "preprocess/step.hpp"

namespace moviola {

struct Feature {
  const Column* column = nullptr;
  bool categorical = false;
};

/// Turns a table's columns into a matrix: a number stays one input, and a category becomes one per level.
class Encoder {
 public:
  struct Input {
    std::string name;
    ColumnKind kind = ColumnKind::number;
    bool categorical = false;
    std::vector<std::string> levels;  ///< Those seen in training, sorted. Any other gives all zeros.
    std::optional<double> fill;       ///< For missing numbers. A missing category gives all zeros.
  };

  static Encoder fit(const std::vector<Feature>& features, const Rows& rows,
                     std::optional<Imputation> imputation);
  static Encoder restore(const Json& saved);
  [[nodiscard]] Json save() const;

  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }
  [[nodiscard]] arma::uword width() const;
  /// `columns` holds one for each of inputs().
  [[nodiscard]] arma::mat encode(const std::vector<const Column*>& columns, const Rows& rows) const;

 private:
  std::vector<Input> inputs_;
};

}  // namespace moviola
