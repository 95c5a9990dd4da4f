#pragma once

#include <compare>
#include <cstddef>
#include <span>
#include <vector>

namespace moviola::arima {

/// The longest lag of any part of a model: enough for two years of days.
inline constexpr std::size_t kMaxLag = 800;

/// How often a series is differenced at a lag of 1, and at a lag of `period`.
struct Differences {
  std::size_t plain = 0;
  std::size_t seasonal = 0;
  std::size_t period = 1;

  [[nodiscard]] std::size_t count() const { return plain + seasonal; }
  /// How many values they use up.
  [[nodiscard]] std::size_t reach() const { return plain + seasonal * period; }
  /// A value is its difference plus these weights times the values 1, 2, ... steps before it.
  [[nodiscard]] std::vector<double> weights() const;
};

/// An ARMA model of the differenced series. Its coefficients are listed in the order of these counts.
struct Shape {
  std::size_t p = 0;
  std::size_t q = 0;
  std::size_t seasonal_p = 0;
  std::size_t seasonal_q = 0;
  std::size_t period = 1;
  bool with_mean = false;

  [[nodiscard]] std::size_t terms() const { return p + q + seasonal_p + seasonal_q; }
  /// The shocks' variance counts too.
  [[nodiscard]] std::size_t parameters() const { return terms() + (with_mean ? 2 : 1); }
  /// The longest lag, and at least 1.
  [[nodiscard]] std::size_t memory() const;
  auto operator<=>(const Shape&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 is mistaken.
};

/// The coefficients of a Shape, by kind. MA coefficients have a plus sign.
template <class Number>
struct Factors {
  Factors(const Shape& shape, std::span<Number> all)
      : ar(all.first(shape.p)),
        ma(all.subspan(shape.p, shape.q)),
        seasonal_ar(all.subspan(shape.p + shape.q, shape.seasonal_p)),
        seasonal_ma(all.last(shape.seasonal_q)) {}

  std::span<Number> ar;
  std::span<Number> ma;
  std::span<Number> seasonal_ar;
  std::span<Number> seasonal_ma;
};

/// Turns each factor's partial autocorrelations into its coefficients. Any between -1 and 1 give a stationary
/// and invertible process (Jones 1980).
void partials_to_coefficients(const Shape& shape, std::span<double> values);

/// An ARMA process with shocks of variance 1, with its seasonal factors multiplied out.
struct Process {
  /// The autocovariances are NaN unless the process is stationary.
  void set(const Shape& shape, std::span<const double> coefficients);
  [[nodiscard]] std::size_t memory() const { return ar.size(); }

  std::vector<double> ar;               ///< From lag 1 to the memory.
  std::vector<double> ma;               ///< Likewise.
  std::vector<double> autocovariances;  ///< From lag 0.
};

}  // namespace moviola::arima
