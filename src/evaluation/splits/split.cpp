#include "evaluation/splits/split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>
#include <unordered_map>

#include "evaluation/splits/walk_forward.hpp"

namespace moviola {
namespace {

constexpr int kNeverTested = -1;

struct Dealing {
  bool shuffle = true;
  bool stratify = false;
  std::optional<Name> group;
};

/// Rows that stay together: a group, or a single row.
struct Unit {
  std::uint32_t id = 0;
  std::uint32_t size = 0;
  double target_sum = 0;
};

struct Deck {
  std::vector<Unit> units;  ///< In dealing order.
  std::vector<std::uint32_t> unit_of_row;
};

Deck make_deck(const Problem& problem, const Rows& rows, const Dealing& dealing, Random& random) {
  Deck deck;
  const Column* group = dealing.group ? &problem.table().use(*dealing.group) : nullptr;
  std::unordered_map<double, std::uint32_t> ids;
  deck.unit_of_row.reserve(rows.size());
  for (const auto row : rows) {
    const auto next = static_cast<std::uint32_t>(deck.units.size());
    const std::uint32_t id =
        group != nullptr ? ids.try_emplace(group->values[row], next).first->second : next;
    if (id == next) deck.units.push_back({id});
    deck.units[id].size += 1;
    deck.units[id].target_sum += problem.truth()[row];
    deck.unit_of_row.push_back(id);
  }
  if (dealing.shuffle) random.shuffle(std::span(deck.units));
  if (dealing.stratify) {
    std::ranges::stable_sort(deck.units, {}, [](const Unit& unit) { return unit.target_sum / unit.size; });
  }
  return deck;
}

Partition partition_by(const Rows& rows, const Deck& deck, const std::vector<int>& fold_of_unit,
                       std::size_t folds) {
  Partition partition{.test_sizes = std::vector<std::uint32_t>(folds)};
  std::vector<int> fold_of_row;
  fold_of_row.reserve(rows.size());
  for (const auto unit : deck.unit_of_row) {
    fold_of_row.push_back(fold_of_unit[unit]);
    if (fold_of_row.back() != kNeverTested) ++partition.test_sizes[fold_of_row.back()];
  }
  for (const auto size : partition.test_sizes) partition.train_sizes.push_back(rows.size() - size);
  partition.fold = [rows, fold_of_row = std::move(fold_of_row)](std::size_t index) {
    Fold fold;
    fold.train.reserve(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      (fold_of_row[at] == static_cast<int>(index) ? fold.test : fold.train).push_back(rows[at]);
    }
    return fold;
  };
  return partition;
}

/// The splits that deal rows or groups out to folds.
class DealtSplit : public Split {
 public:
  explicit DealtSplit(Dealing dealing) : dealing_(std::move(dealing)) {}
  [[nodiscard]] SplitPtr inner(int folds) const override;
  [[nodiscard]] bool is_random() const override { return dealing_.shuffle; }
  [[nodiscard]] bool in_time_order() const override { return false; }
  [[nodiscard]] std::vector<Name> columns() const override {
    return dealing_.group ? std::vector{*dealing_.group} : std::vector<Name>();
  }

 protected:
  [[nodiscard]] std::string qualified(const std::string& name) const {
    return name + (dealing_.stratify ? ", stratified" : "") +
           (dealing_.group ? ", grouped by " + dealing_.group->text : "");
  }
  void require_units(const Deck& deck, std::size_t needed) const {
    if (deck.units.size() >= needed) return;
    throw FitError(fmt::format("{} needs at least {} {}, and there are {}", description(), needed,
                               dealing_.group ? "groups" : "rows", deck.units.size()));
  }

  Dealing dealing_;
};

class KFold : public DealtSplit {
 public:
  KFold(std::size_t folds, Dealing dealing) : DealtSplit(std::move(dealing)), folds_(folds) {}
  [[nodiscard]] std::string description() const override {
    return qualified(fmt::format("{}-fold cross-validation", folds_));
  }

  [[nodiscard]] Partition partition(const Problem& problem, const Rows& rows, Random random) const override {
    Deck deck = make_deck(problem, rows, dealing_, random);
    require_units(deck, folds_);
    if (dealing_.stratify && dealing_.shuffle && problem.target().class_values.empty()) {
      // A numeric target has no ties for the shuffle to act on, so each hand of neighbours is shuffled.
      for (std::size_t at = 0; at < deck.units.size(); at += folds_) {
        random.shuffle(std::span(deck.units).subspan(at, std::min(folds_, deck.units.size() - at)));
      }
    }
    return partition_by(rows, deck, dealing_.stratify || dealing_.group ? to_lightest(deck) : in_blocks(deck),
                        folds_);
  }

 private:
  /// The first folds take the odd rows.
  [[nodiscard]] std::vector<int> in_blocks(const Deck& deck) const {
    const std::size_t count = deck.units.size();
    std::vector<int> fold_of_unit(count);
    auto unit = deck.units.begin();
    for (std::size_t fold = 0; fold < folds_; ++fold) {
      for (std::size_t left = count / folds_ + (fold < count % folds_ ? 1 : 0); left > 0; --left) {
        fold_of_unit[(unit++)->id] = static_cast<int>(fold);
      }
    }
    return fold_of_unit;
  }

  [[nodiscard]] std::vector<int> to_lightest(const Deck& deck) const {
    using Load = std::pair<std::size_t, int>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (std::size_t fold = 0; fold < folds_; ++fold) loads.emplace(0, fold);
    std::vector<int> fold_of_unit(deck.units.size());
    for (const Unit& unit : deck.units) {
      const auto [size, fold] = loads.top();
      loads.pop();
      fold_of_unit[unit.id] = fold;
      loads.emplace(size + unit.size, fold);
    }
    return fold_of_unit;
  }

