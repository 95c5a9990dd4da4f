#include "models/mlp/schedules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/mlp/trainer.hpp"

namespace moviola::mlp {
namespace {

/// Lowers the rate each time that the validation loss stalls, and ends training when that no longer helps.
class Plateaus {
 public:
  Plateaus(double rate, std::size_t patience, double first_loss)
      : rate_(rate), patience_(patience), first_loss_(first_loss), to_beat_(first_loss) {}

  [[nodiscard]] double rate() const { return rate_; }
  [[nodiscard]] bool finished() const { return stalls_ == kStalls; }

  void observe(double loss) {
    // The second term ends the endless small gains on data without noise.
    if (loss < to_beat_ - std::max(1e-3 * to_beat_, 1e-5 * first_loss_)) {
      to_beat_ = loss;
      waited_ = 0;
    } else if (++waited_ == patience_) {
      waited_ = 0;
      rate_ /= kRateDivisor;
      ++stalls_;
    }
  }

 private:
  static constexpr int kStalls = 3;
  static constexpr double kRateDivisor = 4;

  double rate_;
  std::size_t patience_;
  double first_loss_;
  double to_beat_;
  std::size_t waited_ = 0;
  int stalls_ = 0;
};

class Training {
 public:
  Training(const Network& blank, const Options& options, const Samples& samples, const Random& random)
      : blank_(blank),
        options_(options),
        examples_(samples),
        identity_(samples.identity),
        random_(random),
        rows_(samples.y.n_elem) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  [[nodiscard]] Trained one_at_a_time() const {
    Trainer trainer = trainer_of(rows_);
    std::size_t capped = 0;
    for (int epoch = 0; epoch < options_.epochs; ++epoch) capped += trainer.run_one_at_a_time();
    trainer.require_no_divergence();
    Trained trained{trainer.network(), static_cast<std::size_t>(options_.epochs)};
    if (capped > 0) {
      trained.cap_reached = fmt::format("mlp reached max_steps ({}) on {} rows", options_.max_steps, capped);
    }
    return trained;
  }

  /// Trains on every row, for so many epochs, each at `rate_of(epoch)`.
  template <class RateOf>
  [[nodiscard]] Trained for_epochs(std::size_t epochs, RateOf rate_of) const {
    Trainer trainer = trainer_of(rows_);
    for (std::size_t epoch = 0; epoch < epochs; ++epoch) trainer.run_epoch(rate_of(epoch));
    trainer.require_no_divergence();
    return {trainer.network(), epochs};
  }

  /// A few held-out rows say little, so on a small table several folds train side by side to find when to
  /// stop. A last network repeats their course on every row, unless it can spare those held out: many, and
  /// neither the latest nor whole groups.
  [[nodiscard]] Trained stopping_early() const {
    constexpr std::size_t kEnoughHeldOut = 1000;
    constexpr std::size_t kMostHeldOut = 5000;
    const std::size_t held = std::clamp<std::size_t>(options_.validation * rows_.size(), 1,
                                                     std::min(rows_.size() - 1, kMostHeldOut));
    std::vector<Trial> folds = make_folds(held, std::min(kMostFolds, (kEnoughHeldOut + held - 1) / held));
    const auto validation_loss = [&] {
      double loss = 0;
      for (Trial& fold : folds) loss += fold.share * fold.trainer.mean_loss(fold.held_out);
      return loss;
    };
    double best_loss = validation_loss();
    Trained best{folds[0].trainer.network()};
    Plateaus plateaus(options_.learning_rate, patience(), best_loss);
    std::vector<double> rates;
    while (!plateaus.finished() && std::ssize(rates) < options_.epochs) {
      rates.push_back(plateaus.rate());
      for (Trial& fold : folds) fold.trainer.run_epoch(rates.back());
      const double loss = validation_loss();
      plateaus.observe(loss);
      if (loss < best_loss) {
        best_loss = loss;
        best = {folds[0].trainer.network(), rates.size()};
      }
    }
    for (Trial& fold : folds) fold.trainer.require_no_divergence();
    if (held < kEnoughHeldOut || !identity_.time.empty() || !identity_.group.empty()) {
      best = for_epochs(best.epochs, [&](std::size_t epoch) { return rates[epoch]; });
    }
    if (!plateaus.finished()) {
      best.cap_reached = fmt::format("mlp reached epochs ({}) before it stopped early", options_.epochs);
    }
    return best;
  }

 private:
  struct Trial {
    Rows held_out;
    double share;  // Groups can make folds uneven.
    Trainer trainer;
  };

  /// All start from the same draw, so that the folds' course suits the last network.
  [[nodiscard]] Trainer trainer_of(Rows rows) const {
    return {blank_, options_, examples_, std::move(rows), random_.child("training")};
  }

  [[nodiscard]] std::vector<Trial> make_folds(std::size_t held, std::size_t most) const {
    std::vector<Trial> folds;
    folds.reserve(most);
    for (Fold& fold : validation_folds(identity_, rows_.size(), held, most, random_.child("folds"))) {
      const double share = static_cast<double>(fold.test.size()) / held;
      folds.push_back({std::move(fold.test), share, trainer_of(std::move(fold.train))});
    }
    return folds;
  }

  [[nodiscard]] std::size_t patience() const {
    constexpr std::size_t kLeastEpochs = 5;
    constexpr std::size_t kLeastSteps = 100;
    const std::size_t steps_per_epoch = (rows_.size() + options_.batch_size - 1) / options_.batch_size;
    return options_.patience.value_or(std::max(kLeastEpochs, kLeastSteps / steps_per_epoch));
  }

  const Network& blank_;
  const Options& options_;
  Examples examples_;
  const RowIdentity& identity_;
  Random random_;
  Rows rows_;
};

}  // namespace

Trained train(const Network& blank, const Options& options, const Samples& samples, const Random& random) {
  const Training training(blank, options, samples, random);
  if (options.schedule == Schedule::one_at_a_time) return training.one_at_a_time();
  if (options.early_stopping) return training.stopping_early();
  return training.for_epochs(options.epochs, [&](std::size_t /*epoch*/) { return options.learning_rate; });
}

}  // namespace moviola::mlp
