// Short expressions for the nodes of a tape, in the names of a kernel's inputs. A sum over the
// entries of vectors is written with `sum`, `dot` or `norm`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/model/signature.hpp"

namespace ulpgauge::finder {

struct NodeText {
  /// How tightly it binds.
  enum class Level : std::uint8_t { sum, product, primary };

  /// Empty if it would be long, or needs a branch.
  std::string text;
  Level level = Level::primary;
  /// Whether the node is the square of what the text says, which is a norm.
  bool is_squared_norm = false;

  /// The node's value, in brackets unless it binds as tightly as `least`.
  [[nodiscard]] std::string within(Level least) const;
};

/// One for each instruction.
std::vector<NodeText> node_texts(const Tape& tape, const Signature& kernel, const Format& format);

} // namespace ulpgauge::finder
