// A tape: a computation as a flat list of operations, which every engine can interpret.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/tape/rounding.hpp"

namespace ulpgauge {

struct Instruction {
  Op op = Op::input;
  /// Not a fixed format for `eps`, `tiny` and `ulp_base`, which belong to the subject's.
  Rounding rounding = Rounding::exact;
  /// Earlier nodes; the first `arity(op)` count, and the rest are 0. Those of a rounded instruction
  /// are rounded, in any format, and its result is rounded once. But an operation that passes an
  /// operand on, such as `neg` or `min`, does not round, so its rounding includes that operand's.
  std::array<Node, 3> operands{};
  /// Which input or literal.
  std::uint32_t index = 0;

  friend auto operator<=>(const Instruction&, const Instruction&) = default;
};

/// Where in the user's source an instruction was first computed.
struct Origin {
  /// Into the tape's `files`.
  std::uint32_t file = 0;
  /// From 1; 0 if it is not known.
  std::uint32_t line = 0;

  friend bool operator==(const Origin&, const Origin&) = default;
};

/// Made by TapeBuilder: no instruction is repeated, and each one feeds an output.
struct Tape {
  std::size_t input_count = 0;
  std::vector<Instruction> code;
  /// Rationals in lowest terms, as "3" or "-1/10". A rounded constant rounds its literal once.
  std::vector<std::string> literals;
  std::vector<Node> outputs;
  /// Empty, or one for each instruction.
  std::vector<Origin> origins;
  std::vector<std::string> files;

  /// "FILE:LINE"; empty if it is not known.
  [[nodiscard]] std::string place_of(Node node) const;

  /// Whether they compute alike, wherever they were written.
  friend bool operator==(const Tape& a, const Tape& b) {
    return a.input_count == b.input_count && a.code == b.code && a.literals == b.literals &&
           a.outputs == b.outputs;
  }
};

namespace detail {
/// A column of the table of operations, by id, for inner loops.
extern const std::array<std::uint8_t, 256> arities;
} // namespace detail

inline std::size_t arity(Op op) { return detail::arities[static_cast<std::size_t>(op)]; }

std::string_view name_of(Op op);

/// Whether the format of a rounded instruction includes those of its operands.
bool operands_fit(const Tape& tape, const Instruction& instruction, const Format& subject);

/// The same operations in real arithmetic, on the same inputs.
Tape without_rounding(const Tape& tape);

} // namespace ulpgauge
