#include "ulpgauge/measure/exact_orbit.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/reference/ladder.hpp"

namespace ulpgauge {
namespace {

/// An enclosure aims at this many bits fewer than its rung, so that it can start at that precision.
constexpr int bits_to_lose = 32;
/// Enough for `eval --enclose` to tell that a result is zero. Chaos needs no higher rung, since the
/// enclosure raises its own precision.
constexpr int least_top_rung = 2048;

/// Whether a subject's loops end can depend on the sign of a zero.
bool is_same(const Real& a, const Real& b) {
  return a == b && (mpfr_signbit(a.get()) != 0) == (mpfr_signbit(b.get()) != 0);
}

class IteratedReference final : public OpaqueReference {
public:
  explicit IteratedReference(Iteration iteration)
      : iteration_(std::move(iteration)), map_(step_map_of(iteration_)) {}

  [[nodiscard]] std::vector<Group> extras() const override { return {}; }

  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> inputs,
                                              const Format& format) const override {
    Memory& last = memory();
    if (last.format != format || !std::ranges::equal(last.inputs, inputs, is_same)) {
      last = {{inputs.begin(), inputs.end()}, format};
    }
    const int rung = std::min(PrecisionScope::current(), last.failed_rung);
    if (!last.outputs.contains(rung)) {
      ExactOrbit orbit(iteration_, map_, inputs, format);
      if (!orbit.advance_to(iteration_.count)) {
        last.failed_rung = rung;
      }
      last.outputs[rung] = orbit.outputs();
    }
    return last.outputs[rung];
  }

  [[nodiscard]] int top_precision(const Format& format) const override {
    return ladder_for(format, least_top_rung, 4).top;
  }

private:
  /// What is known of the latest sample, which each claim asks for again to confirm its witness.
  struct Memory {
    std::vector<Real> inputs;
    Format format;
    /// By rung.
    std::map<int, std::vector<Interval>> outputs;
    /// An enclosure that fails has tried its top precision, so higher rungs would only repeat it.
    int failed_rung = std::numeric_limits<int>::max();
  };

  /// The calling thread's, since a sample climbs the whole ladder on one thread.
  Memory& memory() const {
    const std::scoped_lock lock(mutex_);
    return memories_[std::this_thread::get_id()];
  }

  Iteration iteration_;
  StepMap map_;
  mutable std::mutex mutex_;
  mutable std::map<std::thread::id, Memory> memories_;
};

} // namespace

/// The exact conditions of termination follow the step's outputs, and feed nothing.
StepMap step_map_of(const Iteration& iteration) {
  const Kernel& step = iteration.step;
  TapeBuilder builder;
  const std::vector<Node> inputs = builder.inputs(columns_of(step.inputs).size(), Rounding::exact);
  std::vector<Node> outputs = builder.splice(step.reference.tape(), inputs, Rounding::exact);
  if (std::optional<Tape> conditions = step.termination) {
    std::erase_if(conditions->outputs,
                  [&](Node node) { return conditions->code[node].rounding != Rounding::exact; });
    std::ranges::copy(builder.splice(*conditions, inputs, Rounding::exact),
                      std::back_inserter(outputs));
  }
  std::vector<std::optional<std::size_t>> feeds = iteration.feeds;
  feeds.resize(outputs.size());
  return {builder.finish(outputs), feeds, iteration.measurements, iteration.rows};
}

ExactOrbit::ExactOrbit(const Iteration& iteration, const StepMap& map, std::span<const Real> inputs,
                       const Format& format)
    : output_count_(iteration.feeds.size()),
      enclosure_(map, inputs, format,
                 {.good_bits = PrecisionScope::current() - bits_to_lose,
                  .conditions = map.outputs.size() - output_count_}) {
  if (iteration.step.termination) {
    subject_.emplace(iteration, inputs, format);
  }
}

bool ExactOrbit::meaning_has_ended() const {
  const std::vector<Interval>& outputs = enclosure_.outputs();
  return std::ranges::all_of(std::span(outputs).subspan(output_count_),
                             [](const Interval& condition) { return certainly(condition > 0); });
}

bool ExactOrbit::advance_to(std::uint64_t step) {
  if (!subject_) {
    return enclosure_.advance_to(step);
  }
  for (std::uint64_t next = enclosure_.steps() + 1; next <= step && !unended_step_; ++next) {
    if (!enclosure_.advance_to(next)) {
      return false;
    }
    if (!subject_->advance_to(next) || !meaning_has_ended()) {
      unended_step_ = next;
    }
  }
  return !unended_step_;
}

std::vector<Interval> ExactOrbit::outputs() const {
  std::vector<Interval> outputs = unended_step_ ? std::vector<Interval>() : enclosure_.outputs();
  outputs.resize(output_count_, Interval::unknown());
  return outputs;
}

std::string ExactOrbit::obstacle() const {
  if (unended_step_) {
    return fmt::format("at step {}, a loop inside the step passes its limit, or an assertion fails",
                       *unended_step_);
  }
  return enclosure_.obstacle() ? enclosure_.obstacle()->describe() : "";
}

KernelReference iterated_reference(Iteration iteration) {
  return KernelReference(std::make_shared<IteratedReference>(std::move(iteration)));
}

std::string orbit_obstacle(const Kernel& kernel, const Format& format,
                           std::span<const Real> inputs) {
  const Iteration* const iteration = kernel.subject.as_iteration();
  if (iteration == nullptr) {
    return {};
  }
  const PrecisionScope rung(ladder_for(format).first);
  const StepMap map = step_map_of(*iteration);
  ExactOrbit orbit(*iteration, map, inputs, format);
  orbit.advance_to(iteration->count);
  return orbit.obstacle();
}

} // namespace ulpgauge
