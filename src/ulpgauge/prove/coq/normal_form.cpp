#include "ulpgauge/prove/coq/normal_form.hpp"

#include <algorithm>
#include <iterator>

namespace ulpgauge::coq {
namespace {

/// An operand past this weight is left as an atom, which keeps the work small and loses only the
/// chance of a match.
constexpr std::size_t heaviest_operand = 256;
constexpr std::size_t most_arms = 64;

Polynomial number(const Rational& value) {
  return value == 0 ? Polynomial() : Polynomial{{Monomial(), value}};
}

std::size_t weight(const Polynomial& p) {
  std::size_t total = 0;
  for (const auto& [monomial, coefficient] : p) {
    total += monomial.size() + mpz_size(coefficient.get_num_mpz_t()) +
             mpz_size(coefficient.get_den_mpz_t());
  }
  return total;
}

void add_term(Polynomial& p, const Monomial& monomial, const Rational& coefficient) {
  Rational& sum = p[monomial];
  sum += coefficient;
  if (sum == 0) {
    p.erase(monomial);
  }
}

Polynomial expand(const Polynomial& a, const Polynomial& b) {
  Polynomial result;
  for (const auto& [left, left_coefficient] : a) {
    for (const auto& [right, right_coefficient] : b) {
      Monomial both;
      std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(both));
      add_term(result, both, left_coefficient * right_coefficient);
    }
  }
  return result;
}

} // namespace

Polynomial add_multiple(Polynomial a, const Rational& factor, const Polynomial& b) {
  for (const auto& [monomial, coefficient] : b) {
    add_term(a, monomial, factor * coefficient);
  }
  return a;
}

NormalForms::NormalForms(const Tape& tape, const Format& format,
                         const std::vector<Interval>& ranges) {
  for (Node node = 0; node < tape.code.size(); ++node) {
    forms_.push_back(normalise(tape, node, format, ranges));
  }
}

Polynomial NormalForms::normalise(const Tape& tape, Node node, const Format& format,
                                  const std::vector<Interval>& ranges) {
  const Instruction& instruction = tape.code[node];
  const auto as_it_stands = [&] { return atom({Op::input, {number(node)}}, ranges[node]); };
  std::vector<Polynomial> operands;
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    operands.push_back(forms_[instruction.operands[k]]);
  }
  const auto is_heavy = [](const Polynomial& p) { return weight(p) > heaviest_operand; };
  if (instruction.rounding != Rounding::exact ||
      std::any_of(operands.begin(), operands.end(), is_heavy)) {
    return as_it_stands();
  }

  switch (instruction.op) {
  case Op::input: return as_it_stands();
  case Op::constant: return number(Rational(tape.literals[instruction.index]));
  case Op::eps: return number(to_rational(Real::power_of_two(1 - format.precision)));
  case Op::tiny: return number(to_rational(Real::power_of_two(format.emin)));
  case Op::convert: return operands[0];
  case Op::neg: return add_multiple({}, -1, operands[0]);
  case Op::add: return add_multiple(operands[0], 1, operands[1]);
  case Op::sub: return add_multiple(operands[0], -1, operands[1]);
  case Op::mul: return product(operands[0], operands[1]);
  case Op::fma: return add_multiple(product(operands[0], operands[1]), 1, operands[2]);
  case Op::abs: return absolute(operands[0], ranges[instruction.operands[0]]);
  case Op::max: return maximum(operands[0], operands[1], ranges[node]);
  case Op::div:
    if (operands[1].size() == 1 && operands[1].begin()->first.empty()) {
      return add_multiple({}, 1 / operands[1].begin()->second, operands[0]);
    }
    break;
  case Op::select:
    if (const Interval& condition = ranges[instruction.operands[0]]; condition.is_point()) {
      return operands[condition.lower().is_zero() ? 2 : 1];
    }
    break;
  default: break;
  }
  return atom({instruction.op, operands}, ranges[node]);
}

Polynomial NormalForms::atom(const Definition& definition, const Interval& range) {
  const auto [place, is_new] = numbers_.try_emplace(definition, atoms_.size());
  if (is_new) {
    atoms_.push_back({definition, range});
  }
  return {{Monomial{place->second}, 1}};
}

const NormalForms::Atom* NormalForms::sole_atom(const Polynomial& p, Op op) const {
  if (p.size() != 1 || p.begin()->first.size() != 1) {
    return nullptr;
  }
  const Atom& only = atoms_[p.begin()->first.front()];
  return only.definition.first == op ? &only : nullptr;
}

Polynomial NormalForms::absolute(const Polynomial& p, const Interval& range) {
  if (p.size() != 1) {
    return range.lower() >= 0 ? p : atom({Op::abs, {p}}, abs(range));
  }
  Polynomial result = number(abs(p.begin()->second));
  for (const std::size_t factor : p.begin()->first) {
    const Polynomial alone{{Monomial{factor}, 1}};
    const Interval values = atoms_[factor].range;
    result = expand(result, values.lower() >= 0 ? alone : atom({Op::abs, {alone}}, abs(values)));
  }
  return result;
}

Polynomial NormalForms::maximum(const Polynomial& a, const Polynomial& b, const Interval& range) {
  std::vector<Polynomial> arms;
  for (const Polynomial& operand : {a, b}) {
    const Atom* inner = sole_atom(operand, Op::max);
    if (inner != nullptr && operand.begin()->second == 1 &&
        inner->definition.second.size() < most_arms) {
      arms.insert(arms.end(), inner->definition.second.begin(), inner->definition.second.end());
    } else {
      arms.push_back(operand);
    }
  }
  std::sort(arms.begin(), arms.end());
  arms.erase(std::unique(arms.begin(), arms.end()), arms.end());
  return atom({Op::max, arms}, range);
}

Polynomial NormalForms::product(const Polynomial& a, const Polynomial& b) {
  const Atom* left = sole_atom(a, Op::sqrt);
  const Atom* right = sole_atom(b, Op::sqrt);
  if (left == nullptr || right == nullptr ||
      weight(left->definition.second[0]) + weight(right->definition.second[0]) > heaviest_operand) {
    return expand(a, b);
  }
  // Under one root, the product of two quaternions' norms is seen to be the norm of their product.
  const Polynomial radicand = expand(left->definition.second[0], right->definition.second[0]);
  const Polynomial root = atom({Op::sqrt, {radicand}}, left->range * right->range);
  return add_multiple({}, a.begin()->second * b.begin()->second, root);
}

Rational NormalForms::lower_bound(const Polynomial& p) const {
  Rational total;
  for (const auto& [monomial, coefficient] : p) {
    Interval values = 1;
    for (const std::size_t factor : monomial) {
      values = values * atoms_[factor].range;
    }
    total += coefficient * to_rational(coefficient > 0 ? values.lower() : values.upper());
  }
  return total;
}

std::vector<Polynomial> NormalForms::minorants(const Polynomial& p) const {
  std::vector<Polynomial> found{p};
  for (const auto& term : p) {
    const Polynomial alone{term};
    const Atom* largest = sole_atom(alone, Op::max);
    if (largest == nullptr || term.second < 0) {
      continue;
    }
    for (const Polynomial& arm : largest->definition.second) {
      found.push_back(add_multiple(add_multiple(p, -1, alone), term.second, arm));
    }
  }
  return found;
}

} // namespace ulpgauge::coq
