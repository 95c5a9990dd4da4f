#pragma once

#include "preprocess/step.hpp"

namespace moviola {

/// Standardising, min-max scaling and PCA are all ((x - centre) * factor + shift) * rotation.
struct AffineStep : FittedStep {
  AffineStep(std::string type, arma::uword inputs);
  static FittedStepPtr restore(const Json& saved, arma::uword inputs);

  [[nodiscard]] arma::uword width() const override {
    return rotation.empty() ? centre.n_elem : rotation.n_cols;
  }
  [[nodiscard]] arma::mat apply(arma::mat x) const override;
  void strike_unused(const std::vector<bool>& wanted, std::vector<bool>& inputs) const override {
    if (rotation.empty()) inputs = wanted;
  }
  [[nodiscard]] Json save() const override;

  std::string type;
  arma::vec centre;
  arma::vec factor;  ///< Zero for a column that is constant in training, which then stays zero.
  arma::vec shift;
  arma::mat rotation;  ///< Empty for none.
};

/// What a scaling goes by.
struct ColumnFacts {
  double mean = 0;
  double deviation = 0;  ///< With n - 1 degrees of freedom.
  double low = 0;
  double high = 0;
};

/// The steps that scale each column by itself.
class ColumnScaling : public Step {
 public:
  /// Onto the range, or without one to mean 0 and standard deviation 1.
  explicit ColumnScaling(std::optional<std::pair<double, double>> range) : range_(range) {}

  [[nodiscard]] StepTraits traits() const override { return {.scales = true}; }
  [[nodiscard]] StepFit fit(const StepSamples& samples) const override;
  [[nodiscard]] AffineStep fit(const arma::mat& x) const;
  [[nodiscard]] AffineStep fit(const std::vector<ColumnFacts>& columns) const;

 private:
  std::optional<std::pair<double, double>> range_;
};

/// To mean 0 and standard deviation 1, with n - 1 degrees of freedom.
AffineStep fit_standardize(const arma::mat& x);
AffineStep fit_minmax(const arma::mat& x, double low, double high);

}  // namespace moviola
