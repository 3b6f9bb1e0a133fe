// An error graph: the part of a tape that some nodes need, ready to be analysed over many boxes.
//
// Every node has an exact value x and a computed value x^, and its error e = x^ - x obeys
//
//     e = sum over its operands k of slope_k * e_k  +  d,
//
// where d is what the node adds itself. The slopes are secants between exact and computed operands,
// so this is an identity and not a first-order approximation: the remainder lies in the width of
// the slopes' enclosures. A forward pass encloses the values and bounds each d (enclose.cpp); a
// backward pass sums the products of slopes over all paths, and so the error (error_form.cpp).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/prove/analyser/binades.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::analyser {

/// What may happen in a box, and rules out a bound there.
enum class Obstacle : std::uint8_t {
  none,
  division_by_zero,
  negative_root,
  overflow,
  elementary_function,
  vanishing_base,
  huge_bound,
};

/// What is known of a node throughout a box. Nothing else counts if there is an obstacle.
struct NodeBounds {
  /// Finite, and contains both the exact and the computed value.
  DoubleInterval value;
  /// |d| <= local_error * u, where u = 2^-precision in the subject's format.
  double local_error = 0;
  /// For a scaled node (scaling.hpp): underflow has moved it by at most underflow_error * u * tiny.
  double underflow_error = 0;
  /// The computed value is a whole multiple of 2^quantum.
  int quantum = -coarsest_quantum;
  /// Whether the error is certainly zero.
  bool error_free = false;
  /// Whether `local_error` covers the whole error, so that the operands' errors do not count.
  bool is_total = false;
  Obstacle obstacle = Obstacle::none;
};

/// The nodes of a tape that are linear in some inputs, whose sizes sum to at most `reach`.
struct Scaled {
  /// Empty, or one entry for each node.
  std::vector<bool> nodes;
  double reach = 0;
};

class ErrorGraph {
public:
  /// Inputs that are points in `domain` become constants, and must be the same in every box.
  ErrorGraph(const Tape& tape, std::span<const Node> roots, const Format& format,
             std::span<const DoubleInterval> domain, const Scaled& scaled = {});

  /// The forward pass. Rounded inputs range over the format's numbers in the box.
  void enclose(std::span<const DoubleInterval> box);
  [[nodiscard]] const NodeBounds& root(std::size_t k) const { return bounds_[roots_[k]]; }
  /// The backward pass: bounds the first root's error, in units of u, perhaps by infinity.
  /// Requires that the root have no obstacle.
  double error();

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] bool reads(std::size_t input) const;

private:
  struct Step : Instruction {
    bool scaled = false;
    /// Whether it is a rounded instruction whose result may need rounding.
    bool rounds = false;
    bool operands_fit = false;
    /// Into `binades_`.
    std::uint32_t format = 0;
    /// For a constant: contains its error, with its sign, in units of u.
    DoubleInterval offset;
  };

  [[nodiscard]] const NodeBounds& operand(const Step& step, std::size_t k) const {
    return bounds_[step.operands[k]];
  }
  [[nodiscard]] const Binades& binades(const Step& step) const { return binades_[step.format]; }

  [[nodiscard]] NodeBounds operate(const Step& step) const;
  [[nodiscard]] NodeBounds choose(const Step& step) const;
  [[nodiscard]] NodeBounds unrounded(const Step& step) const;
  [[nodiscard]] double in_units(double error) const;
  [[nodiscard]] const NodeBounds* binary_factor(const Step& step) const;
  [[nodiscard]] double rounding_error(const Step& step, const NodeBounds& bounds) const;
  void round(const Step& step, NodeBounds& bounds) const;
  void round_scaled(const Step& step, NodeBounds& bounds) const;
  [[nodiscard]] DoubleInterval slope(const Step& step, DoubleInterval value, std::size_t k) const;
  void pass_back(std::size_t node);

  Format format_;
  /// One for each rounding that the steps have.
  std::vector<Binades> binades_;
  double reach_;
  std::vector<Step> steps_;
  std::vector<Node> roots_;
  std::vector<NodeBounds> bounds_;
  /// For each node, contains the factor by which its error reaches the first root.
  std::vector<DoubleInterval> weights_;
};

} // namespace ulpgauge::analyser
