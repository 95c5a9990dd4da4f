#include "numeric/glm/model_columns.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "numeric/glm/glm_simd.hpp"
#include "numeric/regression/columns_simd.hpp"

namespace moviola {
namespace {

/// A column is sparse if at most one row in so many is an exception. One costs as much as several dense rows.
constexpr arma::uword kRowsPerException = 32;

/// As many rows of so many columns as stay in the cache, but enough for memory to be read in long runs. It is
/// no power of two, or the columns of a block would compete for the same lines of the cache.
arma::uword cached_rows(arma::uword columns) {
  return 520 * std::clamp<arma::uword>(128 / (columns + 1), 1, 4);
}

/// The first part is often the only one, and is then not copied.
void add_part(arma::mat& sums, arma::mat part) {
  if (sums.empty()) {
    sums = std::move(part);
  } else {
    sums += part;
  }
}

}  // namespace

/// Some variables, sorted by their score and by how their columns are kept.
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
      const double* dense = column == inputs ? nullptr : columns.columns_[column].values;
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
          usual += values_[at] * columns_.columns_[index].usual;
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
        double sum = total * columns_.columns_[index].usual;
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

ModelColumns::ModelColumns(const arma::mat& x, const arma::vec& weights)
    : centring_(centring_of(x, weights, CentredUnits::spread)), rows_(x.n_rows) {
  columns_.reserve(x.n_cols);
  for (arma::uword column = 0; column < x.n_cols; ++column) append(x.unsafe_col(column));
}

ModelColumns::ModelColumns(std::shared_ptr<const arma::mat> x, const arma::vec& weights)
    : ModelColumns(*x, weights) {
  owned_.push_back(std::move(x));
}

ModelColumns::ModelColumns(const arma::mat& x, const arma::uvec& rows, const arma::vec& weights)
    : centring_{arma::vec(x.n_cols), arma::vec(x.n_cols), arma::vec(x.n_cols)}, rows_(rows.n_elem) {
  columns_.reserve(x.n_cols);
  for (arma::uword column = 0; column < x.n_cols; ++column) {
    auto values = std::make_shared<const arma::mat>(x.unsafe_col(column).elem(rows));
    const Centring own = centring_of(*values, weights, CentredUnits::spread);
    centring_.mean[column] = own.mean[0];
    centring_.spread[column] = own.spread[0];
    centring_.factor[column] = own.factor[0];
    append(values->unsafe_col(0));
    if (!is_sparse(column)) owned_.push_back(std::move(values));
  }
}

std::size_t ModelColumns::bytes(const arma::mat& x) {
  return x.n_cols * (sizeof(Column) + 3 * sizeof(double)) + x.n_elem / kRowsPerException * sizeof(Exception);
}

void ModelColumns::append(const arma::vec& values) {
  const double mean = centring_.mean[inputs()];
  const double factor = centring_.factor[inputs()];
  const std::size_t first = exceptions_.size();
  Column& column = columns_.emplace_back(Column{.first = first, .end = first});
  if (factor == 0) return;
  // Two of any three rows are likely to have the usual value.
  const double usual = values[0] == values[rows_ / 2] ? values[0] : values[rows_ - 1];
  for (arma::uword row = 0; row < rows_; ++row) {
    if (values[row] == usual) continue;
    if (exceptions_.size() - first == rows_ / kRowsPerException) {
      exceptions_.resize(first);
      column.values = values.memptr();
      return;
    }
    exceptions_.push_back({static_cast<std::uint32_t>(row), (values[row] - usual) * factor});
  }
  column.usual = (usual - mean) * factor;
  column.end = exceptions_.size();
}

double ModelColumns::entries(const arma::uvec& variables) const {
  std::size_t count = 0;
  for (const arma::uword variable : variables) {
    const arma::uword column = variable % width();
    count += is_sparse(column) ? columns_[column].end - columns_[column].first : rows_;
  }
  return static_cast<double>(count);
}

void ModelColumns::add_scores(const arma::uvec& variables, const arma::vec& values, arma::mat& scores) const {
  const Pass pass(*this, variables, values.memptr(), scores.n_cols);
  pass.add_other_scores(scores);
  pass.in_blocks([&](arma::uword first, arma::uword count) { pass.add_dense_scores(first, count, scores); });
}

arma::mat ModelColumns::scores_in_own_units(const arma::mat& weights) const {
  arma::mat values = weights.each_col() % arma::join_cols(centring_.spread, arma::vec{1});
  values.tail_rows(1) += centring_.mean.t() * weights.head_rows(inputs());
  const arma::uvec variables = arma::find(values);
  arma::mat scores(rows_, weights.n_cols);
  add_scores(variables, values(variables), scores);
  return scores;
}

arma::vec ModelColumns::products(const arma::uvec& variables, const arma::mat& with) const {
  Pass pass(*this, variables, nullptr, with.n_cols);
  pass.in_blocks([&](arma::uword first, arma::uword count) { pass.add_dense_products(first, count, with); });
  return pass.products(with);
}

arma::vec ModelColumns::sweep(const arma::uvec& variables, const arma::vec& values, arma::mat& scores,
                              const std::function<void(arma::uword, arma::uword)>& change) const {
  Pass pass(*this, variables, values.memptr(), scores.n_cols);
  pass.add_other_scores(scores);
  pass.in_blocks([&](arma::uword first, arma::uword count) {
    pass.add_dense_scores(first, count, scores);
    change(first, count);
    pass.add_dense_products(first, count, scores);
  });
  if (scores.n_rows > rows_) change(rows_, scores.n_rows - rows_);
  return pass.products(scores);
}

void ModelColumns::expand(arma::uword column, arma::uword first, arma::uword count, const double* row_factors,
                          double* out) const {
  if (column == inputs()) {
    std::copy_n(row_factors, count, out);
    return;
  }
  const arma::uword present = std::min(count, rows_ - std::min(rows_, first));
  scale_centred_column({columns_[column].values, centring_.mean[column], centring_.factor[column]}, first,
                       present, row_factors, out);
  std::fill(out + present, out + count, 0.0);
}

arma::mat ModelColumns::dense_cross_products(const arma::uvec& variables, arma::uword known,
                                             const arma::mat& roots) const {
  const arma::uword block_rows = cached_rows(variables.n_elem);
  const arma::uword added = variables.n_elem - known;
  if (added == 0) return arma::mat(variables.n_elem, 0);
  arma::mat sums;
  arma::mat block;
  for (arma::uword first = 0; first < roots.n_rows; first += block_rows) {
    block.set_size(std::min(block_rows, roots.n_rows - first), variables.n_elem);
    for (arma::uword at = 0; at < variables.n_elem; ++at) {
      expand(variables[at] % width(), first, block.n_rows, roots.colptr(variables[at] / width()) + first,
             block.colptr(at));
    }
    add_part(sums, known == 0 ? arma::mat(block.t() * block) : arma::mat(block.t() * block.tail_cols(added)));
  }
  return sums;
}

arma::mat ModelColumns::cross_products(const arma::uvec& variables, arma::uword known,
                                       const arma::mat& roots) const {
  arma::uvec sparsity = variables;
  sparsity.transform([&](arma::uword variable) { return is_sparse(variable % width()) ? 1 : 0; });
  if (!arma::any(sparsity)) return dense_cross_products(variables, known, roots);
  const arma::uvec dense = arma::find(sparsity == 0);
  const arma::uvec added_dense = dense(arma::find(dense >= known));
  arma::mat sums(variables.n_elem, variables.n_elem - known, arma::fill::none);
  sums(dense, added_dense - known) =
      dense_cross_products(variables(dense), dense.n_elem - added_dense.n_elem, roots);
  const arma::uvec sparse = arma::find(sparsity);
  const arma::uvec sparse_variables = variables(sparse);
  for (arma::uword at = known; at < variables.n_elem; ++at) {
    arma::vec own(roots.n_rows);
    add_scores({variables[at] % width()}, {1}, own);
    own %= roots.col(variables[at] / width());
    const arma::mat with = roots.each_col() % own;
    if (sparsity[at] == 0) {
      sums(sparse, arma::uvec{at - known}) = products(sparse_variables, with);
    } else {
      sums.col(at - known) = products(variables, with);
    }
  }
  return sums;
}

arma::mat ModelColumns::row_products() const {
  constexpr arma::uword kBlockColumns = 1024;
  arma::mat sums;
  arma::mat block;
  for (arma::uword first = 0; first < inputs(); first += kBlockColumns) {
    block.set_size(rows_, std::min(kBlockColumns, inputs() - first));
    for (arma::uword at = 0; at < block.n_cols; ++at) {
      const arma::uword column = first + at;
      if (is_sparse(column)) {
        arma::mat own(block.colptr(at), rows_, 1, false, true);
        own.zeros();
        add_scores({column}, {centring_.spread[column]}, own);
      } else {
        rescale_column(columns_[column].values, rows_, centring_.mean[column], 1, block.colptr(at));
      }
    }
    add_part(sums, block * block.t());
  }
  return sums;
}

}  // namespace moviola
