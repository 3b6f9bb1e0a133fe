#include "ulpgauge/catalog/fault.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/catalog/loop.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/tape/builder.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge {
namespace {

using Kind = InjectedFault::Kind;

bool is_site(const Instruction& instruction) {
  return instruction.op == Op::add || instruction.op == Op::sub || instruction.op == Op::fma;
}

Node spoil_output(TapeBuilder& builder, Node x, const InjectedFault& fault) {
  const Rounding rounding = builder.at(x).rounding;
  const Node size = builder.constant(fault.size, rounding);
  switch (fault.kind) {
  case Kind::relative:
    return builder.apply(Op::add, rounding, x, builder.apply(Op::mul, rounding, x, size));
  case Kind::offset: return builder.apply(Op::add, rounding, x, size);
  case Kind::negated: return builder.apply(Op::neg, rounding, x);
  case Kind::zero: return builder.constant(0, rounding);
  default: return x;
  }
}

Tape spoil_outputs(TapeBuilder& builder, std::vector<Node> outputs, const InjectedFault& fault) {
  for (Node& output : outputs) {
    output = spoil_output(builder, output, fault);
  }
  if (fault.kind == Kind::misplaced) {
    std::rotate(outputs.begin(), outputs.begin() + 1, outputs.end());
  }
  return builder.finish(outputs);
}

/// `sum` has the builder's nodes for its operands.
Node spoil_sum(TapeBuilder& builder, const Instruction& sum, Kind kind) {
  const auto [a, b, c] = sum.operands;
  const Rounding rounding = sum.rounding;
  if (sum.op == Op::fma) {
    return kind == Kind::dropped_term
               ? builder.apply(Op::mul, rounding, a, b)
               : builder.apply(Op::fma, rounding, a, b, builder.apply(Op::neg, rounding, c));
  }
  return kind == Kind::dropped_term
             ? builder.apply(Op::convert, rounding, a)
             : builder.apply(sum.op == Op::add ? Op::sub : Op::add, rounding, a, b);
}

Tape spoil_subject(const Tape& subject, const InjectedFault& fault) {
  TapeBuilder builder;
  const std::vector<Node> inputs = builder.inputs(subject.input_count);
  std::vector<Node> copies;
  std::size_t site = 0;
  for (Instruction instruction : subject.code) {
    auto& operands = instruction.operands;
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      operands[k] = copies[operands[k]];
    }
    if (instruction.op == Op::input) {
      copies.push_back(inputs[instruction.index]);
    } else if (instruction.op == Op::constant) {
      copies.push_back(builder.literal(subject.literals[instruction.index], instruction.rounding));
    } else if (fault.has_site() && is_site(instruction) && ++site == fault.site) {
      copies.push_back(spoil_sum(builder, instruction, fault.kind));
    } else {
      copies.push_back(builder.apply(instruction.op, instruction.rounding, operands[0], operands[1],
                                     operands[2]));
    }
  }
  std::vector<Node> outputs = subject.outputs;
  for (Node& output : outputs) {
    output = copies[output];
  }
  return spoil_outputs(builder, std::move(outputs), fault);
}

std::vector<Real> run(const Tape& tape, const Format& format, std::span<const Real> inputs) {
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  return machine.outputs();
}

class FaultyLoop final : public Loop {
public:
  FaultyLoop(std::shared_ptr<const Loop> sound, Tape spoil)
      : sound_(std::move(sound)), spoil_(std::move(spoil)) {}

  [[nodiscard]] std::vector<Real> compute(std::span<const Real> inputs,
                                          const Format& format) const override {
    return run(spoil_, format, sound_->compute(inputs, format));
  }
  [[nodiscard]] std::vector<Group> extras() const override { return sound_->extras(); }
  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> inputs,
                                              const Format& format) const override {
    return sound_->enclose(inputs, format);
  }
  [[nodiscard]] int top_precision(const Format& format) const override {
    return sound_->top_precision(format);
  }

private:
  std::shared_ptr<const Loop> sound_;
  Tape spoil_;
};

CompiledSubject spoil_compiled(CompiledSubject sound, Tape spoil, const Format& format) {
  return [sound = std::move(sound), spoil = std::move(spoil),
          format](std::span<const double> inputs, std::span<double> outputs) {
    sound(inputs, outputs);
    const auto spoilt = run(spoil, format, std::vector<Real>(outputs.begin(), outputs.end()));
    std::transform(spoilt.begin(), spoilt.end(), outputs.begin(),
                   [](const Real& output) { return output.to_double(); });
  };
}

} // namespace

std::size_t fault_sites(const Kernel& kernel) {
  const std::vector<Instruction>& code = kernel.subject.code;
  return kernel.loop || kernel.compiled
             ? 0
             : static_cast<std::size_t>(std::count_if(code.begin(), code.end(), is_site));
}

Kernel with_fault(Kernel kernel, const InjectedFault& fault) {
  const std::size_t sites = fault_sites(kernel);
  if (fault.has_site() && sites == 0) {
    throw InputError(kernel.name + " has no sums on a tape, so only its outputs can take a fault");
  }
  if (fault.has_site() && (fault.site < 1 || fault.site > sites)) {
    throw InputError(fmt::format("there is no site {}: the sums of {} are numbered from 1 to {}",
                                 fault.site, kernel.name, sites));
  }
  if (!kernel.loop && !kernel.compiled) {
    kernel.subject = spoil_subject(kernel.subject, fault);
    return kernel;
  }
  TapeBuilder builder;
  Tape spoil = spoil_outputs(builder, builder.inputs(columns_of(kernel.outputs).size()), fault);
  if (kernel.loop) {
    // The theorem on chains is about the sound loop.
    kernel.definitions.erase("chain_is_finite");
    kernel.loop = std::make_shared<FaultyLoop>(kernel.loop, std::move(spoil));
  } else {
    kernel.compiled = spoil_compiled(kernel.compiled, std::move(spoil), kernel.default_format);
  }
  return kernel;
}

} // namespace ulpgauge
