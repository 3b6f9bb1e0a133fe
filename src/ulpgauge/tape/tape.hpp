// A tape: a computation as a flat list of operations, which every engine can interpret.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge {

/// A condition is the number 1 where it holds and 0 where it does not.
enum class Op : std::uint8_t {
  input,    ///< Input number `index`.
  constant, ///< Literal number `index`.
  eps,      ///< Of the subject's format, whatever the instruction's own rounding.
  tiny,     ///< Likewise.
  pi,
  convert, ///< The operand itself, under this instruction's rounding.
  neg,
  abs,
  sqrt,
  sin,
  cos,
  asin,
  acos,
  ulp_base,  ///< max(tiny, 2^floor(log2 |a|)): the classic ulp of a, over eps.
  is_finite, ///< Of a rounded operand; an exact one always is.
  add,
  sub,
  mul,
  div,
  min,   ///< b < a ? b : a
  max,   ///< a < b ? b : a
  atan2, ///< Of (y, x).
  less,
  less_equal,
  equal,
  fma,
  select, ///< a != 0 ? b : c, ignoring a fault in the arm not taken.
};

/// A rounded instruction's value is a floating-point number, perhaps infinite or NaN; every
/// operation, the elementary functions included, is correctly rounded. An exact instruction's
/// value is a real number, which may not exist. Exact instructions may read rounded ones, and
/// never the reverse, so one tape can hold a subject, its meaning and the error between them.
enum class Rounding : std::uint8_t { subject, wide, exact };

/// An instruction's place on its tape, and so its value.
using Node = std::uint32_t;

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
