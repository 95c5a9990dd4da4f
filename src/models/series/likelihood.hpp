#pragma once

#include <armadillo>
#include <optional>
#include <stop_token>

#include "models/series/kalman.hpp"
#include "models/series/seasons.hpp"

namespace moviola::arima {

/// A difference that needs a gap is a gap. It is empty if the series is too short.
arma::vec differenced(arma::vec series, const Differences& differences);

/// A whole series, whose first values are the earlier levels. Nothing if gaps among those can never be made
/// up for, as when one month has no value in any year.
std::optional<Stretch> stretch_of(const arma::vec& series, const Differences& differences);

/// A series, ready to have its likelihood taken under many processes. It is first centred and scaled so that
/// its differences, taken for white noise, have a variance of 1; what `filter` finds is in those units. It
/// serves one thread.
class Likelihood {
 public:
  /// The series has more values than the differences use up.
  Likelihood(const arma::vec& series, const Differences& differences, bool with_mean, std::stop_token stop);

  enum class Method { quickest, by_steps, by_seasons };

  /// Gives a result for each set of coefficients. The methods agree but for rounding.
  void filter(const Shape& shape, std::span<const std::vector<double>> coefficients,
              std::span<Filtered> results, Method method = Method::quickest) const;

  /// Of the values that count.
  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] double centre() const { return centre_; }
  /// 0 if the differences are all the centre. Nothing is then left to filter.
  [[nodiscard]] double scale() const { return scale_; }

 private:
  [[nodiscard]] bool is_quicker_by_seasons(const Shape& shape) const;
  bool try_by_seasons(const Shape& shape, std::span<const std::vector<double>> coefficients,
                      std::span<Filtered> results) const;
  void prepare_without_gaps(const arma::vec& differences);
  void prepare_with_gaps();
  void divide_stretch(double divisor);

  bool with_mean_;
  std::stop_token stop_;
  double count_;
  double centre_ = 0;
  double scale_ = 0;
  std::optional<Stretch> stretch_;          // Of a series with gaps.
  mutable FilledSeries filled_;             // With gaps, it is made when it is first needed.
  mutable std::vector<Process> processes_;  // Room for `filter`.
};

}  // namespace moviola::arima
