// The parts of a kernel behind another list of columns.
#pragma once

#include <cstddef>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

/// Connects the columns of an inner computation to those of an outer signature.
struct Wiring {
  std::vector<Group> outer_inputs;
  /// For each inner input, the outer one that feeds it.
  std::vector<std::size_t> inputs;
  /// For each outer output, the inner one that gives it.
  std::vector<std::size_t> outputs;
  std::size_t inner_output_count = 0;

  /// A tape on the inner inputs, such as a precondition, as one on the outer inputs.
  [[nodiscard]] Tape on_inputs(const Tape& tape) const;
  [[nodiscard]] KernelSubject operator()(const KernelSubject& subject) const;
  [[nodiscard]] KernelReference operator()(const KernelReference& reference) const;
};

} // namespace ulpgauge
