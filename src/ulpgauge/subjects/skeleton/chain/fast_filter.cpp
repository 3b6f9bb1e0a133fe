// The quick tier for binary32 chains: the subject itself, its drift, and the criteria in doubles.
#include <cmath>
#include <limits>

#include "ulpgauge/measure/program.hpp"
#include "ulpgauge/subjects/skeleton/chain/drift.hpp"
#include "ulpgauge/subjects/skeleton/chain/kernel.hpp"
#include "ulpgauge/subjects/skeleton/chain/range_machine.hpp"

namespace ulpgauge::chain {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

void append_point(std::vector<DoubleInterval>& ranges, double x) { ranges.push_back({x, x}); }

/// deviation / unit, or NaN if the unit may be zero or negative and the deviation is not zero.
DoubleInterval quotient(const DoubleInterval& deviation, const DoubleInterval& unit) {
  if (deviation.hi == 0 && unit.lo >= 0) {
    return {0, 0};
  }
  const double hi = deviation.hi / unit.lo * (1 + 0x1p-51);
  if (unit.lo <= 0 || !std::isfinite(hi)) {
    return {nan, nan};
  }
  const double lo = deviation.lo / unit.hi * (1 - 0x1p-51);
  return {lo < 0x1p-1000 ? 0 : lo, std::max(hi, 0x1p-1000)};
}

class ChainFilter final : public FastFilter {
public:
  ChainFilter(std::shared_ptr<const Setup> setup, const Kernel& kernel,
              std::span<const Criterion> criteria)
      : setup_(std::move(setup)), program_(link_program(kernel, criteria)), machine_(program_.tape),
        carry_(setup_->carries.step),
        first_carry_(program_.tape.input_count - setup_->carries.names.size()),
        needs_carries_(std::any_of(program_.tape.code.begin(), program_.tape.code.end(),
                                   [&](const Instruction& instruction) {
                                     return instruction.op == Op::input &&
                                            instruction.index >= first_carry_;
                                   })) {}

  void bound(const Block& inputs, std::span<LaneBounds> bounds) override {
    inputs_.resize(inputs.columns());
    for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
      for (std::size_t c = 0; c < inputs_.size(); ++c) {
        inputs_[c] = inputs.column(c)[lane];
      }
      const bool is_known = evaluate();
      for (std::size_t c = 0; c < bounds.size(); ++c) {
        const DoubleInterval error =
            is_known ? error_of(program_.tests[c]) : DoubleInterval{nan, nan};
        bounds[c].lo[lane] = error.lo;
        bounds[c].hi[lane] = error.hi;
      }
    }
  }

private:
  /// The outputs are on the program's tape, so success shows that they are all finite.
  bool evaluate() {
    sample_.run(*setup_, inputs_);
    arguments_.clear();
    const auto append = [&](const auto& numbers) {
      for (const double x : numbers) {
        append_point(arguments_, x);
      }
    };
    append(inputs_);
    append(sample_.outputs);
    if (setup_->against_original) {
      append(sample_.expected);
    } else {
      append_exact();
    }
    append(sample_.bases);
    return (!needs_carries_ || append_carries()) && machine_.run(arguments_);
  }

  [[nodiscard]] DoubleInterval error_of(const Program::Test& test) const {
    DoubleInterval worst{0, 0};
    for (const Program::Term& term : test.terms) {
      const DoubleInterval error = quotient(machine_[term.deviation], machine_[term.unit]);
      if (std::isnan(error.lo)) {
        return error;
      }
      worst = {std::max(worst.lo, error.lo), std::max(worst.hi, error.hi)};
    }
    return worst;
  }

  void append_shifted(double computed, const Deviation& deviation) {
    const DoubleInterval shift =
        add_outward({deviation.centre, deviation.centre}, {-deviation.radius, deviation.radius});
    arguments_.push_back(add_outward({computed, computed}, shift));
  }

