#include "ulpgauge/model/kernel_reference.hpp"

#include <stdexcept>

namespace ulpgauge {

const Tape& KernelReference::tape() const {
  if (!has_tape()) {
    throw std::logic_error("the meaning has no tape");
  }
  return tape_;
}

std::vector<Group> KernelReference::extras() const {
  return has_tape() ? std::vector<Group>() : method_->extras();
}

int KernelReference::top_precision(const Format& format, int usual) const {
  return has_tape() ? usual : method_->top_precision(format);
}

std::vector<Node> KernelReference::link(TapeBuilder& builder, std::span<const Node> inputs,
                                        std::size_t output_count) const {
  return has_tape() ? builder.splice(tape_, inputs)
                    : builder.inputs(output_count + columns_of(extras()).size(), Rounding::exact);
}

std::vector<Interval> KernelReference::linked_inputs(std::span<const Real> inputs,
                                                     const Format& format) const {
  if (has_tape()) {
    return {};
  }
  const FormatScope scope(format);
  return method_->enclose(inputs, format);
}

} // namespace ulpgauge
