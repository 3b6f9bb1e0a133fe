// The floating-point operations that a function has done so far, from which its tape is cut.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "ulpgauge/tape/op.hpp"

namespace ulpgauge::lifter {

/// A node's type is the width of its format: 16, 32, 64, 80 or 128. Or it is this, for an integer
/// of the source, which binary64 holds exactly whatever the subject's format is.
constexpr unsigned whole_type = 0;

struct Place {
  /// Into the graph's `files`.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// Why a value has no real meaning.
struct Cause {
  std::string what;
  Place place;
  /// Whether it is only that the user gave no value for a whole number.
  bool is_missing = false;
};

struct Operation {
  Op op = Op::input;
  unsigned type = 0;
  std::vector<Node> operands;
  /// Of a constant: a hex numeral, "inf" or "nan", perhaps after a minus sign.
  std::string literal;
  Place place;
  /// Its value, if no input and no rounding has a part in it.
  std::optional<double> known;
  /// The first cause among all that it depends on.
  std::optional<std::size_t> cause;
  /// Whether it certainly has a real value at every input, as a polynomial has.
  bool is_total = true;
  /// For whole_type: bounds on its value.
  double least = 0;
  double most = 0;
};

class Graph {
public:
  /// Where the interpreter is, which new nodes and causes remember.
  Place place;
  std::vector<std::string> files;
  std::vector<Cause> causes;

  const Operation& operator[](Node node) const { return nodes_[node]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

  /// These two give a different node each time.
  Node input(unsigned type);
  Node opaque(unsigned type, std::size_t cause);
  Node constant(double value, unsigned type);
  Node literal(const std::string& text, unsigned type, std::optional<double> known);
  Node apply(Op op, unsigned type, const std::vector<Node>& operands);
  /// Records the bounds of a node of whole_type.
  Node bounded(Node node, double least, double most);

  std::size_t add_cause(const std::string& what, bool is_missing = false);
  /// Throws InputError.
  [[noreturn]] void refuse(const std::string& what) const;
  [[nodiscard]] std::string text_of(Place where) const;

private:
  Node append(Operation operation);
  Node intern(const Operation& operation);

  std::vector<Operation> nodes_;
  std::map<std::tuple<Op, unsigned, std::vector<Node>, std::string>, Node> numbers_;
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t>, std::size_t> cause_numbers_;
};

/// The number that these bits are in binary16, binary32 or binary64.
double decoded(std::uint64_t bits, unsigned width);
/// The reverse, for binary32 and binary64. It rounds.
std::uint64_t encoded(double value, unsigned width);

} // namespace ulpgauge::lifter
