// Runs a tape at one point in doubles, to steer a search or to explain an error. It encloses
// nothing, so a verdict may rest only on the bits that are guaranteed.
//
// Guaranteed: the same bits on every machine, and for an instruction in binary32 or binary64 that
// reads only its own format, the bits of RoundedMachine. Best effort: an exact instruction, or one
// of a format that a double cannot hold, is rounded to binary64, and nothing is flushed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// The distance between neighbouring numbers of a format, as far as doubles can tell it.
class Spacing {
public:
  explicit Spacing(const Format& format);

  [[nodiscard]] double at(double x) const {
    constexpr std::uint64_t exponent_bits = std::uint64_t{0x7ff} << 52U;
    const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & exponent_bits);
    return std::max(binade * eps_, least_);
  }

private:
  double eps_;
  double least_;
};

/// For one thread.
class PointMachine {
public:
  PointMachine(Tape tape, const Format& format);

  /// Runs the instructions up to and including `last`. Later nodes keep the values that they had.
  void run(std::span<const double> inputs, Node last = ~Node{0});

  [[nodiscard]] const Tape& tape() const { return tape_; }
  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] double value(Node node) const { return values_[node]; }
  /// Those past the operation's arity mean nothing.
  [[nodiscard]] std::array<double, 3> operands(Node node) const {
    const auto [a, b, c] = tape_.code[node].operands;
    return {values_[a], values_[b], values_[c]};
  }
  /// Of the node's format, at its value.
  [[nodiscard]] double spacing(Node node) const { return spacings_[node].at(values_[node]); }
  /// The operation's result on its operands' values before any rounding, less the node's value. It
  /// takes MPFR.
  [[nodiscard]] double residual(Node node) const;

private:
  /// What is left to do once a result is a double.
  enum class Narrowing : std::uint8_t { none, to_binary32, to_spacing };

  [[nodiscard]] double unrounded(Node node, std::span<const double> inputs) const;
  [[nodiscard]] double by_mpfr(Node node) const;
  [[nodiscard]] double narrowed(Node node, double x) const;

  Tape tape_;
  Format format_;
  std::vector<double> values_;
  std::vector<Spacing> spacings_;
  std::vector<Narrowing> narrowings_;
};

/// An expression of the table of operations, as a tape from the operands a, b and c to its value.
Tape operand_formula(std::string_view expression);

} // namespace ulpgauge
