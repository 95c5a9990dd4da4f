#include "report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace moviola {
namespace {

std::string grouped(std::size_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string row_range(const std::vector<std::uint32_t>& rows) {
  const auto [least, most] = std::ranges::minmax(rows);
  return least == most ? grouped(most) : grouped(least) + " to " + grouped(most);
}

/// "a, b and c"; just their number if the names are long.
std::string listed_cells(const Results& results, const std::vector<std::size_t>& cells) {
  constexpr std::size_t kLongestList = 70;
  std::string text;
  for (const std::size_t cell : cells) {
    if (!text.empty()) text += cell == cells.back() ? " and " : ", ";
    const std::string name = short_cell_name(results, cell);
    text += name.find(',') == std::string::npos ? name : "(" + name + ")";
  }
  return cells.size() > 1 && text.size() > kLongestList ? counted(cells.size(), "cell") : text;
}

std::string finding_on_best(const Results& results, const Comparison& comparison) {
  const std::size_t best = comparison.standings.front().cell;
  std::string lead =
      fmt::format("{} {}: {} ({}).", loss_sign(results) > 0 ? "Lowest" : "Highest", results.measures[0].name,
                  short_cell_name(results, best), rounded(results.mean(best, 0)));
  std::vector<std::size_t> alike;
  std::size_t worse = 0;
  for (const Standing& standing : comparison.standings) {
    if (standing.to_best.significant()) {
      ++worse;
    } else if (standing.to_best.tested()) {
      alike.push_back(standing.cell);
    }
  }
  if (alike.empty() && worse == 0) return lead;
  const std::size_t others = comparison.standings.size() - 1;
  const std::string rest = others + 1 < comparison.cells ? fmt::format("the next {}", counted(others, "cell"))
                           : others == 1                 ? "the other cell"
                                                         : fmt::format("the other {} cells", others);
  if (worse == others) return fmt::format("{} It is significantly better than {}.", lead, rest);
  if (alike.size() == others) return fmt::format("{} It cannot be told apart from {}.", lead, rest);
  if (alike.empty()) return fmt::format("{} It is significantly better than {} of {}.", lead, worse, rest);
  return fmt::format("{} It cannot be told apart from {}, and is significantly better than {}.", lead,
                     listed_cells(results, alike), counted(worse, "other cell"));
}

std::string finding_on_baseline(const Results& results, const Comparison& comparison) {
  const DesignSummary& design = results.designs[comparison.design];
  const bool tested = comparison.standings.front().to_baseline.tested();
  std::size_t ahead = 0;
  std::vector<std::size_t> winners;
  std::vector<std::size_t> others;
  for (const auto& [cell, to_best, to_baseline] : comparison.standings) {
    const bool is_ahead = loss_sign(results) * to_baseline.difference < 0;
    ahead += is_ahead ? 1 : 0;
    (is_ahead && (!tested || to_baseline.significant()) ? winners : others).push_back(cell);
  }
  const std::string baseline =
      fmt::format("the baseline, {} ({})", design.baseline, rounded(design.baseline_mean));
  if (ahead == 0) return fmt::format("Nothing beats {}.", baseline);
  if (winners.empty()) {
    return fmt::format(
        "Nothing beats {}, by more than chance could explain: the lead is too small or the rows too few.",
        baseline);
  }
  const std::string relation = tested ? "significantly better than" : "ahead of";
  if (comparison.cells == 1) return fmt::format("The model is {} {}.", relation, baseline);
  if (winners.size() == comparison.cells) return fmt::format("Every cell is {} {}.", relation, baseline);
  if (comparison.standings.size() < comparison.cells) {
    return fmt::format("Of the best {}, {} {} {} {}.", comparison.standings.size(), winners.size(),
                       winners.size() == 1 ? "is" : "are", relation, baseline);
  }
  if (others.size() < winners.size())
    return fmt::format("All but {} are {} {}.", listed_cells(results, others), relation, baseline);
  return fmt::format("Only {} {} {} {}.", listed_cells(results, winners), winners.size() == 1 ? "is" : "are",
                     relation, baseline);
}

/// Empty if the design's cells were tested, or there was nothing to test.
std::string why_untested(const Results& results, const Comparison& comparison) {
  const DesignSummary& design = results.designs[comparison.design];
  if (has_one_test_set(design)) {
    return design.repeats > 1 ? "There is one fixed test set, so the spread is seed noise only and no "
                                "difference is tested for significance."
                              : "There is one test set, so no difference is tested for significance.";
  }
  const auto untested = [](const Contrast& contrast) {
    return !std::isnan(contrast.difference) && !contrast.tested();
  };
  const bool any = std::ranges::any_of(comparison.standings, [&](const Standing& standing) {
    return untested(standing.to_best) || untested(standing.to_baseline);
  });
  if (!any) return "";
  return fmt::format("No test where {} is undefined on a fold; list another metric first to get one.",
                     results.measures[0].name);
}

/// A variant's label is a name already.
std::string without_variant_key(std::string text) {
  constexpr std::string_view kKey = "variant=";
  const std::size_t at = text.find(kKey);
  return at == 0 || (at != std::string::npos && text[at - 1] == ' ') ? text.erase(at, kKey.size()) : text;
}

bool is_long_vector(const Check& check) {
  constexpr std::size_t kLongestShown = 24;
  return check.published_values.size() > 1 &&
         std::max(check.published.size(), check.obtained.size()) > kLongestShown;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(
      clean, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return clean;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

int decimals_for(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value) || value == 0; });
  if (std::ranges::all_of(values, [](double value) { return value == std::round(value); })) return 0;
  for (double& value : values) value = std::abs(value);
  // The median, so that one cell that blew up does not take the digits of the others.
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return std::clamp(3 - static_cast<int>(std::floor(std::log10(*middle))), 0, 7);
}

std::string rounded(double value, int decimals) {
  if (std::isnan(value)) return "";
  const double size = std::abs(value);
  if (size >= 1e7 || (size > 0 && size < std::pow(10.0, 1 - decimals) && value != std::round(value)))
    return size >= 1e-4 && size < 1e7 ? fmt::format("{:#.2g}", value) : fmt::format("{:.2e}", value);
  return fmt::format("{:.{}f}", value + 0.0, decimals);
}

std::string rounded(double value) { return rounded(value, decimals_for({value})); }

std::string setting_name(const Results& results, std::size_t cell, std::size_t axis) {
  const std::string& label = results.label(cell, axis);
  const bool needs_key =
      parse_number(label) || label == "true" || label == "false" || label == "none" || label.starts_with('[');
  return needs_key ? results.axes[axis].key + "=" + label : label;
}

std::string short_cell_name(const Results& results, std::size_t cell) {
  std::string name;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
    if (!results.label(cell, axis).empty())
      name += (name.empty() ? "" : ", ") + setting_name(results, cell, axis);
  }
  return name.empty() ? results.name : name;
}

