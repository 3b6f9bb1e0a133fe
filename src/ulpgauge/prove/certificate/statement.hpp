// What a certificate states (proofs/certificate/Bound.v), and its text.
//
// Of this folder, only this file's code and the call of coqc are trusted: they make the statement
// say what the goal asks.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/prove/goal.hpp"

namespace ulpgauge::certificate {

/// An instruction that the checker has. It rounds if its tape is a subject.
struct Step {
  Op op = Op::input;
  std::array<Node, 3> operands{};
  std::size_t input = 0;
  Rational number;

  friend bool operator==(const Step&, const Step&) = default;
};
/// The last one gives the result.
using Steps = std::vector<Step>;

struct Output {
  /// Among the kernel's output columns.
  std::size_t column = 0;
  Steps subject;
  Steps base;
  /// The rest is a hint to the checker. This marks the inputs to follow as linear forms.
  std::vector<bool> scaled;
  /// The tree in postfix order: 1 is a leaf, and 2 + i is a cut of input i.
  std::vector<std::uint8_t> cuts;
};

struct Certificate {
  Format format;
  std::vector<DoubleInterval> box;
  std::vector<Output> outputs;
  double ulps = 0;

  [[nodiscard]] std::size_t leaves() const;
};

constexpr std::size_t most_inputs = 254;
constexpr std::size_t most_steps = 1000;

/// The goal's statement, without `ulps` and the hints; or else why it has none, as a clause. It is
/// about the whole box, so it asks no less than a goal with a precondition does.
std::variant<Certificate, std::string> state(const Goal& goal);

/// A Coq file. It holds only numbers and fixed words, and none of the user's text.
std::string text_of(const Certificate& certificate);

} // namespace ulpgauge::certificate
