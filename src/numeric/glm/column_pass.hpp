#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "numeric/glm/glm_simd.hpp"
#include "numeric/glm/model_columns.hpp"
#include "numeric/regression/columns_simd.hpp"

namespace moviola {

/// As many rows of so many columns as stay in the cache, but enough for memory to be read in long runs. It is
/// no power of two, or the columns of a block would compete for the same lines of the cache.
inline arma::uword cached_rows(arma::uword columns) {
  return 520 * std::clamp<arma::uword>(128 / (columns + 1), 1, 4);
}

/// One pass over the columns of some variables, which it sorts by their score and by how their columns are
/// kept.
class ModelColumns::Pass {
 public:
  /// `values` may be null if no scores are wanted.
  Pass(const ModelColumns& columns, const arma::uvec& variables, const double* values, arma::uword scores)
      : columns_(columns),
        values_(values),
        groups_(scores),
        places_(variables.n_elem),
        terms_(variables.n_elem),
        sums_(variables.n_elem) {
    const Centring& centring = columns.centring_;
    const arma::uword inputs = columns.inputs();
    const auto score_of = [&](arma::uword variable) { return scores == 1 ? 0 : variable / (inputs + 1); };
    for (const arma::uword variable : variables) ++groups_[score_of(variable)].room;
    for (arma::uword score = 1; score < scores; ++score)
      groups_[score].first = groups_[score - 1].first + groups_[score - 1].room;
    for (arma::uword at = 0; at < variables.n_elem; ++at) {
      const arma::uword score = score_of(variables[at]);
      const arma::uword column = variables[at] - score * (inputs + 1);
      Group& group = groups_[score];
      const double* dense =
          column == inputs || columns.is_sparse(column) ? nullptr : columns.columns_[column].values;
      const std::size_t slot = group.first + (dense == nullptr ? group.room - ++group.others : group.dense++);
      places_[slot].at = at;
      places_[slot].column = column;
      if (dense == nullptr) continue;
      terms_[slot].values = dense;
      terms_[slot].mean = centring.mean[column];
      if (values != nullptr) terms_[slot].weight = values[at] * centring.factor[column];
    }
  }

  /// Blocks of rows whose columns stay in the cache from one score or use to the next.
  template <class Act>
  void in_blocks(const Act& act) const {
    const arma::uword block = cached_rows(std::min<arma::uword>(terms_.size(), columns_.inputs()));
    for (arma::uword first = 0; first < columns_.rows_; first += block)
      act(first, std::min(block, columns_.rows_ - first));
  }

  void add_dense_scores(arma::uword first, arma::uword count, arma::mat& scores) const {
    for (arma::uword score = 0; score < groups_.size(); ++score)
      add_centred_columns(terms(groups_[score]), first, count, scores.colptr(score) + first);
  }

  void add_dense_products(arma::uword first, arma::uword count, const arma::mat& with) {
    for (arma::uword score = 0; score < groups_.size(); ++score) {
      add_centred_products(terms(groups_[score]), first, count, with.colptr(score) + first,
                           sums_.memptr() + groups_[score].first);
    }
  }

  void add_other_scores(arma::mat& scores) const {
    for (arma::uword score = 0; score < groups_.size(); ++score) {
      double* out = scores.colptr(score);
      double constant = 0;
      double usual = 0;
      for (const auto [at, index] : others(groups_[score])) {
        if (index == columns_.inputs()) {
          constant = values_[at];
        } else if (values_[at] != 0) {
          usual += values_[at] * columns_.scaled_usual(index);
          for (const Exception& exception : exceptions(index))
            out[exception.row] += values_[at] * exception.excess;
        }
      }
      if (constant == 0 && usual == 0) continue;
      rescale_column(out, columns_.rows_, -(constant + usual), 1, out);
      for (arma::uword row = columns_.rows_; row < scores.n_rows; ++row) out[row] += constant;
    }
  }

  /// Once the dense products are added up.
  [[nodiscard]] arma::vec products(const arma::mat& with) const {
    arma::vec products(sums_.n_elem, arma::fill::none);
    for (arma::uword score = 0; score < groups_.size(); ++score) {
      const Group& group = groups_[score];
      for (std::size_t slot = group.first; slot < group.first + group.dense; ++slot)
        products[places_[slot].at] = sums_[slot] * columns_.centring_.factor[places_[slot].column];
      if (group.others == 0) continue;
      const double* other = with.colptr(score);
      const double total = column_moments(other, nullptr, columns_.rows_, 0, 1).sum;
      for (const auto [at, index] : others(group)) {
        if (index == columns_.inputs()) {
          products[at] = std::accumulate(other + columns_.rows_, other + with.n_rows, total);
          continue;
        }
        double sum = total * columns_.scaled_usual(index);
        for (const Exception& exception : exceptions(index)) sum += exception.excess * other[exception.row];
        products[at] = sum;
      }
    }
    return products;
  }

 private:
  struct Place {
    arma::uword at;  ///< Among the variables.
    arma::uword column;
  };
  /// A score's slots, of which the dense columns have the first.
  struct Group {
    std::size_t first = 0;
    std::size_t room = 0;
    std::size_t dense = 0;
    std::size_t others = 0;
  };

  [[nodiscard]] std::span<const ColumnTerm> terms(const Group& group) const {
    return std::span(terms_).subspan(group.first, group.dense);
  }
  [[nodiscard]] std::span<const Place> others(const Group& group) const {
    return std::span(places_).subspan(group.first + group.dense, group.others);
  }
  [[nodiscard]] std::span<const Exception> exceptions(arma::uword index) const {
    const Column& column = columns_.columns_[index];
    return std::span(columns_.exceptions_).subspan(column.first, column.end - column.first);
  }

  const ModelColumns& columns_;
  const double* values_;
  std::vector<Group> groups_;
  std::vector<Place> places_;
  std::vector<ColumnTerm> terms_;
  arma::vec sums_;
};

}  // namespace moviola
