// Both tapes are expanded into polynomials with rational coefficients. The variables are atoms: an
// input, or any other operation on given polynomials, such as a reciprocal or a root. Give an atom
// any value where it has none; equal polynomials then agree everywhere, and each agrees with its
// tape wherever that has a value.
#include "ulpgauge/prove/analyser/identity.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>

#include "ulpgauge/number/rational.hpp"

namespace ulpgauge::analyser {
namespace {

/// Atoms in ascending order, with repeats.
using Monomial = std::vector<std::size_t>;
/// No coefficient is zero.
using Polynomial = std::map<Monomial, Rational>;

class Expander {
public:
  /// Empty once the expansion has grown too large.
  std::optional<std::vector<Polynomial>> expand(const Tape& tape) {
    std::vector<Polynomial> values;
    for (const Instruction& instruction : tape.code) {
      values.push_back(expand(tape, instruction, values));
      if (work_ > max_work) {
        return {};
      }
    }
    return values;
  }

private:
  static constexpr std::size_t max_work = 40'000;

  Polynomial expand(const Tape& tape, const Instruction& instruction,
                    const std::vector<Polynomial>& values) {
    const auto in = [&](std::size_t k) -> const Polynomial& {
      return values[instruction.operands[k]];
    };
    switch (instruction.op) {
    case Op::constant: return constant(Rational(tape.literals[instruction.index]));
    case Op::convert: return multiply_add(constant(1), in(0), {});
    case Op::neg: return multiply_add(constant(-1), in(0), {});
    case Op::add: return multiply_add(constant(1), in(1), in(0));
    case Op::sub: return multiply_add(constant(-1), in(1), in(0));
    case Op::mul: return multiply_add(in(0), in(1), {});
    case Op::fma: return multiply_add(in(0), in(1), in(2));
    case Op::div: return multiply_add(in(0), reciprocal(in(1)), {});
    default: break;
    }
    std::vector<Polynomial> operands;
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      work_ += in(k).size();
      operands.push_back(in(k));
    }
    return atom(instruction.op, instruction.index, std::move(operands));
  }

  static Polynomial constant(const Rational& value) {
    return value == 0 ? Polynomial() : Polynomial{{Monomial(), value}};
  }

  Polynomial reciprocal(const Polynomial& p) {
    if (p.size() == 1 && p.begin()->first.empty()) {
      return constant(1 / p.begin()->second);
    }
    return atom(Op::div, 0, {p});
  }

  Polynomial atom(Op op, std::uint32_t index, std::vector<Polynomial> operands) {
    const auto place = atoms_.try_emplace({op, index, std::move(operands)}, atoms_.size()).first;
    return {{Monomial{place->second}, Rational(1)}};
  }

  /// a * b + sum. The work counts the sizes of terms too, which repeated squaring doubles.
  Polynomial multiply_add(const Polynomial& a, const Polynomial& b, Polynomial sum) {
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

  std::map<std::tuple<Op, std::uint32_t, std::vector<Polynomial>>, std::size_t> atoms_;
  std::size_t work_ = 0;
};

} // namespace

bool provably_equal(const Tape& a, const Tape& b, std::span<const std::size_t> outputs) {
  if (without_rounding(a) == b) {
    return true;
  }
  Expander expander;
  const auto left = expander.expand(a);
  const auto right = left ? expander.expand(b) : std::nullopt;
  return right && std::all_of(outputs.begin(), outputs.end(), [&](std::size_t k) {
           return (*left)[a.outputs[k]] == (*right)[b.outputs[k]];
         });
}

} // namespace ulpgauge::analyser
