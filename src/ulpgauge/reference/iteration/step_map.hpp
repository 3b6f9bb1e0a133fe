// The map of an iteration: its step in real arithmetic, on one tape with the step's Jacobian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/number/real.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// Made once for an iteration, and then shared by any number of orbits and threads.
struct StepMap {
  using Rows = std::vector<std::vector<Real>>;

  /// An output that feeds an input which the step reads.
  struct State {
    std::size_t input = 0;
    std::size_t output = 0;
  };

  /// How often a node's value changes along an orbit. An operation takes its operands' largest.
  enum class Source : std::uint8_t { parameters, measurements, state };

  /// An operation that depends on the state, and that jumps between values which are not constant,
  /// as `fmod` does. Its derivative bounds its secants only where `where` keeps clear of zero.
  struct Jump {
    Node node = 0;
    Node where = 0;
    /// The operands that `where` reads. While these stand still, no jump is crossed.
    std::vector<Node> deciders;
  };

  /// The arguments are the meaning of an Iteration's step, and that Iteration's fields. Throws
  /// InputError for a step past the limits below.
  StepMap(const Tape& step, std::span<const std::optional<std::size_t>> feeds,
          std::vector<std::size_t> measured = {}, std::shared_ptr<const Rows> table = nullptr);

  /// A step costs the cube of this.
  static constexpr std::size_t max_states = 256;
  /// Of the states times the step's operations, which is about the length of the Jacobian's tape.
  static constexpr std::size_t max_jacobian_work = std::size_t{1} << 22U;

  /// All exact, on the step's inputs.
  Tape tape;
  /// The nodes before this one give `outputs` and `jumps`. The rest serve only `jacobian`.
  Node first_slope = 0;
  std::vector<Node> outputs;
  std::vector<State> states;
  /// The derivative of each state in each, row by row. Empty if an operation has none.
  std::vector<Node> jacobian;
  std::vector<Jump> jumps;
  /// For each node.
  std::vector<Source> sources;

  std::vector<std::size_t> measurements;
  std::shared_ptr<const Rows> rows;
};

/// Whether an operation is constant between its jumps, as a comparison or `floor` is.
bool is_stepwise(Op op);

} // namespace ulpgauge