  std::size_t folds_;
};

SplitPtr DealtSplit::inner(int folds) const { return std::make_shared<KFold>(folds, dealing_); }

class Holdout : public DealtSplit {
 public:
  Holdout(double test, Dealing dealing) : DealtSplit(std::move(dealing)), test_(test) {}
  [[nodiscard]] std::string description() const override {
    return qualified(
        fmt::format("a holdout of {} {:g}%", dealing_.shuffle ? "a random" : "the last", 100 * test_));
  }
  [[nodiscard]] bool in_time_order() const override {
    return !dealing_.shuffle && !dealing_.stratify && !dealing_.group;
  }
  [[nodiscard]] SplitPtr inner(int folds) const override {
    return in_time_order() ? forward_folds(folds) : DealtSplit::inner(folds);
  }

  [[nodiscard]] Partition partition(const Problem& problem, const Rows& rows, Random random) const override {
    const Deck deck = make_deck(problem, rows, dealing_, random);
    require_units(deck, 2);
    const std::size_t count = deck.units.size();
    constexpr double kRounding = 1e-9;  // 0.07 * 100 is a little over 7.
    const std::size_t tested = std::clamp<std::size_t>(std::ceil(test_ * count - kRounding), 1, count - 1);
    // Strata lie side by side in the deck, so evenly spaced picks take each one's share.
    const std::size_t offset = dealing_.shuffle ? random.below(count) : count - 1;
    std::vector<int> fold_of_unit(count, kNeverTested);
    for (std::size_t pick = 0; pick < tested; ++pick) {
      fold_of_unit[deck.units[dealing_.stratify ? (pick * count + offset) / tested : count - 1 - pick].id] =
          0;
    }
    return partition_by(rows, deck, fold_of_unit, 1);
  }

 private:
  double test_;
};

class LeaveOneOut : public DealtSplit {
 public:
  explicit LeaveOneOut(std::optional<Name> group)
      : DealtSplit({.shuffle = false, .group = std::move(group)}) {}
  [[nodiscard]] std::string description() const override { return qualified("leave-one-out"); }
  [[nodiscard]] SplitPtr inner(int folds) const override {
    return std::make_shared<KFold>(folds, Dealing{.group = dealing_.group});
  }

  [[nodiscard]] Partition partition(const Problem& problem, const Rows& rows, Random random) const override {
    const Deck deck = make_deck(problem, rows, dealing_, random);
    require_units(deck, 2);
    std::vector<int> fold_of_unit;
    for (const Unit& unit : deck.units) fold_of_unit.push_back(static_cast<int>(unit.id));
    return partition_by(rows, deck, fold_of_unit, deck.units.size());
  }
};

class FileSplit : public Split {
 public:
  explicit FileSplit(Name path) : path_(std::move(path)) {}
  [[nodiscard]] std::string description() const override {
    return "the test file " + resolve_path(path_).filename().string();
  }
  [[nodiscard]] std::optional<Name> test_file() const override { return path_; }
  [[nodiscard]] SplitPtr inner(int folds) const override { return std::make_shared<KFold>(folds, Dealing()); }

  [[nodiscard]] Partition partition(const Problem& problem, const Rows& rows,
                                    Random /*random*/) const override {
    const Fold fold{rows, problem.test_file_rows()};
    if (fold.train.empty() || fold.test.empty())
      throw FitError("the data set and the test file both need rows");
    return {{static_cast<std::uint32_t>(fold.train.size())},
            {static_cast<std::uint32_t>(fold.test.size())},
            [fold](std::size_t) { return Fold(fold); }};
  }

 private:
  Name path_;
};

std::optional<Name> read_group(Parameters& parameters) {
  return parameters.optional_name("group",
                                  "Rows with one value in this column, such as an athlete's, stay together.");
}

Dealing read_dealing(Parameters& parameters) {
  return {parameters.flag("shuffle", true, "Deal rows at random, anew in each repeat, rather than in order."),
          parameters.flag("stratify", false, "Keep the target's distribution alike in every part."),
          read_group(parameters)};
}

SplitPtr read_kfold(Parameters& parameters) {
  const int folds = parameters.integer("folds", 5, Range::at_least(2), "How many.");
  return std::make_shared<KFold>(folds, read_dealing(parameters));
}

SplitPtr read_holdout(Parameters& parameters) {
  const double test =
      parameters.real("test", 0.2, Range::inside(0, 1), "The share of rows or groups, rounded up.");
  return std::make_shared<Holdout>(test, read_dealing(parameters));
}

SplitPtr read_file_split(Parameters& parameters) {
  return std::make_shared<FileSplit>(parameters.name(
      "path", kRequired, "Read like the data set. Rows with a blank target are only predicted."));
}

}  // namespace

const Registry<Component<SplitPtr>>& splits() {
  static const Registry<Component<SplitPtr>> registry(
      "split",
      {{"kfold", "Each row is tested once.", read_kfold},
       {"holdout",
        "One test set. Without shuffling it is the last rows, and tuning then looks only backwards.",
        read_holdout},
       {"leave_one_out", "A fold per row, or per group.",
        [](Parameters& parameters) { return std::make_shared<LeaveOneOut>(read_group(parameters)); }},
       {"file", "Trains on the whole data set and tests on another file.", read_file_split},
       {"walk_forward", "Refits for each period on the dates before it. A date is never split.",
        read_walk_forward}},
      "kfold");
  return registry;
}

}  // namespace moviola
