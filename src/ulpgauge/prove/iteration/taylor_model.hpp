// Taylor models of order two, in doubles, together with interval arithmetic.
//
// A model is a polynomial of degree two in some symbols, a remainder and a range. It *holds* a
// number, for given values of the symbols in [-1, 1], if the number is within the remainder's
// radius of the polynomial and lies in the range. An AffineForm bounds each product's curvature on
// its own. Here curvatures cancel, as those of a Kalman filter mostly do, so far wider boxes stay
// stable.
//
// Guaranteed: if the operands hold some numbers, the result holds the exact result for the same
// values of the symbols, or else its range is not finite.
#pragma once

#include <cstddef>
#include <vector>

#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge::run_proof {

class TaylorModel {
public:
  /// Zero.
  TaylorModel() = default;
  /// Holds every number of the range, whatever the symbols.
  explicit TaylorModel(DoubleInterval range);
  /// Has no remainder, and holds each number of a finite range at some value of this symbol.
  static TaylorModel variable(DoubleInterval range, std::size_t symbol);

  /// Of a model in so many symbols, the constant apart.
  static constexpr std::size_t terms_in(std::size_t symbols) { return symbols * (symbols + 3) / 2; }

  [[nodiscard]] DoubleInterval range() const { return range_; }
  [[nodiscard]] double centre() const { return centre_; }
  /// For each symbol k: its own coefficient, and then those of its products with symbols 0 to k.
  [[nodiscard]] const std::vector<double>& terms() const { return terms_; }
  /// The coefficient of a symbol by itself.
  [[nodiscard]] double slope(std::size_t symbol) const {
    return symbol < symbols_ ? terms_[terms_in(symbol)] : 0;
  }
  /// The constant and the terms in the first symbols only, with no remainder. It says nothing if
  /// their sum may overflow.
  [[nodiscard]] TaylorModel polynomial(std::size_t symbols) const;
  /// Bounds what `polynomial(symbols)` and the slopes of the other symbols leave out.
  [[nodiscard]] double rest_beyond(std::size_t symbols) const;

  /// For a number that is known to lie in `known`.
  void intersect(DoubleInterval known);

  friend TaylorModel operator-(TaylorModel a);
  friend TaylorModel operator+(const TaylorModel& a, const TaylorModel& b);
  friend TaylorModel operator-(const TaylorModel& a, const TaylorModel& b);
  friend TaylorModel operator*(const TaylorModel& a, const TaylorModel& b);
  /// The result says nothing if the range of b contains zero.
  friend TaylorModel operator/(const TaylorModel& a, const TaylorModel& b);
  /// The result says nothing if the range reaches below zero.
  friend TaylorModel sqrt(const TaylorModel& a);
  friend TaylorModel abs(const TaylorModel& a);

private:
  /// The terms of p a + q b, rounded to nearest, and nothing else.
  static TaylorModel mix(double p, const TaylorModel& a, double q, const TaylorModel& b);
  /// Holds p a + q b, given that this lies in `known`.
  static TaylorModel combine(double p, const TaylorModel& a, double q, const TaylorModel& b,
                             DoubleInterval known);
  /// Sets the sums and the range, once the terms and the radius are set.
  void finish(DoubleInterval known);
  [[nodiscard]] double size() const { return std::abs(centre_) + linear_ + quadratic_; }

  DoubleInterval range_;
  double centre_ = 0;
  double radius_ = 0;
  std::size_t symbols_ = 0;
  std::vector<double> terms_;
  /// At least the sums of the coefficients' sizes, for each degree.
  double linear_ = 0;
  double quadratic_ = 0;
};

} // namespace ulpgauge::run_proof
