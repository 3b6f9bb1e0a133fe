#include "ulpgauge/prove/analyser/polynomials.hpp"

#include <algorithm>
#include <iterator>

#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::analyser {
namespace {

constexpr std::size_t max_work = 100'000;

Polynomial constant(const Rational& value) {
  return value == 0 ? Polynomial() : Polynomial{{Monomial(), value}};
}

/// 0 unless x certainly exists and has one sign.
int sign_of(const Interval& x) {
  return static_cast<int>(certainly(x > 0)) - static_cast<int>(certainly(x < 0));
}

} // namespace

std::vector<Polynomial> Expander::expand(const Tape& tape, std::span<const Interval> ranges) {
  ranges_ = ranges;
  std::vector<Polynomial> values;
  for (const Instruction& instruction : tape.code) {
    Polynomial value = expand(tape, instruction, values);
    if (!ranges.empty()) {
      value = with_roots_merged(value);
    }
    if (work_ > max_work) {
      break;
    }
    values.push_back(std::move(value));
  }
  return values;
}

Polynomial Expander::expand(const Tape& tape, const Instruction& instruction,
                            const std::vector<Polynomial>& values) {
  const Op op = instruction.op;
  const auto in = [&](std::size_t k) -> const Polynomial& {
    return values[instruction.operands[k]];
  };
  switch (op) {
  case Op::constant: return constant(Rational(tape.literals[instruction.index]));
  case Op::convert: return multiply_add(constant(1), in(0));
  case Op::neg: return multiply_add(constant(-1), in(0));
  case Op::add: return multiply_add(constant(1), in(1), in(0));
  case Op::sub: return multiply_add(constant(-1), in(1), in(0));
  case Op::mul: return multiply_add(in(0), in(1));
  case Op::fma: return multiply_add(in(0), in(1), in(2));
  case Op::div: return multiply_add(in(0), reciprocal(in(1)));
  case Op::sqrt: return root(in(0));
  default: break;
  }
  if (op == Op::atan2 && !ranges_.empty() && ranges_[values.size()].is_bounded()) {
    const auto [y, x, unused] = instruction.operands;
    return angle({in(0), in(1), {sign_of(ranges_[y]), sign_of(ranges_[x])}});
  }
  if (arity(op) == 1 && in(0).empty() && operation_of(op).accuracy == Operation::library) {
    const Interval at_zero = apply_exact(op, Format::binary64(), {}, {}, {});
    if (at_zero.is_bounded() && at_zero.is_point()) {
      return constant(to_rational(at_zero.lower()));
    }
  }
  std::vector<Polynomial> operands;
  for (std::size_t k = 0; k < arity(op); ++k) {
    work_ += in(k).size();
    operands.push_back(in(k));
  }
  return atom(op, instruction.index, std::move(operands));
}

Polynomial Expander::atom(Op op, std::uint32_t index, std::vector<Polynomial> operands) {
  const auto place = atoms_.try_emplace({op, index, std::move(operands)}, atoms_.size()).first;
  return {{Monomial{place->second}, Rational(1)}};
}

/// The first coefficient is taken out, so that multiples of one polynomial share an atom.
Polynomial Expander::reciprocal(const Polynomial& p) {
  if (p.empty()) {
    return atom(Op::div, 0, {p});
  }
  Polynomial factor = constant(1 / p.begin()->second);
  if (p.size() == 1 && p.begin()->first.empty()) {
    return factor;
  }
  return multiply_add(factor, atom(Op::div, 0, {multiply_add(factor, p)}));
}

/// Likewise, a power of four near the first coefficient.
Polynomial Expander::root(const Polynomial& p) {
  if (p.empty()) {
    return p;
  }
  const Rational& first = p.begin()->second;
  const long bits = static_cast<long>(mpz_sizeinbase(first.get_num_mpz_t(), 2)) -
                    static_cast<long>(mpz_sizeinbase(first.get_den_mpz_t(), 2));
  const Rational factor = to_rational(Real::power_of_two(bits >> 1));
  const Polynomial radicand = multiply_add(constant(1 / (factor * factor)), p);
  const Polynomial variable = atom(Op::sqrt, 0, {radicand});
  radicands_.emplace(variable.begin()->first[0], radicand);
  return multiply_add(constant(factor), variable);
}

/// Two vectors have one angle if they are parallel, and a coordinate has the same sign in both.
/// Each angle here has a value throughout the box.
Polynomial Expander::angle(Angle angle) {
  for (const Angle& other : angles_) {
    ++work_;
    if ((angle.signs[0] * other.signs[0] > 0 || angle.signs[1] * other.signs[1] > 0) &&
        with_roots_merged(multiply_add(angle.y, other.x)) ==
            with_roots_merged(multiply_add(angle.x, other.y))) {
      return other.atom;
    }
  }
  angle.atom = atom(Op::atan2, 0, {angle.y, angle.x});
  return angles_.emplace_back(std::move(angle)).atom;
}

/// a * b + sum, unless the work passes its limit. That counts the sizes of terms too, which
/// repeated squaring doubles.
Polynomial Expander::multiply_add(const Polynomial& a, const Polynomial& b, Polynomial sum) {
  work_ += sum.size();
  for (const auto& [left, x] : a) {
    for (const auto& [right, y] : b) {
      if (work_ > max_work) {
        return {};
      }
      Monomial term;
      std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(term));
      Rational& coefficient = sum[term];
      coefficient += x * y;
      work_ += term.size() + mpz_size(coefficient.get_num_mpz_t()) +
               mpz_size(coefficient.get_den_mpz_t());
      if (coefficient == 0) {
        sum.erase(term);
      }
    }
  }
  return sum;
}

/// Where both roots have a value, sqrt(p) sqrt(q) is sqrt(p q), and sqrt(p)^2 is p.
Polynomial Expander::with_roots_merged(const Polynomial& p) {
  const auto is_root = [&](std::size_t variable) { return radicands_.contains(variable); };
  Polynomial kept;
  Polynomial merged;
  for (const auto& [monomial, coefficient] : p) {
    Monomial roots;
    Monomial rest;
    std::ranges::partition_copy(monomial, std::back_inserter(roots), std::back_inserter(rest),
                                is_root);
    if (roots.size() != 2) {
      kept.emplace(monomial, coefficient);
      continue;
    }
    const Polynomial& first = radicands_.at(roots[0]);
    const Polynomial product =
        roots[0] == roots[1] ? first : root(multiply_add(first, radicands_.at(roots[1])));
    merged = multiply_add({{rest, coefficient}}, product, std::move(merged));
  }
  return merged.empty() ? kept : multiply_add(constant(1), merged, std::move(kept));
}

} // namespace ulpgauge::analyser
