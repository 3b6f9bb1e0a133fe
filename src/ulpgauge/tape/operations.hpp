// The table of operations. An engine that has no rule of its own for a row derives a slow, sound
// one from what the row says, or declines.
#pragma once

#include <span>
#include <string_view>

#include "ulpgauge/number/interval_functions.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

struct Operation {
  enum Result : std::uint8_t {
    /// Any real number, which a rounded instruction must round.
    real,
    /// A number of the format that its operands have, or without operands of the subject's.
    representable,
    /// 0 or 1.
    truth,
  };

  /// What a platform may be trusted to return.
  enum Accuracy : std::uint8_t {
    /// IEEE 754 demands it.
    correctly_rounded,
    /// An elementary function. A tape rounds it correctly, but a real libm may err by more.
    library,
  };

  /// Frozen: the order of a sum's operands comes from a hash of ids, and with it fault sites,
  /// samples and checkpoints. A new row takes the next number, as Op{N}; it needs a name in op.hpp
  /// only if C++ code refers to it.
  Op id{};
  std::uint8_t arity = 0;
  std::string_view name;
  /// Empty if FPCore has no operator for it.
  std::string_view fpcore;
  /// Empty unless <math.h> has the same function. Expressions can call such a row by `name`.
  std::string_view libm;
  MpfrFunction mpfr;
  /// The partial derivatives, as expressions in the operands a, b and c, wherever they have a
  /// value. Empty where none is given.
  std::array<std::string_view, 3> derivatives{};
  /// For each operand: the domain, and the monotone pieces.
  std::array<Variation, 3> variations{};
  Accuracy accuracy = correctly_rounded;
  /// The interval extension, for a function that `variations` cannot describe.
  Interval (*enclose)(const Interval&, const Interval&) = nullptr;
  /// Empty if the function is continuous in its domain. Otherwise a continuous expression in the
  /// operands that is zero wherever the function jumps. Derivatives bound the secants in a box only
  /// if this keeps clear of zero there.
  std::string_view jump;
  Result result = real;
};

/// In the order of their ids.
std::span<const Operation> all_operations();

inline const Operation& operation_of(Op op) {
  return all_operations()[static_cast<std::size_t>(op)];
}

inline bool can_round(Op op) { return operation_of(op).result == Operation::real; }

} // namespace ulpgauge
