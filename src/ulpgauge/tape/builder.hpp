#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// Writes a tape, merging identical operations. It never rewrites in a way that changes a bit.
class TapeBuilder {
public:
  /// The next input. A rounded input is a floating-point number; an exact one is an enclosure.
  Node input(Rounding rounding = Rounding::subject);
  std::vector<Node> inputs(std::size_t count, Rounding rounding = Rounding::subject);

  /// The origin of the instructions that are added from now on. `splice` keeps those of a tape that
  /// has any.
  void set_origin(std::string_view file, std::uint32_t line);

  /// The exact value of a finite double.
  Node constant(double value, Rounding rounding);
  /// The exact value of a decimal or hex literal, or of "p/q". Throws InputError for other text.
  Node literal(std::string_view text, Rounding rounding);

  /// Throws std::logic_error if that would break a rule of Instruction.
  Node apply(Op op, Rounding rounding, Node a = 0, Node b = 0, Node c = 0);

  /// Copies `tape` here, on `arguments` for its inputs, and gives its outputs. `rounding`, if
  /// present, replaces that of every copied instruction. `rewrite`, if present, is offered each
  /// operation with its operands already copied, and may give a node to stand in its place.
  std::vector<Node>
  splice(const Tape& tape, std::span<const Node> arguments,
         std::optional<Rounding> rounding = std::nullopt,
         const std::function<std::optional<Node>(const Instruction&)>& rewrite = {});

  [[nodiscard]] const Instruction& at(Node node) const { return tape_.code.at(node); }
  [[nodiscard]] const std::string& literal_at(Node node) const {
    return tape_.literals.at(at(node).index);
  }
  [[nodiscard]] std::size_t size() const { return tape_.code.size(); }

  /// The tape of `outputs`, less what they do not need. The builder can go on afterwards. The
  /// result does not depend on the order of the calls, which C++ leaves to the compiler.
  [[nodiscard]] Tape finish(std::span<const Node> outputs) const;

private:
  [[nodiscard]] std::uint64_t fingerprint(const Instruction& instruction) const;
  Node intern(const Instruction& instruction);
  Node intern_literal(const std::string& lowest_terms, Rounding rounding);

  Tape tape_;
  Origin origin_;
  /// Hashes of what each node computes, which put the operands of a sum or product in order.
  std::vector<std::uint64_t> fingerprints_;
  std::map<Instruction, Node> nodes_;
  std::map<std::string, std::uint32_t> literal_indices_;
};

} // namespace ulpgauge