std::string class_name(const DesignSummary& design, std::size_t position) {
  return position < design.class_names.size() ? design.class_names[position]
                                              : format_number(design.class_values[position]);
}

std::string marked_name(const Results& results) {
  return results.name + (results.synthetic ? " (synthetic data)" : "");
}

std::string heading_of(const Results& results) {
  return marked_name(results) + (results.title.empty() ? "" : ": " + results.title);
}

std::string setting_of(const Results& results) {
  const DesignSummary& first = results.designs.front();
  const auto shared = [&](auto DesignSummary::*field) {
    return std::ranges::all_of(results.designs,
                               [&](const DesignSummary& other) { return other.*field == first.*field; });
  };
  std::vector<std::string> parts{has_one_target(results) ? "Target: " + first.target : "Several targets"};
  parts.push_back(shared(&DesignSummary::split) ? first.split : "several kinds of split");
  if (shared(&DesignSummary::train_rows) && shared(&DesignSummary::test_rows)) {
    parts.push_back(
        fmt::format("rows: {} train, {} test", row_range(first.train_rows), row_range(first.test_rows)));
  }
  if (shared(&DesignSummary::test_rows) && first.folds() > 1 && first.split.find("fold") == std::string::npos)
    parts.push_back(counted(first.folds(), "fold"));
  if (shared(&DesignSummary::repeats) && first.repeats > 1) parts.push_back(counted(first.repeats, "repeat"));
  return fmt::format("{}.", fmt::join(parts, "; "));
}

