#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "preprocess/step_types.hpp"

namespace moviola {
namespace {

/// The inputs that are multiplied, in ascending order: {0, 0, 2} is the first squared times the third.
using Term = std::vector<arma::uword>;

class FittedPolynomial : public FittedStep {
 public:
  explicit FittedPolynomial(std::vector<Term> terms) : terms_(std::move(terms)) {}

  static FittedStepPtr restore(const Json& saved, arma::uword inputs) {
    auto terms = saved.at("terms").get<std::vector<Term>>();
    for (const Term& term : terms) {
      if (term.empty() || std::ranges::max(term) >= inputs) throw InputError("a term names no input");
    }
    return std::make_shared<FittedPolynomial>(std::move(terms));
  }

  [[nodiscard]] arma::uword width() const override { return terms_.size(); }
  [[nodiscard]] Json save() const override { return {{"type", "polynomial"}, {"terms", terms_}}; }

  void strike_unused(const std::vector<bool>& wanted, std::vector<bool>& inputs) const override {
    inputs.assign(inputs.size(), false);
    for (std::size_t term = 0; term < terms_.size(); ++term) {
      if (!wanted[term]) continue;
      for (const arma::uword input : terms_[term]) inputs[input] = true;
    }
  }

  [[nodiscard]] arma::mat apply(arma::mat x) const override {
    require_model_memory(1.0 * sizeof(double) * x.n_rows * terms_.size(), "the matrix of polynomial terms");
    arma::mat products(x.n_rows, terms_.size(), arma::fill::none);
    for (arma::uword term = 0; term < terms_.size(); ++term) {
      for (arma::uword row = 0; row < x.n_rows; ++row) {
        long double product = 1;  // A high power is then rounded once, which an ill-conditioned fit can tell.
        for (const arma::uword input : terms_[term]) product *= x.at(row, input);
        products.at(row, term) = static_cast<double>(product);
      }
    }
    return products;
  }

 private:
  std::vector<Term> terms_;
};

InputColumn column_of_term(const Term& term, const std::vector<InputColumn>& columns) {
  if (term.size() == 1) return columns[term.front()];
  std::vector<std::string> factors;
  for (auto first = term.begin(); first != term.end();) {
    const auto end = std::upper_bound(first, term.end(), *first);
    const InputColumn& column = columns[*first];
    // A product of scaled inputs is no product of the columns as they were.
    const bool scaled = column.origin != 0 || column.unit != 1;
    factors.push_back((scaled ? "scaled " : "") + column.name +
                      (end - first > 1 ? fmt::format("^{}", end - first) : ""));
    first = end;
  }
  return {fmt::format("{}", fmt::join(factors, "*"))};
}

class Polynomial : public Step {
 public:
  explicit Polynomial(Parameters& parameters)
      : degree_(parameters.integer("degree", 2, Range::between(1, 20), "The most inputs in a product.")),
        interactions_(parameters.flag("interactions", true,
                                      "Multiply different inputs too, not only each by itself.")) {}

  [[nodiscard]] double most_outputs(double inputs) const override {
    if (!interactions_) return inputs * degree_;
    double with_constant = 1;
    for (int factor = 1; factor <= degree_; ++factor) with_constant *= (inputs + factor) / factor;
    return std::round(with_constant) - 1;
  }

  [[nodiscard]] StepFit fit(const StepSamples& samples) const override {
    const std::vector<InputColumn>& columns = samples.columns;
    std::vector<Term> terms;
    for (arma::uword input = 0; input < columns.size(); ++input) terms.push_back({input});
    for (std::size_t at = 0; at < terms.size() && std::ssize(terms[at]) < degree_; ++at) {
      const arma::uword last = terms[at].back();
      for (arma::uword input = last; input < (interactions_ ? columns.size() : last + 1); ++input) {
        // Two levels of one category multiply to nothing, and a level's square is itself.
        if (!columns[input].category.empty() && columns[input].category == columns[last].category) continue;
        Term longer = terms[at];
        longer.push_back(input);
        terms.push_back(std::move(longer));
      }
    }
    StepFit fit;
    for (const Term& term : terms) fit.columns.push_back(column_of_term(term, columns));
    fit.step = std::make_shared<FittedPolynomial>(std::move(terms));
    return fit;
  }

 private:
  int degree_;
  bool interactions_;
};

}  // namespace

StepType polynomial_step_type() {
  return {"polynomial", "The inputs, then their squares and products, and so on up to a degree.",
          [](Parameters& parameters) { return std::make_shared<Polynomial>(parameters); },
          FittedPolynomial::restore};
}

}  // namespace moviola
