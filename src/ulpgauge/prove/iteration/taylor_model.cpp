#include "ulpgauge/prove/iteration/taylor_model.hpp"

#include <utility>

#include "ulpgauge/number/affine_form.hpp"
#include "ulpgauge/prove/iteration/matrix.hpp"

namespace ulpgauge::run_proof {
namespace {

constexpr DoubleInterval unknown = DoubleInterval::whole();

TaylorModel constant(double x) { return TaylorModel({x, x}); }

bool have_values(const TaylorModel& a, const TaylorModel& b) {
  return a.range().is_finite() && b.range().is_finite();
}

/// Bounds the roundings in sums of at most four products, where `size` sums the products' sizes.
double roundings_in(double size) { return Ball::around_sum(0, sum_above(size, 8), 4).radius; }

} // namespace

TaylorModel::TaylorModel(DoubleInterval range) : range_(unknown), radius_(infinity) {
  if (range.is_finite()) {
    range_ = range;
    centre_ = middle(range).lo;
    radius_ = (range - middle(range)).magnitude();
  }
}

// It does without `finish`, which gives up the terms for a remainder if their sum may overflow.
TaylorModel TaylorModel::variable(DoubleInterval range, std::size_t symbol) {
  TaylorModel model(range);
  if (range.is_finite() && !range.is_point()) {
    model.symbols_ = symbol + 1;
    model.terms_.resize(terms_in(symbol + 1));
    model.terms_[terms_in(symbol)] = model.linear_ = std::exchange(model.radius_, 0);
  }
  return model;
}

// The square of a symbol is not negative.
void TaylorModel::finish(DoubleInterval known) {
  double linear = 0;
  double mixed = 0;
  double above = 0;
  double below = 0;
  const double* term = terms_.data();
  for (std::size_t k = 0; k < symbols_; ++k) {
    linear += std::abs(*term++);
    for (std::size_t j = 0; j < k; ++j) {
      mixed += std::abs(*term++);
    }
    above += std::max(*term, 0.0);
    below += std::max(-*term++, 0.0);
  }
  const std::size_t count = terms_.size() + 4;
  linear_ = sum_above(linear, count);
  quadratic_ = sum_above(mixed + above + below, count);
  const double either = linear + mixed + radius_;
  const DoubleInterval spread{-sum_above(either + below, count), sum_above(either + above, count)};
  range_ = DoubleInterval{centre_, centre_} + spread;
  if (!std::isfinite(centre_) || !spread.is_finite() || !range_.is_finite()) {
    *this = TaylorModel(known);
  }
  intersect(known);
}

void TaylorModel::intersect(DoubleInterval known) {
  if (!known.is_finite()) {
    return;
  }
  const DoubleInterval both{std::max(range_.lo, known.lo), std::min(range_.hi, known.hi)};
  // If they do not meet, there is no number to hold.
  range_ = both.lo <= both.hi ? both : known;
  if (!(2 * radius_ < range_.hi - range_.lo)) {
    *this = TaylorModel(range_); // The range alone says more.
  }
}

TaylorModel TaylorModel::polynomial(std::size_t symbols) const {
  TaylorModel part = constant(centre_);
  part.symbols_ = std::min(symbols, symbols_);
  if (part.symbols_ > 0) {
    part.terms_.assign(terms_.data(), terms_.data() + terms_in(part.symbols_));
    part.finish(unknown);
  }
  return part;
}

double TaylorModel::rest_beyond(std::size_t symbols) const {
  double sum = radius_;
  for (std::size_t k = symbols; k < symbols_; ++k) {
    for (std::size_t j = 0; j <= k; ++j) {
      sum += std::abs(terms_[terms_in(k) + 1 + j]);
    }
  }
  return sum == 0 ? 0 : sum_above(sum, terms_.size());
}

TaylorModel TaylorModel::mix(double p, const TaylorModel& a, double q, const TaylorModel& b) {
  if (a.symbols_ < b.symbols_) {
    return mix(q, b, p, a);
  }
  TaylorModel result;
  result.symbols_ = a.symbols_;
  result.terms_ = a.terms_;
  for (std::size_t k = 0; k < b.terms_.size(); ++k) {
    result.terms_[k] = without_dust(p * a.terms_[k] + q * b.terms_[k]);
  }
  for (std::size_t k = b.terms_.size(); k < a.terms_.size(); ++k) {
    result.terms_[k] = without_dust(p * a.terms_[k]);
  }
  result.radius_ = static_cast<double>(a.terms_.size()) * radius_floor;
  return result;
}

TaylorModel TaylorModel::combine(double p, const TaylorModel& a, double q, const TaylorModel& b,
                                 DoubleInterval known) {
  if (!have_values(a, b)) {
    return TaylorModel(unknown);
  }
  TaylorModel result = mix(p, a, q, b);
  result.centre_ = p * a.centre_ + q * b.centre_;
  result.radius_ = sum_above(result.radius_ + std::abs(p) * a.radius_ + std::abs(q) * b.radius_ +
                                 roundings_in(std::abs(p) * a.size() + std::abs(q) * b.size()),
                             4);
  result.finish(known);
  return result;
}

TaylorModel operator-(TaylorModel a) {
  a.range_ = -a.range_;
  a.centre_ = -a.centre_;
  std::ranges::for_each(a.terms_, [](double& term) { term = -term; });
  return a;
}

TaylorModel operator+(const TaylorModel& a, const TaylorModel& b) {
  return TaylorModel::combine(1, a, 1, b, a.range_ + b.range_);
}

TaylorModel operator-(const TaylorModel& a, const TaylorModel& b) {
  return TaylorModel::combine(1, a, -1, b, a.range_ - b.range_);
}

// With a = c + L + H, where L is linear and H is the rest, and b likewise, the terms that are left
// out are L H' + H (L' + H'), and each centre times the other's remainder.
TaylorModel operator*(const TaylorModel& a, const TaylorModel& b) {
  if (!have_values(a, b)) {
    return TaylorModel(unknown);
  }
  TaylorModel result = TaylorModel::mix(b.centre_, a, a.centre_, b);
  result.centre_ = a.centre_ * b.centre_;
  const auto& [shorter, longer] =
      std::minmax(a, b, [](const auto& x, const auto& y) { return x.symbols_ < y.symbols_; });
  for (std::size_t k = 0; k < longer.symbols_; ++k) {
    double* const products = &result.terms_[TaylorModel::terms_in(k) + 1];
    const double long_slope = longer.slope(k);
    const double short_slope = shorter.slope(k);
    for (std::size_t j = 0, at = 0; j < std::min(k, shorter.symbols_); at += j++ + 2) {
      products[j] += shorter.terms_[at] * long_slope + longer.terms_[at] * short_slope;
    }
    products[k] += short_slope * long_slope;
  }
  const double a_rest = a.quadratic_ + a.radius_;
  const double b_rest = b.quadratic_ + b.radius_;
  result.radius_ = sum_above(result.radius_ + a.linear_ * b_rest + a_rest * (b.linear_ + b_rest) +
                                 std::abs(a.centre_) * b.radius_ + std::abs(b.centre_) * a.radius_ +
                                 roundings_in(a.size() * b.size()),
                             10);
  result.finish(&a == &b ? square(a.range_) : a.range_ * b.range_);
  return result;
}

// a / b = q + (a - q b) / b for any q. Each pass of the loop gets one more degree of q right.
TaylorModel operator/(const TaylorModel& a, const TaylorModel& b) {
  if (!have_values(a, b) || b.range_.contains_zero()) {
    return TaylorModel(unknown);
  }
  if (b.symbols_ == 0) {
    return a * TaylorModel(DoubleInterval{1, 1} / b.range_);
  }
  const std::size_t all = std::max(a.symbols_, b.symbols_);
  TaylorModel q = constant(a.centre_ / b.centre_);
  for (int degree = 1; degree <= 2; ++degree) {
    q = TaylorModel::combine(1, q, 1 / b.centre_, a - q * b, unknown).polynomial(all);
  }
  const DoubleInterval rest = (a - q * b).range_;
  TaylorModel result = q + TaylorModel(rest.is_finite() ? rest / b.range_ : unknown);
  result.intersect(a.range_ / b.range_);
  return result;
}

// sqrt(a) = s + (a - s^2) / (sqrt(a) + s) wherever that divisor is not zero.
TaylorModel sqrt(const TaylorModel& a) {
  if (!a.range_.is_finite() || a.range_.lo < 0) {
    return TaylorModel(unknown);
  }
  const DoubleInterval known = sqrt(a.range_);
  if (a.centre_ <= 0 || a.symbols_ == 0) {
    return TaylorModel(known);
  }
  const double root = std::sqrt(a.centre_);
  TaylorModel s = constant(root);
  for (int degree = 1; degree <= 2; ++degree) {
    s = TaylorModel::combine(1, s, 0.5 / root, a - s * s, unknown).polynomial(a.symbols_);
  }
  const DoubleInterval rest = (a - s * s).range_;
  const DoubleInterval divisor = known + s.range_;
  if (!rest.is_finite() || !divisor.is_finite() || divisor.contains_zero()) {
    return TaylorModel(known);
  }
  TaylorModel result = s + TaylorModel(rest / divisor);
  result.intersect(known);
  return result;
}

// For any |s| <= 1, |a| - s a is convex and not negative, so it is largest at an end.
TaylorModel abs(const TaylorModel& a) {
  const auto [lo, hi] = a.range_;
  if (lo >= 0 || hi <= 0 || !a.range_.is_finite()) {
    return lo >= 0 ? a : -a;
  }
  const double chord = std::clamp((hi + lo) / (hi - lo), -1.0, 1.0);
  const double most = std::max(mul_up(hi, add_up(1, -chord)), mul_up(-lo, add_up(1, chord)));
  return TaylorModel::combine(chord, a, 1, TaylorModel({0, most}), abs(a.range_));
}

} // namespace ulpgauge::run_proof
