// A tape: a computation as a flat list of operations, which every engine can interpret.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/tape/op.hpp"

namespace ulpgauge {

struct Instruction {
  Op op = Op::input;
  Rounding rounding = Rounding::exact;
  /// Earlier nodes; the first `arity(op)` count, and the rest are 0. Those of a rounded
  /// instruction are no wider than itself, except under `convert` and `is_finite`.
  std::array<Node, 3> operands{};
  /// Which input or literal.
  std::uint32_t index = 0;

  friend auto operator<=>(const Instruction&, const Instruction&) = default;
};

/// Made by TapeBuilder: no instruction is repeated, and each one feeds an output.
struct Tape {
  std::size_t input_count = 0;
  std::vector<Instruction> code;
  /// Rationals in lowest terms, as "3" or "-1/10". A rounded constant rounds its literal once.
  std::vector<std::string> literals;
  std::vector<Node> outputs;

  friend bool operator==(const Tape&, const Tape&) = default;
};

constexpr std::size_t arity(Op op) {
  return (op >= Op::convert ? 1U : 0U) + (op >= Op::add ? 1U : 0U) + (op >= Op::fma ? 1U : 0U);
}

std::string_view name_of(Op op);

/// The format that a rounded instruction rounds to.
constexpr Format format_of(Rounding rounding, const Format& subject) {
  return rounding == Rounding::wide ? subject.wide() : subject;
}

/// The same operations in real arithmetic, on the same inputs.
Tape without_rounding(const Tape& tape);

} // namespace ulpgauge
