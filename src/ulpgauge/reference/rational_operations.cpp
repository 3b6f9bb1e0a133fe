#include "ulpgauge/reference/rational_operations.hpp"

#include <algorithm>
#include <cstdlib>

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {
namespace {

using Result = std::optional<Rational>;

std::size_t bits_of(const Rational& x) {
  return mpz_sizeinbase(x.get_num_mpz_t(), 2) + mpz_sizeinbase(x.get_den_mpz_t(), 2);
}

mpz_class truncated(const Rational& x) { return x.get_num() / x.get_den(); }

/// Halves go to the even neighbour.
mpz_class nearest(const Rational& x) {
  const Rational raised = abs(x) + Rational(1, 2);
  mpz_class size = truncated(raised);
  if (raised.get_den() == 1 && size % 2 != 0) {
    --size;
  }
  return sgn(x) * size;
}

Result root(const Rational& x, unsigned degree) {
  Rational result;
  const bool is_rational = (x >= 0 || degree % 2 == 1) &&
                           mpz_root(result.get_num_mpz_t(), x.get_num_mpz_t(), degree) != 0 &&
                           mpz_root(result.get_den_mpz_t(), x.get_den_mpz_t(), degree) != 0;
  return is_rational ? Result(result) : std::nullopt;
}

Result power(const Rational& x, const Rational& exponent) {
  const mpz_class count = abs(exponent.get_num());
  if (x == 0 || count * bits_of(x) > 2 * max_rational_bits ||
      exponent.get_den() > (x > 0 ? max_rational_bits : 1)) {
    return std::nullopt;
  }
  Result result = root(x, static_cast<unsigned>(exponent.get_den().get_ui()));
  if (result) {
    mpz_pow_ui(result->get_num_mpz_t(), result->get_num_mpz_t(), count.get_ui());
    mpz_pow_ui(result->get_den_mpz_t(), result->get_den_mpz_t(), count.get_ui());
  }
  return result && exponent < 0 ? Rational(1 / *result) : result;
}

Result of_one(Op op, const Rational& a) {
  switch (op) {
  case Op::convert: return a;
  case Op::neg: return -a;
  case Op::abs: return abs(a);
  case Op::sqrt: return root(a, 2);
  case Op::cbrt: return root(a, 3);
  default: return std::nullopt;
  }
}

Result of_two(Op op, const Rational& a, const Rational& b) {
  if (b == 0 && (op == Op::div || op == Op::fmod || op == Op::remainder)) {
    return std::nullopt;
  }
  switch (op) {
  case Op::add: return a + b;
  case Op::sub: return a - b;
  case Op::mul: return a * b;
  case Op::div: return a / b;
  case Op::min: return std::min(a, b);
  case Op::max: return std::max(a, b);
  case Op::less: return static_cast<int>(a < b);
  case Op::less_equal: return static_cast<int>(a <= b);
  case Op::equal: return static_cast<int>(a == b);
  case Op::pow: return power(a, b);
  case Op::hypot: return root(a * a + b * b, 2);
  case Op::fmod: return a - truncated(a / b) * b;
  case Op::remainder: return a - nearest(a / b) * b;
  case Op::copysign: return abs(a) * (b < 0 ? -1 : 1);
  case Op::fdim: return std::max(a, b) - b;
  case Op::ldexp: {
    const Result factor = power(2, truncated(b));
    return factor ? Result(a * *factor) : std::nullopt;
  }
  default: return std::nullopt;
  }
}

} // namespace

std::optional<Rational> if_small(Rational x) {
  return bits_of(x) <= max_rational_bits ? Result(std::move(x)) : std::nullopt;
}

std::optional<Rational> rational_of(const Interval& x) {
  if (!x.is_bounded() || !x.is_point()) {
    return std::nullopt;
  }
  const Real& value = x.lower();
  const bool is_far = !value.is_zero() && std::abs(value.binade()) > long{max_rational_bits};
  return is_far ? std::nullopt : if_small(to_rational(value));
}

std::optional<Rational> apply_rational(Op op, const std::array<const Rational*, 3>& operands) {
  const auto [a, b, c] = operands;
  if (op == Op::select && a != nullptr) {
    const Rational* arm = *a != 0 ? b : c;
    return arm != nullptr ? Result(*arm) : std::nullopt;
  }
  const std::size_t count = arity(op);
  if (count == 0 || std::count(operands.begin(), operands.begin() + count, nullptr) != 0) {
    return std::nullopt;
  }
  if (op == Op::fma) {
    return if_small(*a * *b + *c);
  }
  const Result result = count == 1 ? of_one(op, *a) : of_two(op, *a, *b);
  return result ? if_small(*result) : std::nullopt;
}

} // namespace ulpgauge