std::string design_name(const Results& results, const Comparison& comparison) {
  if (results.designs.size() == 1) return "";
  // The swept values that all its cells have.
  const std::size_t first = comparison.standings.front().cell;
  std::vector<std::string> shared;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
    const std::string& label = results.label(first, axis);
    const auto same = [&](const Standing& standing) { return results.label(standing.cell, axis) == label; };
    if (!label.empty() && std::ranges::all_of(comparison.standings, same))
      shared.push_back(setting_name(results, first, axis));
  }
  return shared.empty() ? results.designs[comparison.design].target : fmt::to_string(fmt::join(shared, ", "));
}

std::vector<std::string> findings_of(const Results& results, const std::vector<Comparison>& comparisons) {
  constexpr std::size_t kMostDesigns = 8;
  std::vector<std::string> findings;
  std::vector<std::string> caveats;
  for (const Comparison& comparison :
       std::span(comparisons).first(std::min(comparisons.size(), kMostDesigns))) {
    std::vector<std::string> sentences;
    if (comparison.standings.size() > 1) sentences.push_back(finding_on_best(results, comparison));
    if (!std::isnan(results.designs[comparison.design].baseline_mean))
      sentences.push_back(finding_on_baseline(results, comparison));
    const std::string name = design_name(results, comparison);
    if (name.empty()) {
      findings = sentences;
    } else if (!sentences.empty()) {
      findings.push_back(fmt::format("[{}] {}", name, fmt::join(sentences, " ")));
    }
    const std::string caveat = why_untested(results, comparison);
    if (!caveat.empty() && std::ranges::count(caveats, caveat) == 0) caveats.push_back(caveat);
  }
  if (results.designs.size() > 1) {
    const std::size_t described = std::min(comparisons.size(), kMostDesigns);
    caveats.push_back(fmt::format("Cells are compared only with those that have the same data and splits{}.",
                                  described < comparisons.size() || results.cells.size() > kMostRankedCells
                                      ? fmt::format("; {} of {} such groups are described here", described,
                                                    grouped(results.designs.size()))
                                      : ""));
  }
  findings.insert(findings.end(), caveats.begin(), caveats.end());
  return findings;
}

std::string tally_of(const std::vector<Check>& checks) {
  std::vector<std::string> parts;
  const auto add = [&](Verdict verdict, std::string_view one, std::string_view many) {
    const auto count = std::ranges::count(checks, verdict, &Check::verdict);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
  };
  add(Verdict::holds, "holds", "hold");
  add(Verdict::differs, "differs as declared", "differ as declared");
  add(Verdict::fails, "FAILS", "FAIL");
  add(Verdict::unexpectedly_holds, "UNEXPECTEDLY HOLDS", "UNEXPECTEDLY HOLD");
  return fmt::format("{}: {}.", counted(checks.size(), "check"), fmt::join(parts, ", "));
}

std::string subject_of(const Check& check) {
  return check.where.empty() ? check.metric : check.metric + ", " + without_variant_key(check.where);
}

std::string published_in_brief(const Check& check) {
  return is_long_vector(check) ? counted(check.published_values.size(), "value")
                               : without_variant_key(check.published);
}

std::string obtained_in_brief(const Check& check) {
  return is_long_vector(check) && !check.obtained_values.empty()
             ? counted(check.obtained_values.size(), "value")
             : check.obtained;
}

}  // namespace moviola