  void append_exact() {
    const Skeleton<float>& skeleton = sample_.skeleton;
    drifts_.clear();
    for (const auto& link : skeleton.links) {
      drifts_.push_back(link.depth == 0
                            ? Drift()
                            : extend_drift(drifts_[link.parent], sample_.joints[link.parent].world,
                                           link.local, sample_.joints[drifts_.size()].world));
    }
    Drift drift = drifts_.back();
    VertexDrift vertex(skeleton.position);
    for (std::size_t k = 0; k < skeleton.slots.size(); ++k) {
      const auto& slot = skeleton.slots[k];
      drift = extend_drift(drifts_[slot.link], sample_.joints[slot.link].world, slot.inverse_bind,
                           sample_.slots[k].matrix);
      vertex.add(sample_.slots[k].matrix, drift, slot.weight);
    }
    const std::vector<float>& computed = sample_.outputs;
    const Window window = window_of(setup_->target);
    const std::size_t width = window.end_column - window.first_column;
    for (std::size_t k = 0; k < computed.size(); ++k) {
      if (setup_->target == Target::vertex) {
        append_shifted(computed[k], vertex.against({computed[0], computed[1], computed[2]}, k));
      } else {
        append_shifted(computed[k], k / width == 3
                                        ? Deviation()
                                        : drift.at(k / width, window.first_column + k % width));
      }
    }
  }

  bool append_carries() {
    const std::vector<Node>& results = setup_->carries.step.outputs;
    const std::size_t count = results.size();
    const auto& links = sample_.skeleton.links;
    carried_.assign(links.size() * count, {0, 0});
    for (std::size_t n = 0; n < links.size(); ++n) {
      if (links[n].depth > 0 && !carry_link(n)) {
        return false;
      }
      for (std::size_t k = 0; k < count && links[n].depth > 0; ++k) {
        carried_[n * count + k] = carry_[results[k]];
      }
    }
    const std::vector<std::size_t> tips = sample_.tips();
    for (std::size_t k = 0; k < count; ++k) {
      DoubleInterval& largest = arguments_.emplace_back(carried_[tips[0] * count + k]);
      for (const std::size_t tip : tips) {
        const DoubleInterval& other = carried_[tip * count + k];
        largest = {std::max(largest.lo, other.lo), std::max(largest.hi, other.hi)};
      }
    }
    return true;
  }

  bool carry_link(std::size_t n) {
    const auto& link = sample_.skeleton.links[n];
    link_.clear();
    for (const Mat4<float>& m :
         {sample_.joints[link.parent].world, link.local, sample_.joints[n].world}) {
      for (std::size_t k = 0; k < 16; ++k) {
        append_point(link_, m[k / 4][k % 4]);
      }
    }
    append_point(link_, static_cast<double>(link.depth));
    const std::size_t count = setup_->carries.names.size();
    const auto inherited = std::span(carried_).subspan(link.parent * count, count);
    link_.insert(link_.end(), inherited.begin(), inherited.end());
    return carry_.run(link_);
  }

  std::shared_ptr<const Setup> setup_;
  Program program_;
  RangeMachine machine_;
  RangeMachine carry_;
  std::size_t first_carry_;
  bool needs_carries_;

  std::vector<double> inputs_;
  Evaluation<float> sample_;
  std::vector<Drift> drifts_;
  std::vector<DoubleInterval> arguments_;
  std::vector<DoubleInterval> link_;
  std::vector<DoubleInterval> carried_;
};

} // namespace

FastFilterFactory make_fast_filter(std::shared_ptr<const Setup> setup, const Kernel& own) {
  return [setup = std::move(setup), subject = own.subject](
             const Kernel& kernel, const Format& format,
             std::span<const Criterion> criteria) -> std::unique_ptr<FastFilter> {
    if (format != Format::binary32() || kernel.subject.opaque() != subject.opaque()) {
      return nullptr;
    }
    return std::make_unique<ChainFilter>(setup, kernel, criteria);
  };
}

} // namespace ulpgauge::chain
