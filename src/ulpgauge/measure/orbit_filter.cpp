#include "ulpgauge/measure/orbit_filter.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "ulpgauge/measure/lane_method.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/model/iteration.hpp"

namespace ulpgauge {
namespace {

using lanes::StepCounts;

std::size_t samples_in(const StepCounts& counts) {
  return counts.size() - static_cast<std::size_t>(std::ranges::count(counts, std::uint64_t{0}));
}

/// The step's outputs, and then each that feeds an input, rounded to that input's format.
Tape with_feeds(const Iteration& iteration) {
  TapeBuilder builder;
  const std::vector<Node> inputs = add_columns(builder, iteration.step.inputs);
  std::vector<Node> outputs = builder.splice(iteration.step.subject.tape(), inputs);
  for (std::size_t k = 0; k < iteration.feeds.size(); ++k) {
    if (const std::optional<std::size_t> input = iteration.feeds[k]) {
      outputs.push_back(
          builder.apply(Op::convert, builder.at(inputs[*input]).rounding, outputs[k]));
    }
  }
  return builder.finish(outputs);
}

/// An iteration's subject, where that is a tape.
class LaneSubject {
public:
  LaneSubject(const Iteration& iteration, const Format& format)
      : iteration_(&iteration), tape_(with_feeds(iteration)), machine_(tape_, format),
        arguments_(tape_.input_count, Format::binary64()), next_(iteration.feeds.size()),
        flushes_feeds_(format.flushes && tape_.code.size() > iteration.step.subject.operations()) {}

  /// Sets the first columns of `results` to the inputs and then the outputs. False if it cannot.
  bool run(const Block& inputs, Block& results) {
    if (flushes_feeds_) {
      return false;
    }
    arguments_.resize(inputs.size());
    for (std::size_t input = 0, given = 0; input < tape_.input_count; ++input) {
      if (std::ranges::count(iteration_->measurements, input) == 0) {
        arguments_.column(input) = results.column(given) = inputs.column(given);
        ++given;
      }
    }
    for (std::uint64_t step = 0; step < iteration_->count; ++step) {
      if (step > 0) {
        feed();
      }
      for (std::size_t k = 0; k < iteration_->measurements.size(); ++k) {
        arguments_.column(iteration_->measurements[k])
            .fill((*iteration_->rows)[step][k].to_double());
      }
      if (machine_.run(arguments_) != 0) {
        return false;
      }
    }
    for (std::size_t k = 0; k < iteration_->feeds.size(); ++k) {
      copy_output(k, results.column(inputs.columns() + k));
    }
    return true;
  }

private:
  void copy_output(std::size_t output, Lanes& to) const {
    std::copy_n(machine_.values(tape_.outputs[output]), block_lanes, to.begin());
  }

  /// In two passes, because an output may be one of the arguments themselves.
  void feed() {
    const auto& feeds = iteration_->feeds;
    for (std::size_t k = 0, output = feeds.size(); k < feeds.size(); ++k) {
      if (feeds[k]) {
        copy_output(output++, next_[k]);
      }
    }
    for (std::size_t k = 0; k < feeds.size(); ++k) {
      if (const std::optional<std::size_t> input = feeds[k]) {
        arguments_.column(*input) = next_[k];
      }
    }
  }

  const Iteration* iteration_;
  Tape tape_;
  lanes::LaneMachine machine_;
  Block arguments_;
  std::vector<Lanes> next_;
  /// A `convert` would flush a subnormal number, which a feed only rounds.
  bool flushes_feeds_;
};

class OrbitMethod final : public LaneMethod {
public:
  OrbitMethod(const Kernel& kernel, const Format& format, OrbitMeaning meaning)
      : iteration_(kernel.subject.as_iteration()), format_(format), meaning_(std::move(meaning)),
        outputs_(columns_of(kernel.outputs).size()) {}

  bool enclose(const Block& inputs, Block& arguments) override {
    Block start = inputs;
    StepCounts counts = meaning_.start(start);
    const std::size_t samples = samples_in(counts);
    for (lanes::OutputBalls& output : outputs_) {
      output.radius.fill(std::nan(""));
    }
    if (samples >= meaning_.least_samples) {
      orbit(true).enclose(start, counts, outputs_);
    }
    if (samples_in(counts) >= meaning_.least_samples_in_balls) {
      orbit(false).enclose(start, counts, outputs_);
    }
    const std::size_t stride = arguments.columns() / 3;
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      const std::size_t input = stride - outputs_.size() + k;
      arguments.column(input) = outputs_[k].high;
      arguments.column(input + stride) = outputs_[k].low;
      arguments.column(input + 2 * stride) = outputs_[k].radius;
    }
    return samples_in(counts) < samples;
  }

  bool run_subject(const Block& inputs, Block& arguments) override {
    if (!subject_ && iteration_ != nullptr && iteration_->step.subject.has_tape()) {
      subject_.emplace(*iteration_, format_);
    }
    return subject_ && subject_->run(inputs, arguments);
  }

private:
  lanes::LaneOrbit& orbit(bool quick) {
    std::optional<lanes::LaneOrbit>& made = quick ? in_estimates_ : in_balls_;
    return made ? *made : made.emplace(*meaning_.map, format_, quick);
  }

  const Iteration* iteration_;
  Format format_;
  OrbitMeaning meaning_;
  std::vector<lanes::OutputBalls> outputs_;
  // Each is made when it is first needed.
  std::optional<lanes::LaneOrbit> in_estimates_;
  std::optional<lanes::LaneOrbit> in_balls_;
  std::optional<LaneSubject> subject_;
};

} // namespace

std::unique_ptr<FastFilter> make_orbit_filter(const Kernel& kernel, const Format& format,
                                              std::span<const Criterion> criteria,
                                              OrbitMeaning meaning) {
  if (!lanes::LaneOrbit::supports(*meaning.map)) {
    return nullptr;
  }
  return make_method_filter(kernel, format, criteria,
                            std::make_unique<OrbitMethod>(kernel, format, std::move(meaning)));
}

std::unique_ptr<FastFilter> make_iteration_filter(const Kernel& kernel, const Format& format,
                                                  std::span<const Criterion> criteria) {
  const Iteration& iteration = *kernel.subject.as_iteration();
  const Kernel& step = iteration.step;
  if (step.termination || !widest_format(step.inputs, format).fits_double()) {
    return nullptr;
  }
  const auto start = [count = iteration.count](const Block& inputs) {
    StepCounts counts{};
    std::fill_n(counts.begin(), inputs.size(), count);
    return counts;
  };
  return make_orbit_filter(kernel, format, criteria,
                           {std::make_shared<const StepMap>(step.reference.tape(), iteration.feeds,
                                                            iteration.measurements, iteration.rows),
                            start});
}

} // namespace ulpgauge
