#include "ulpgauge/prove/certificate/ranges.hpp"

namespace ulpgauge::certificate {
namespace {

double next_up(double x) {
  return x == 0 ? std::numeric_limits<double>::denorm_min() : detail::step_up_if(x < infinity, x);
}

bool is_power(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(x));
  return std::isnormal(x) ? bits << 12U == 0 : std::has_single_bit(bits);
}

bool exact_sum(double a, double b) { return (a + b) - a == b && (a + b) - b == a; }

bool exact_product(double a, double b) {
  return std::abs(a * b) > 0x1p-1022 ? is_power(a) || is_power(b) : a == 0 || b == 0;
}

bool is_product(double a, double b, double product) {
  return a * b == product && exact_product(a, b);
}

double sum_up(double a, double b) { return exact_sum(a, b) ? a + b : next_up(a + b); }
double product_up(double a, double b) { return exact_product(a, b) ? a * b : next_up(a * b); }
double product_down(double a, double b) { return -product_up(-a, b); }
double quotient_up(double a, double b) { return is_product(a / b, b, a) ? a / b : next_up(a / b); }

/// `side` is 1 for the upper end, and -1 for the lower.
double root_end(double a, double side) {
  const double root = std::sqrt(a);
  return is_product(root, root, a) ? std::abs(root) : side * next_up(side * root);
}

Range products(double a, double b, double c, double d) {
  return from_ends(product_down(a, b), product_up(c, d));
}

} // namespace

Range enclosure_of(const Rational& x) {
  const auto end = [&](mpfr_rnd_t side) {
    return round_to(x, Format::binary64(), side).to_double(side);
  };
  return from_ends(end(MPFR_RNDD), end(MPFR_RNDU));
}

Range operator+(Range a, Range b) { return from_ends(-sum_up(-a.lo, -b.lo), sum_up(a.hi, b.hi)); }

Range operator*(Range a, Range b) {
  if (b.lo >= 0) {
    return products(a.lo, a.lo >= 0 ? b.lo : b.hi, a.hi, a.hi >= 0 ? b.hi : b.lo);
  }
  if (b.hi <= 0) {
    return products(a.hi, a.hi >= 0 ? b.lo : b.hi, a.lo, a.lo >= 0 ? b.hi : b.lo);
  }
  if (a.lo >= 0) {
    return products(a.hi, b.lo, a.hi, b.hi);
  }
  const Range of_lower = products(a.lo, b.hi, a.lo, b.lo);
  return a.hi <= 0 ? of_lower : hull(of_lower, products(a.hi, b.lo, a.hi, b.hi));
}

Range operator/(Range a, Range b) {
  if (b < zero) {
    return -a / -b;
  }
  return zero < b ? from_ends(-quotient_up(-a.lo, a.lo >= 0 ? b.hi : b.lo),
                              quotient_up(a.hi, a.hi >= 0 ? b.lo : b.hi))
                  : Range();
}

Range size(Range a) {
  if (a.lo >= 0) {
    return a;
  }
  return a.hi <= 0 ? -a : from_ends(0, std::max(-a.lo, a.hi));
}

Range square(Range a) {
  const auto [lo, hi] = size(a);
  return from_ends(std::max(0.0, product_down(lo, lo)), product_up(hi, hi));
}

Range square_root(Range a) { return from_ends(root_end(a.lo, -1), root_end(a.hi, 1)); }

Range hull(Range a, Range b) {
  return b.is_whole() ? b : Range{std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
}

Range meet(Range a, Range b) { return {std::fmax(a.lo, b.lo), std::fmin(a.hi, b.hi)}; }

Range minimum(Range a, Range b) {
  return b.is_whole() ? b : Range{std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
}

double mantissa(double x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

bool is_binary(Range a) { return a.lo == a.hi && is_power(a.hi); }

Range binade(Range a) {
  const double m = mantissa(a.hi);
  const double power = std::abs(m == 0.5 ? a.hi * 0.5 : a.hi * 0.5 / m);
  return is_power(power) && a * half <= point(power) ? point(power) : Range();
}

bool on_grid(Range a, Range grid) { return a.lo == a.hi && exact_sum(std::abs(a.hi), grid.hi); }

double cut_point(Range a) {
  if (a.hi <= 0 && a.lo < 0) {
    return -cut_point(-a);
  }
  if (a.lo > 0 && 256 * a.lo < a.hi) {
    const double mean = std::sqrt(a.lo) * std::sqrt(a.hi);
    return mean / mantissa(mean);
  }
  return a.lo == 0 && a.hi > 0x1p100 ? 1 : a.lo * 0.5 + a.hi * 0.5;
}

} // namespace ulpgauge::certificate
