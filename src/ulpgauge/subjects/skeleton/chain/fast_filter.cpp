// The fast filter for binary32 chains: the subject, its MatrixError, and the criteria in doubles.
#include <algorithm>
#include <limits>

#include "ulpgauge/measure/error_measure.hpp"
#include "ulpgauge/measure/program.hpp"
#include "ulpgauge/subjects/skeleton/chain/kernel.hpp"
#include "ulpgauge/subjects/skeleton/chain/range_machine.hpp"
#include "ulpgauge/subjects/skeleton/chain/references.hpp"

namespace ulpgauge::chain {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class List> void append_points(std::vector<DoubleInterval>& to, const List& numbers) {
  for (const double x : numbers) {
    to.push_back({x, x});
  }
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
    append_points(arguments_, inputs_);
    append_points(arguments_, sample_.outputs);
    if (setup_->against_original) {
      append_points(arguments_, sample_.expected);
    } else {
      append_exact();
    }
    append_points(arguments_, sample_.bases);
    return (!needs_carries_ || append_carries()) && machine_.run(arguments_);
  }

  [[nodiscard]] DoubleInterval error_of(const Program::Test& test) const {
    DoubleInterval worst{0, 0};
    for (const Program::Term& term : test.terms) {
      worst = max(worst, error_in_units(machine_[term.deviation], machine_[term.unit]));
      if (machine_[term.unit].lo < 0 || !worst.is_finite()) {
        return {nan, nan};
      }
    }
    return worst;
  }

  void append_exact() {
    const Skeleton<float>& skeleton = sample_.skeleton;
    errors_.clear();
    for (const auto& link : skeleton.links) {
      errors_.push_back(link.depth == 0
                            ? MatrixError()
                            : error_of_product(errors_[link.parent],
                                               sample_.joints[link.parent].world, link.local,
                                               sample_.joints[errors_.size()].world));
    }
    MatrixError matrix = errors_.back();
    VertexError vertex(skeleton.position);
    for (std::size_t k = 0; k < skeleton.slots.size(); ++k) {
      const auto& slot = skeleton.slots[k];
      matrix = error_of_product(errors_[slot.link], sample_.joints[slot.link].world,
                                slot.inverse_bind, sample_.slots[k].matrix);
      vertex.add(sample_.slots[k].matrix, matrix, slot.weight);
    }
    const Window window = window_of(setup_->target);
    const std::size_t width = window.end_column - window.first_column;
    for (std::size_t k = 0; k < sample_.outputs.size(); ++k) {
      const float computed = sample_.outputs[k];
      const auto [mid, radius] = setup_->target == Target::vertex ? vertex.against(computed, k)
                                 : k / width == 3
                                     ? Ball()
                                     : matrix.at(k / width, window.first_column + k % width);
      const DoubleInterval error = DoubleInterval{mid, mid} + DoubleInterval{-radius, radius};
      arguments_.push_back(DoubleInterval{computed, computed} + error);
    }
  }

  bool append_carries() {
    const std::vector<Node>& results = setup_->carries.step.outputs;
    const auto step = [&](const auto& link, auto inherited, auto carried) {
      link_.clear();
      append_points(link_, link);
      link_.insert(link_.end(), inherited.begin(), inherited.end());
      const bool is_known = carry_.run(link_);
      std::ranges::transform(results, carried.begin(), [&](Node node) { return carry_[node]; });
      return is_known;
    };
    const auto largest = sample_.run_carries<double, DoubleInterval>(results.size(), step);
    arguments_.insert(arguments_.end(), largest.begin(), largest.end());
    return !largest.empty();
  }

  std::shared_ptr<const Setup> setup_;
  Program program_;
  RangeMachine machine_;
  RangeMachine carry_;
  std::size_t first_carry_;
  bool needs_carries_;

  std::vector<double> inputs_;
  Evaluation<float> sample_;
  std::vector<MatrixError> errors_;
  std::vector<DoubleInterval> arguments_;
  std::vector<DoubleInterval> link_;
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
