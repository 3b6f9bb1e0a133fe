// Affine arithmetic in doubles, together with interval arithmetic.
//
// A form is a centre, plus a coefficient times each of some noise symbols, plus a remainder. It
// *holds* a number, for given values of the symbols in [-1, 1], if the number is within the
// remainder's radius of that sum and lies in the form's range. Forms that share a symbol are
// correlated, so x - x is zero, and a rotation does not widen what it turns.
//
// Guaranteed: if the operands hold some numbers, the result holds the exact result for the same
// values of the symbols, or else its range is not finite. That range is never wider than the
// result of DoubleInterval on the operands' ranges.
#pragma once

#include <array>
#include <span>

#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge {

class AffineForm {
public:
  using Symbol = std::uint32_t;
  struct Term {
    double coefficient;
    Symbol symbol;
  };
  /// Beyond so many terms, the smallest join the remainder.
  static constexpr std::size_t capacity = 24;

  /// Zero.
  AffineForm() = default;
  /// Holds every number of the range, whatever the symbols.
  explicit AffineForm(DoubleInterval range);

  [[nodiscard]] DoubleInterval range() const { return range_; }
  [[nodiscard]] double centre() const { return centre_; }
  /// By rising symbol.
  [[nodiscard]] std::span<const Term> terms() const { return {terms_.data(), size_}; }
  [[nodiscard]] double radius() const { return radius_; }

  /// Makes the remainder a term, so that it can cancel later. The symbol must be above those of the
  /// form and have no value yet. For a number that the form held, it has one value at which the
  /// form still does.
  void name_remainder(Symbol symbol);
  /// For a number that is known to lie in `known`.
  void intersect(DoubleInterval known);

  friend AffineForm operator-(AffineForm a);
  friend AffineForm operator+(const AffineForm& a, const AffineForm& b);
  friend AffineForm operator-(const AffineForm& a, const AffineForm& b);
  friend AffineForm operator*(const AffineForm& a, const AffineForm& b);
  /// The result says nothing if the range of b contains zero.
  friend AffineForm operator/(const AffineForm& a, const AffineForm& b);
  friend AffineForm square(const AffineForm& a);
  /// The result says nothing if the range reaches below zero.
  friend AffineForm sqrt(const AffineForm& a);
  friend AffineForm abs(const AffineForm& a);

private:
  /// Holds p a + q b + c for any c of `offset`, given that this lies in `known`.
  static AffineForm combine(double p, const AffineForm& a, double q, const AffineForm& b,
                            DoubleInterval offset, DoubleInterval known);
  /// Keeps the largest `most` of the terms, and adds the rest to the radius.
  void keep_largest(std::span<const Term> terms, std::size_t most);

  DoubleInterval range_;
  double centre_ = 0;
  double radius_ = 0;
  std::size_t size_ = 0;
  std::array<Term, capacity> terms_{};
};

/// A point near the middle of a finite interval, and within it.
inline DoubleInterval middle(DoubleInterval x) {
  const double point = std::min(std::max(x.lo / 2 + x.hi / 2, x.lo), x.hi);
  return {point, point};
}

} // namespace ulpgauge
