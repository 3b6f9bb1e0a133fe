// Runs an exact tape on Taylor models, again and again, and knows where it is continuous.
//
// Guaranteed: a node's model holds its value wherever the inputs' models hold theirs, or else its
// range is not finite. A finite range also says that the node has a value at all those inputs.
#pragma once

#include <optional>
#include <vector>

#include "ulpgauge/prove/analyser/error_graph.hpp"
#include "ulpgauge/prove/iteration/taylor_model.hpp"

namespace ulpgauge::run_proof {

using analyser::Box;

enum class Arithmetic : std::uint8_t { intervals, models };

/// What a value depends on. An operation takes the last of these that an operand has.
enum class Source : std::uint8_t { parameters, measurements, state };

class TaylorMachine {
public:
  /// `sources` has one entry for each input. The tape and the context must outlive the machine,
  /// whose work the context counts.
  TaylorMachine(const Tape& tape, std::span<const Source> sources, analyser::Context& context);

  void set(std::size_t input, const TaylorModel& model) { inputs_[input] = model; }
  /// Runs the nodes that depend on the parameters alone. It must follow any change to those.
  void run_parameters();
  /// Runs the other nodes in [from, to). In intervals, it leaves their models as they were.
  void run(Node from, Node to, Arithmetic arithmetic);

  [[nodiscard]] const TaylorModel& model(Node node) const { return models_[node]; }
  [[nodiscard]] DoubleInterval range(Node node) const { return ranges_[node]; }
  /// An operation that may make the node jump as the state moves within its models. Empty only if
  /// the node is continuous in the state there, whatever the other inputs are held at.
  [[nodiscard]] std::optional<Node> jump_in(Node node) const { return jumps_[node]; }

private:
  void run_node(Node node, Arithmetic arithmetic);
  [[nodiscard]] analyser::Functions::Operands operands(const Instruction& instruction) const;
  [[nodiscard]] std::optional<Node> arm_taken(const Instruction& select) const;
  [[nodiscard]] DoubleInterval range_of(const Instruction& instruction) const;
  [[nodiscard]] TaylorModel model_of(const Instruction& instruction) const;
  [[nodiscard]] TaylorModel model_by_table(const Instruction& instruction) const;
  [[nodiscard]] std::optional<Node> jump_of(Node node) const;

  const Tape* tape_;
  analyser::Context* context_;

  std::vector<TaylorModel> inputs_;
  // The rest have one entry for each node.
  std::vector<Source> sources_;

  std::vector<DoubleInterval> ranges_;
  std::vector<TaylorModel> models_;
  std::vector<std::optional<Node>> jumps_;
};

} // namespace ulpgauge::run_proof
