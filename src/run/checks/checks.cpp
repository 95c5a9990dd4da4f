#include "run/checks/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "numeric/statistics.hpp"

namespace moviola {
namespace {

enum class Finding { holds, fails, undefined };

/// A figure's summary, and its value in each repeat.
struct Series {
  double summary = 0;
  arma::vec repeats;
};

Series mean_series(const Results& results, std::span<const std::uint32_t> cells, std::size_t measure) {
  Series series{0, arma::vec(results.design(cells.front()).repeats)};
  for (const auto cell : cells) {
    // A figure from the runs that happened to survive proves nothing.
    series.summary += results.cells[cell].failed_runs > 0 ? kUndefined : results.mean(cell, measure);
    series.repeats += arma::vec(results.repeats(cell, measure).data(), series.repeats.n_elem);
  }
  return {series.summary / cells.size(), series.repeats / cells.size()};
}

std::string brief(double value) { return std::isnan(value) ? "undefined" : fmt::format("{:.5g}", value); }

std::string conditions(const Node& where) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : where.entries()) parts.push_back(key.text + "=" + value.flow());
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string published_text(const Expectation& expectation) {
  if (expectation.beats) return "beats " + conditions(*expectation.beats);
  if (expectation.value.size() > 1) return fmt::format("{}", fmt::join(expectation.value, " "));
  std::vector<std::string> parts;
  if (!expectation.value.empty()) parts.push_back(format_number(expectation.value.front()));
  if (expectation.above) parts.push_back("above " + format_number(*expectation.above));
  if (expectation.below) parts.push_back("below " + format_number(*expectation.below));
  return fmt::format("{}", fmt::join(parts, " and "));
}

/// Allows for the rounding in a difference of decimals, such as 0.3 - 0.2 against 0.1.
bool within(double obtained, double published, double tolerance) {
  return std::abs(obtained - published) <= tolerance + 1e-12 * std::abs(published);
}

Finding finding(bool holds) { return holds ? Finding::holds : Finding::fails; }

/// Whether so many repeats are the share that the expectation asks for.
bool enough_repeats(const Expectation& expectation, std::size_t passing, std::size_t repeats, Check& check) {
  if (repeats == 1 || (!expectation.share && !expectation.beats)) return true;
  check.rule += fmt::format("{}in {} of {} repeats", check.rule.empty() ? "" : " ", passing, repeats);
  if (expectation.share) check.rule += fmt::format(", and needs {:g}%", 100 * *expectation.share);
  return passing >= expectation.share.value_or(0) * repeats - 1e-9;
}

Finding judge_number(const Expectation& expectation, const Series& series, Check& check) {
  check.obtained = brief(series.summary);
  check.obtained_values = {series.summary};
  if (!std::isfinite(series.summary) || !series.repeats.is_finite()) return Finding::undefined;
  check.repeats.assign(series.repeats.begin(), series.repeats.end());
  const auto by_rule = [&](const auto& accepts) {
    const std::size_t passing = std::ranges::count_if(check.repeats, accepts);
    return finding(enough_repeats(expectation, passing, check.repeats.size(), check) &&
                   accepts(series.summary));
  };
  if (expectation.value.empty()) {
    check.accepted_low = expectation.above.value_or(kUndefined);
    check.accepted_high = expectation.below.value_or(kUndefined);
    check.published_values = {expectation.below ? *expectation.below : *expectation.above};
    return by_rule(
        [&](double value) { return !(value <= check.accepted_low) && !(value >= check.accepted_high); });
  }
  const double published = expectation.value.front();
  if (expectation.tolerance) {
    check.accepted_low = published - *expectation.tolerance;
    check.accepted_high = published + *expectation.tolerance;
    check.rule = *expectation.tolerance == 0 ? "equal" : fmt::format("within {}", *expectation.tolerance);
    return by_rule([&](double value) { return within(value, published, *expectation.tolerance); });
  }
  std::vector<double> sorted = check.repeats;
  std::ranges::sort(sorted);
  check.accepted_low = quantile(sorted, (1 - *expectation.interval) / 2);
  check.accepted_high = quantile(sorted, (1 + *expectation.interval) / 2);
  check.rule = fmt::format("in the central {:g}% of repeats: {:.4g} to {:.4g}", 100 * *expectation.interval,
                           check.accepted_low, check.accepted_high);
  return finding(within(std::clamp(published, check.accepted_low, check.accepted_high), published, 0));
}

Finding judge_contest(const Expectation& expectation, const Series& own, const Series& rival, Better better,
                      Check& check) {
  const double sign = better == Better::lower ? -1 : 1;
  const arma::uword wins = arma::accu(sign * (own.repeats - rival.repeats) > 0);
  check.obtained = fmt::format("{} against {}", brief(own.summary), brief(rival.summary));
  if (std::isnan(own.summary - rival.summary)) return Finding::undefined;
  check.rule = own.repeats.n_elem > 1 ? "wins" : "";
  check.rival_repeats.assign(rival.repeats.begin(), rival.repeats.end());
  check.published_values = {rival.summary};
  check.obtained_values = {own.summary};
  check.repeats.assign(own.repeats.begin(), own.repeats.end());
  (better == Better::lower ? check.accepted_high : check.accepted_low) = rival.summary;
  return finding(enough_repeats(expectation, wins, own.repeats.n_elem, check) &&
                 sign * (own.summary - rival.summary) > 0);
}

Finding judge_vector(const Expectation& expectation, const std::vector<double>& obtained, Check& check) {
  const std::vector<double>& published = expectation.value;
  if (obtained.size() != published.size()) {
    check.obtained = fmt::format("{} values, not {}", obtained.size(), published.size());
    return Finding::undefined;
  }
  std::size_t agreeing = 0;
  double largest = 0;
  for (std::size_t at = 0; at < published.size(); ++at) {
    agreeing += within(obtained[at], published[at], *expectation.tolerance) ? 1 : 0;
    largest = std::max(largest, std::abs(obtained[at] - published[at]));
  }
  check.obtained = fmt::format("{:.5g}", fmt::join(obtained, " "));
  check.obtained_values = obtained;
  check.rule = *expectation.tolerance == 0 ? fmt::format("{} of {} equal", agreeing, published.size())
                                           : fmt::format("{} of {} within {}; largest gap {:.2g}", agreeing,
                                                         published.size(), *expectation.tolerance, largest);
  return finding(agreeing == published.size());
}

std::vector<double> vector_of(const std::string& name, std::uint32_t cell, const Results& results,
                              const VectorMeans& vectors) {
  if (results.cells[cell].failed_runs > 0) return {};
  if (name == "predictions") return results.details.at(cell).prediction;
  if (name == "labels") return results.details.at(cell).label;
  const auto found = vectors.find({cell, name});
  return found == vectors.end() ? std::vector<double>()
                                : std::vector(found->second.begin(), found->second.end());
}

}  // namespace

