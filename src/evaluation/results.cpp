#include "evaluation/results.hpp"

#include <algorithm>
#include <armadillo>
#include <array>
#include <cmath>

#include "evaluation/inference/ranking.hpp"

namespace moviola {

std::string verdict_name(Verdict verdict) {
  constexpr std::array kNames{"holds", "FAILS", "differs", "UNEXPECTEDLY HOLDS"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

void CellDetail::append(const CellDetail& fold) {
  rows.insert(rows.end(), fold.rows.begin(), fold.rows.end());
  for (const auto list :
       {&CellDetail::truth, &CellDetail::prediction, &CellDetail::label, &CellDetail::sd,
        &CellDetail::probabilities, &CellDetail::low, &CellDetail::high, &CellDetail::horizon}) {
    (this->*list).insert((this->*list).end(), (fold.*list).begin(), (fold.*list).end());
  }
  if (curves.empty()) curves = fold.curves;
}

void CellDetail::sort_by_row() {
  if (rows.empty()) return;
  const bool is_in_order = std::ranges::is_sorted(rows);
  const arma::uvec order =
      is_in_order ? arma::uvec() : arma::stable_sort_index(arma::conv_to<arma::uvec>::from(rows)).eval();
  if (!is_in_order) std::ranges::sort(rows);
  for (auto* list : {&truth, &prediction, &label, &sd, &probabilities, &low, &high, &horizon, &time}) {
    // Tuning may choose a model with standard deviations in one fold and one without in the next.
    if (list->size() % rows.size() != 0) list->clear();
    if (list->empty() || is_in_order) continue;
    const arma::mat sorted = arma::mat(list->data(), list->size() / order.n_elem, order.n_elem).cols(order);
    list->assign(sorted.begin(), sorted.end());
  }
}

CellDetail CellDetail::shown_part() const {
  CellDetail part = *this;
  if (probabilities.size() <= kMostShownClasses * rows.size()) return part;
  const arma::mat shown =
      arma::mat(part.probabilities.data(), probabilities.size() / rows.size(), rows.size(), false)
          .head_rows(kMostShownClasses);
  part.probabilities = std::vector(shown.begin(), shown.end());
  return part;
}

const std::string& Results::label(std::size_t cell, std::size_t axis) const {
  static const std::string none;
  const std::int32_t choice = choices[cell * axes.size() + axis];
  return choice < 0 ? none : axes[axis].labels[choice];
}

std::string Results::cell_name(std::size_t cell) const {
  std::string text;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (label(cell, axis).empty()) continue;
    text += (text.empty() ? "" : ", ") + axes[axis].key + "=" + label(cell, axis);
  }
  return text.empty() ? name : text;
}

double Results::mean(std::size_t cell, std::size_t measure) const {
  return means[cell * measures.size() + measure];
}

double Results::sd(std::size_t cell, std::size_t measure) const {
  return sds[cell * measures.size() + measure];
}

std::span<const double> Results::runs(std::size_t cell, std::size_t measure) const {
  const std::size_t count = design(cell).repeats * design(cell).folds();
  return std::span(run_values).subspan(cells[cell].first_run * measures.size() + measure * count, count);
}

std::span<const double> Results::repeats(std::size_t cell, std::size_t measure) const {
  const std::size_t count = design(cell).repeats;
  return std::span(repeat_values)
      .subspan(cells[cell].first_repeat * measures.size() + measure * count, count);
}

Interval Results::interval(std::size_t cell, std::size_t measure) const {
  const std::size_t metrics = intervals.size() / cells.size();
  return measure < metrics ? intervals[cell * metrics + measure] : Interval();
}

std::size_t Results::best_cell(std::size_t measure) const {
  const std::size_t best = ranked_cells(*this, 1, measure).front();
  return std::isnan(mean(best, measure)) ? cells.size() : best;
}

}  // namespace moviola
