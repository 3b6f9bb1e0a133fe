#include "ulpgauge/tape/slopes.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The largest power of two that divides `x`.
double lowest_bit(double x) {
  if (x == 0 || !std::isfinite(x)) {
    return unbounded;
  }
  const double unit = Spacing(Format::binary64()).at(x);
  const auto whole = static_cast<std::uint64_t>(std::abs(x) / unit);
  return unit * static_cast<double>(whole & (~whole + 1));
}

bool is_constant(const Instruction& instruction) {
  return instruction.op != Op::input && arity(instruction.op) == 0;
}

} // namespace

Slopes::Slopes(Tape tape, const Format& format)
    : PointMachine(std::move(tape), format), slopes_(this->tape().code.size()),
      largest_roundings_(slopes_.size()), quanta_(slopes_.size()) {
  for (Node n = 0; n < slopes_.size(); ++n) {
    if (const Instruction& instruction = this->tape().code[n]; is_constant(instruction)) {
      quanta_[n] = lowest_bit(value(n));
      largest_roundings_[n] = instruction.rounding == Rounding::exact ? 0 : std::abs(residual(n));
    }
  }
}

double Slopes::by_table(Node node, std::size_t operand) {
  const Operation& row = operation_of(tape().code[node].op);
  auto found = derivatives_.find({row.id, operand});
  if (found == derivatives_.end()) {
    // A function of one operand whose row gives no derivative has a secant's.
    const std::string text =
        row.derivatives[operand].empty()
            ? fmt::format("({0}(a * 1.000001) - {0}(a * 0.999999)) / (a * 0.000002)", row.name)
            : std::string(row.derivatives[operand]);
    found = derivatives_.try_emplace({row.id, operand}, operand_formula(text), format()).first;
  }
  PointMachine& derivative = found->second;
  derivative.run(operands(node));
  return derivative.value(derivative.tape().outputs[0]);
}

/// Arithmetic is written out for speed, and operations that only pick have no row of derivatives.
std::array<double, 3> Slopes::partials(Node node) {
  const Op op = tape().code[node].op;
  const auto [a, b, c] = operands(node);
  const auto picks_second = [](bool does) {
    return std::array{does ? 0. : 1., does ? 1. : 0., 0.};
  };
  switch (op) {
  case Op::convert: return {1};
  case Op::neg: return {-1};
  case Op::abs: return {a < 0 ? -1.0 : 1.0};
  case Op::sqrt: return {0.5 / value(node)};
  case Op::add: return {1, 1};
  case Op::sub: return {1, -1};
  case Op::mul: return {b, a};
  case Op::div: return {1 / b, -value(node) / b};
  case Op::fma: return {b, a, 1};
  case Op::min: return picks_second(b < a);
  case Op::max: return picks_second(a < b);
  case Op::select: return {0, static_cast<double>(a != 0), static_cast<double>(a == 0)};
  default: break;
  }
  std::array<double, 3> partials{};
  for (std::size_t k = 0; k < arity(op) && can_round(op); ++k) {
    partials[k] = by_table(node, k);
  }
  return partials;
}

void Slopes::differentiate(std::span<const std::pair<Node, double>> sum) {
  std::ranges::fill(slopes_, 0);
  last_ = 0;
  for (const auto& [node, factor] : sum) {
    slopes_[node] += factor;
    last_ = std::max(last_, node);
  }
  pass_back(tape(), last_, slopes_, [&](Node node) { return partials(node); });
}

std::vector<double> Slopes::gradient() const {
  std::vector<double> gradient(tape().input_count);
  for (Node n = 0; n <= last_; ++n) {
    if (tape().code[n].op == Op::input) {
      gradient[tape().code[n].index] = slopes_[n];
    }
  }
  return gradient;
}

double Slopes::unrounded_quantum(Node node) const {
  const Instruction& instruction = tape().code[node];
  const auto [a, b, c] = instruction.operands;
  switch (instruction.op) {
  case Op::input: return spacing(node);
  case Op::convert:
  case Op::neg:
  case Op::abs:
  case Op::copysign: return quanta_[a];
  case Op::add:
  case Op::sub:
  case Op::min:
  case Op::max:
  case Op::fdim:
  case Op::fmod:
  case Op::remainder: return std::min(quanta_[a], quanta_[b]);
  case Op::mul: return quanta_[a] * quanta_[b];
  case Op::fma: return std::min(quanta_[a] * quanta_[b], quanta_[c]);
  case Op::div: return quanta_[b] == std::abs(value(b)) ? quanta_[a] / quanta_[b] : 0;
  case Op::select: return quanta_[value(a) != 0 ? b : c];
  case Op::ldexp: return spacing(node);
  case Op::floor:
  case Op::ceil:
  case Op::trunc:
  case Op::round:
  case Op::nearbyint: return std::max(quanta_[a], 1.0);
  default: return can_round(instruction.op) ? 0 : lowest_bit(value(node));
  }
}

double Slopes::first_order_error(Node first) {
  double sum = 0;
  for (Node n = 0; n <= last_; ++n) {
    const Instruction& instruction = tape().code[n];
    if (!is_constant(instruction)) {
      const double ulp = spacing(n);
      const double quantum = unrounded_quantum(n);
      const bool rounds = quantum < ulp && instruction.rounding != Rounding::exact;
      double largest = rounds ? ulp / 2 : 0;
      if (instruction.op == Op::add || instruction.op == Op::sub) {
        const auto [a, b, c] = operands(n);
        largest = std::min(largest, std::min(std::abs(a), std::abs(b)));
      }
      largest_roundings_[n] = largest;
      quanta_[n] = std::max(ulp, quantum);
      if (value(n) == 0) {
        quanta_[n] = unbounded;
      }
    }
    if (n >= first && slopes_[n] != 0 && largest_roundings_[n] != 0) {
      sum += std::abs(slopes_[n]) * largest_roundings_[n];
    }
  }
  return sum;
}

} // namespace ulpgauge