Check judge(const Expectation& expectation, const CheckTarget& target, const Results& results,
            const VectorMeans& vectors) {
  Check blank{.claim = expectation.claim,
              .metric = expectation.metric.text,
              .where = conditions(expectation.where),
              .published = published_text(expectation),
              .source = expectation.source,
              .reason = expectation.differs,
              .published_values = expectation.value};
  if (expectation.over_mean)
    blank.where = fmt::format("mean over {}", blank.where.empty() ? "cells" : blank.where);
  if (expectation.ratio_to) blank.published += " times " + conditions(*expectation.ratio_to);

  // It must hold for each cell, against each rival. The check shows the first of the worst findings.
  Check check;
  std::optional<Finding> worst;
  const std::size_t step = expectation.over_mean ? target.cells.size() : 1;
  for (std::size_t at = 0; at < target.cells.size(); at += step) {
    const auto cells = std::span(target.cells).subspan(at, step);
    const auto consider = [&](const auto& assess) {
      Check candidate = blank;
      const Finding found = assess(candidate);
      if (worst && found <= *worst) return;
      worst = found;
      check = std::move(candidate);
      if (step == target.cells.size()) return;
      check.rule += fmt::format("{}shown for {}, of {} cells", check.rule.empty() ? "" : "; ",
                                results.cell_name(cells.front()), target.cells.size());
    };
    if (!target.measure) {
      consider([&](Check& c) {
        return judge_vector(expectation, vector_of(c.metric, cells[0], results, vectors), c);
      });
      continue;
    }
    Series own = mean_series(results, cells, *target.measure);
    for (const std::uint32_t& cell : target.rivals) {
      const Series rival = mean_series(results, {&cell, 1}, *target.measure);
      const Better better = results.measures[*target.measure].better;
      if (expectation.ratio_to) {
        own = {own.summary / rival.summary, own.repeats / rival.repeats};
      } else {
        consider([&](Check& c) { return judge_contest(expectation, own, rival, better, c); });
      }
    }
    if (!expectation.beats) consider([&](Check& c) { return judge_number(expectation, own, c); });
  }

  check.cells = target.cells;
  if (expectation.differs.empty() || worst == Finding::undefined) {
    check.verdict = worst == Finding::holds ? Verdict::holds : Verdict::fails;
  } else {
    check.verdict = worst == Finding::holds ? Verdict::unexpectedly_holds : Verdict::differs;
  }
  return check;
}

}  // namespace moviola
