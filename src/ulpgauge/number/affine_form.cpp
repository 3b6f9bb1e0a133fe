// Each operation is written, by an identity, as a linear function of its operands plus a rest that
// intervals enclose. The linear function may be chosen freely, so only `combine` has to round.
#include "ulpgauge/number/affine_form.hpp"

#include <functional>

#include "ulpgauge/number/ball.hpp"

namespace ulpgauge {
namespace {

/// At most so many roundings lie on any term of a sum over the terms of two forms.
constexpr double sum_roundings = 2 * AffineForm::capacity + 2;

const AffineForm zero;

DoubleInterval point(double x) { return {x, x}; }

/// The farthest that x reaches from a point.
double reach(DoubleInterval x, double from) {
  return std::max(add_up(x.hi, -from), add_up(from, -x.lo));
}

/// DoubleInterval promises nothing for an operand that is not finite, so a chain of its operations
/// must stop at the first such result.
DoubleInterval checked_sum(DoubleInterval a, DoubleInterval b) {
  return a.is_finite() && b.is_finite() ? a + b : DoubleInterval::whole();
}

DoubleInterval checked_product(DoubleInterval a, DoubleInterval b) {
  return a.is_finite() && b.is_finite() ? a * b : DoubleInterval::whole();
}

} // namespace

AffineForm::AffineForm(DoubleInterval range) : range_(DoubleInterval::whole()), radius_(infinity) {
  if (range.is_finite()) {
    range_ = range;
    centre_ = middle(range).lo;
    radius_ = reach(range, centre_);
  }
}

void AffineForm::keep_largest(std::span<const Term> terms, std::size_t most) {
  double limit = 0; // The size of the largest term that goes.
  if (terms.size() > most) {
    std::array<double, 2 * capacity> sizes{};
    std::ranges::transform(terms, sizes.begin(), [](Term t) { return std::abs(t.coefficient); });
    std::nth_element(sizes.data(), &sizes[most], sizes.data() + terms.size(), std::greater());
    limit = sizes[most];
  }
  double dropped = 0;
  size_ = 0;
  for (const Term term : terms) {
    if (std::abs(term.coefficient) > limit) {
      terms_[size_++] = term;
    } else {
      dropped += std::abs(term.coefficient);
    }
  }
  // Sums lose nothing to underflow, but the product in bound_above may.
  radius_ = dropped == 0
                ? radius_
                : add_up(radius_, bound_above(std::max(dropped, radius_floor), sum_roundings));
}

void AffineForm::name_remainder(Symbol symbol) {
  if (radius_ == 0) {
    return;
  }
  keep_largest(terms(), capacity - 1);
  if (std::isfinite(radius_)) {
    terms_[size_++] = {radius_, symbol};
    radius_ = 0;
  }
}

void AffineForm::intersect(DoubleInterval known) {
  if (!known.is_finite()) {
    return;
  }
  const DoubleInterval both{std::max(range_.lo, known.lo), std::min(range_.hi, known.hi)};
  // If they do not meet, there is no number to hold.
  range_ = both.lo <= both.hi ? both : known;
  if (!(2 * radius_ < range_.hi - range_.lo)) {
    *this = AffineForm(range_); // The range alone says more.
  }
}

AffineForm AffineForm::combine(double p, const AffineForm& a, double q, const AffineForm& b,
                               DoubleInterval offset, DoubleInterval known) {
  const DoubleInterval centre =
      checked_sum(checked_sum(checked_product(point(p), point(a.centre_)),
                              checked_product(point(q), point(b.centre_))),
                  offset);
  std::array<Term, 2 * capacity> merged; // NOLINT(*-member-init)
  std::size_t count = 0;
  double size = 0;
  double spread = 0;
  for (std::size_t i = 0, j = 0; i < a.size_ || j < b.size_;) {
    const bool in_a = j == b.size_ || (i < a.size_ && a.terms_[i].symbol <= b.terms_[j].symbol);
    const bool in_b = i == a.size_ || (j < b.size_ && b.terms_[j].symbol <= a.terms_[i].symbol);
    const Symbol symbol = in_a ? a.terms_[i].symbol : b.terms_[j].symbol;
    const double left = in_a ? p * a.terms_[i++].coefficient : 0;
    const double right = in_b ? q * b.terms_[j++].coefficient : 0;
    merged[count++] = {left + right, symbol};
    size += std::abs(left) + std::abs(right);
    spread += std::abs(left + right);
  }
  if (!centre.is_finite() || !std::isfinite(size + a.radius_ + b.radius_)) {
    return AffineForm(known);
  }
  // A coefficient is a sum of two products, so each passes through two roundings. The floor in
  // ball_radius covers every underflow here.
  const double rounding = Ball::around_sum(0, bound_above(size, sum_roundings), 2).radius;
  AffineForm result(centre);
  result.radius_ = detail::ball_radius(result.radius_ + std::abs(p) * a.radius_ +
                                       std::abs(q) * b.radius_ + rounding);
  const double half = detail::ball_radius(bound_above(spread, sum_roundings) + result.radius_);
  result.range_ = checked_sum(point(result.centre_), {-half, half});
  if (!result.range_.is_finite()) {
    return AffineForm(known);
  }
  result.keep_largest({merged.data(), count}, capacity);
  result.intersect(known);
  return result;
}

AffineForm operator-(AffineForm a) {
  a.range_ = -a.range_;
  a.centre_ = -a.centre_;
  for (std::size_t k = 0; k < a.size_; ++k) {
    a.terms_[k].coefficient = -a.terms_[k].coefficient;
  }
  return a;
}

AffineForm operator+(const AffineForm& a, const AffineForm& b) {
  return AffineForm::combine(1, a, 1, b, {}, checked_sum(a.range_, b.range_));
}

AffineForm operator-(const AffineForm& a, const AffineForm& b) {
  return AffineForm::combine(1, a, -1, b, {}, checked_sum(a.range_, -b.range_));
}

/// a b = n a + m b - m n + (a - m) (b - n)
AffineForm operator*(const AffineForm& a, const AffineForm& b) {
  const DoubleInterval known = checked_product(a.range_, b.range_);
  if (!known.is_finite()) {
    return AffineForm(known);
  }
  const DoubleInterval m = middle(a.range_);
  const DoubleInterval n = middle(b.range_);
  const DoubleInterval rest = checked_sum(checked_product(a.range_ - m, b.range_ - n), -(m * n));
  return AffineForm::combine(n.lo, a, m.lo, b, rest, known);
}

/// a / b = q + (a - q b) / b. With q near the quotient, what a and b share cancels in the bracket,
/// so an interval will do for 1 / b.
AffineForm operator/(const AffineForm& a, const AffineForm& b) {
  if (!a.range_.is_finite() || !b.range_.is_finite() || b.range_.contains_zero()) {
    return AffineForm(DoubleInterval::whole());
  }
  const DoubleInterval known = a.range_ / b.range_;
  const double q = middle(a.range_).lo / middle(b.range_).lo;
  const AffineForm rest = AffineForm::combine(1, a, -q, b, {}, DoubleInterval::whole()) *
                          AffineForm(point(1) / b.range_);
  return AffineForm::combine(1, rest, 0, zero, point(q), known);
}

/// a^2 = 2 m a - m^2 + (a - m)^2
AffineForm square(const AffineForm& a) {
  if (!a.range_.is_finite() || !square(a.range_).is_finite()) {
    return AffineForm(DoubleInterval::whole());
  }
  const DoubleInterval m = middle(a.range_);
  return AffineForm::combine(2 * m.lo, a, 0, zero, checked_sum(square(a.range_ - m), -square(m)),
                             square(a.range_));
}

/// sqrt(a) = s + (a - s^2) / (sqrt(a) + s), for any s > 0.
AffineForm sqrt(const AffineForm& a) {
  if (!a.range_.is_finite() || a.range_.lo < 0) {
    return AffineForm(DoubleInterval::whole());
  }
  const DoubleInterval known = sqrt(a.range_);
  const DoubleInterval s = middle(known);
  if (s.lo == 0) {
    return AffineForm(known);
  }
  const AffineForm rest = (a - AffineForm(square(s))) * AffineForm(point(1) / (known + s));
  return AffineForm::combine(1, rest, 0, zero, s, known);
}

/// For any |s| <= 1, |a| - s a is convex and not negative, so it is largest at an end. The chord's
/// slope makes the ends equal.
AffineForm abs(const AffineForm& a) {
  const auto [lo, hi] = a.range_;
  if (lo >= 0 || !a.range_.is_finite()) {
    return a;
  }
  if (hi <= 0) {
    return -a;
  }
  const double s = std::clamp((hi + lo) / (hi - lo), -1.0, 1.0);
  const double most = std::max(mul_up(hi, add_up(1, -s)), mul_up(-lo, add_up(1, s)));
  return AffineForm::combine(s, a, 0, zero, {0, most}, abs(a.range_));
}

} // namespace ulpgauge
