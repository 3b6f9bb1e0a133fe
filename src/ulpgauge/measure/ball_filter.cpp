// The vector tier as a fast filter: estimates first, and balls for a block that those do not
// settle.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "ulpgauge/measure/lane_method.hpp"
#include "ulpgauge/measure/orbit_filter.hpp"
#include "ulpgauge/measure/quotients.hpp"
#include "ulpgauge/model/column_formats.hpp"

namespace ulpgauge {
namespace {

using lanes::LaneMachine;

/// The other factor, if `node` is an exact product with eps.
std::optional<Node> over_eps(const Tape& tape, Node node) {
  const Instruction& product = tape.code[node];
  for (std::size_t k = 0; k < 2; ++k) {
    if (product.op == Op::mul && product.rounding == Rounding::exact &&
        tape.code[product.operands[k]].op == Op::eps) {
      return product.operands[1 - k];
    }
  }
  return std::nullopt;
}

/// Takes eps out of the units, where it could underflow, and abs off the deviations.
Quotients quotients_of(const Tape& tape, const Program::Test& test, const Format& format) {
  const bool in_ulps = std::ranges::all_of(
      test.terms, [&](const Program::Term& term) { return over_eps(tape, term.unit).has_value(); });
  Quotients quotients{test, in_ulps ? std::ldexp(1.0, format.precision - 1) : 1};
  for (Program::Term& term : quotients.terms) {
    const Instruction& deviation = tape.code[term.deviation];
    term.deviation = deviation.op == Op::abs ? deviation.operands[0] : term.deviation;
    term.unit = in_ulps ? *over_eps(tape, term.unit) : term.unit;
  }
  return quotients;
}

/// For estimates, which give no bound where an output is not finite: the watched outputs become
/// required nodes. A required node that a deviation depends on is then dropped, since the deviation
/// is void wherever that node is.
Quotients for_estimates(const Tape& tape, Quotients quotients) {
  std::vector<bool> is_implied(tape.code.size());
  for (Program::Term& term : quotients.terms) {
    is_implied[term.deviation] = true;
    std::ranges::copy(std::exchange(term.watched, {}), std::back_inserter(quotients.required));
  }
  for (std::size_t n = tape.code.size(); n-- > 0;) {
    const Instruction& instruction = tape.code[n];
    if (is_implied[n] && instruction.rounding == Rounding::exact && instruction.op != Op::select) {
      for (std::size_t k = 0; k < arity(instruction.op); ++k) {
        is_implied[instruction.operands[k]] = true;
      }
    }
  }
  std::erase_if(quotients.required, [&](Node node) {
    const bool is_checked = is_implied[node];
    is_implied[node] = true;
    return is_checked;
  });
  return quotients;
}

/// From the quickest to the most careful.
enum class Effort : std::uint8_t { rough_estimates, fine_estimates, balls };

/// One way of running a program.
class Pass {
public:
  Pass(const Program& program, const Format& format, Effort effort)
      : quick_(effort != Effort::balls), tests_(tests_of(program, format)),
        machine_(program.tape, format, request(program, effort)) {}

  /// False if it says nothing of any lane.
  bool bound(const Block& arguments, std::span<LaneBounds> bounds) {
    std::uint64_t failed = machine_.run(arguments);
    if (quick_ && ~failed != 0) {
      const lanes::RangeFlags flags;
      for (std::size_t c = 0; c < tests_.size(); ++c) {
        bound_quotients_quickly(tests_[c], machine_, bounds[c]);
      }
      failed |= flags.are_raised() ? ~std::uint64_t{0} : 0;
    } else if (~failed != 0) {
      for (std::size_t c = 0; c < tests_.size(); ++c) {
        bound_quotients(tests_[c], machine_, bounds[c]);
      }
    }
    for (std::uint64_t rest = failed; rest != 0; rest &= rest - 1) {
      for (LaneBounds& criterion : bounds) {
        criterion.lo[static_cast<std::size_t>(std::countr_zero(rest))] =
            std::numeric_limits<double>::quiet_NaN();
      }
    }
    return ~failed != 0;
  }

private:
  [[nodiscard]] std::vector<Quotients> tests_of(const Program& program,
                                                const Format& format) const {
    std::vector<Quotients> tests;
    for (const Program::Test& test : program.tests) {
      const Quotients quotients = quotients_of(program.tape, test, format);
      tests.push_back(quick_ ? for_estimates(program.tape, quotients) : quotients);
    }
    return tests;
  }

  /// Units never need fine estimates.
  [[nodiscard]] lanes::Request request(const Program& program, Effort effort) const {
    lanes::Request request{.quick = quick_, .cancelling = program.computed};
    for (const Quotients& test : tests_) {
      std::ranges::copy(test.required, std::back_inserter(request.nodes));
      for (const Program::Term& term : test.terms) {
        // The unit first, so that the deviation can share its step.
        request.nodes.insert(request.nodes.end(), {term.unit, term.deviation});
        std::ranges::copy(term.watched, std::back_inserter(request.nodes));
        if (effort == Effort::fine_estimates) {
          request.fine.push_back(term.deviation);
        }
      }
    }
    return request;
  }

  bool quick_;
  std::vector<Quotients> tests_;
  LaneMachine machine_;
};

class BallFilter final : public FastFilter {
public:
  BallFilter(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria,
             std::unique_ptr<LaneMethod> method = nullptr)
      : opaque_(kernel.subject.opaque()), format_(format), program_(link_program(kernel, criteria)),
        method_(std::move(method)), first_(method_ ? Effort::balls : first_effort(format)),
        with_outputs_(opaque_ != nullptr ? program_.tape.input_count * (method_ ? 3 : 1) : 0,
                      format),
        samples_(with_outputs_.columns() * block_lanes) {}

  void bound(const Block& inputs, std::span<LaneBounds> bounds) override {
    with_outputs_.resize(inputs.size());
    using enum LaneMethod::Filled;
    const auto filled = method_ ? method_->fill(inputs, with_outputs_) : exact_outputs;
    if (filled == nothing) {
      for (LaneBounds& criterion : bounds) {
        criterion.lo.fill(std::numeric_limits<double>::quiet_NaN());
      }
      return;
    }
    if (opaque_ != nullptr && filled != everything) {
      call_subject(inputs);
    }
    run(first_, inputs, bounds);
  }

  bool refine(const Block& inputs, std::span<LaneBounds> bounds) override {
    if (!next_) {
      return false;
    }
    run(*next_, inputs, bounds);
    return true;
  }

private:
  static Effort first_effort(const Format& format) {
    if (!lanes::RangeFlags::works()) {
      return Effort::balls;
    }
    return format.precision <= Format::binary32().precision ? Effort::rough_estimates
                                                            : Effort::fine_estimates;
  }

  void run(Effort effort, const Block& inputs, std::span<LaneBounds> bounds) {
    std::optional<Pass>& pass = passes_[static_cast<std::size_t>(effort)];
    if (!pass) {
      pass.emplace(program_, format_, effort);
    }
    const bool stayed_in_range = pass->bound(opaque_ != nullptr ? with_outputs_ : inputs, bounds);
    if (effort == Effort::balls) {
      next_.reset();
    } else {
      next_ = effort == Effort::rough_estimates && stayed_in_range ? Effort::fine_estimates
                                                                   : Effort::balls;
    }
  }

  void call_subject(const Block& inputs) {
    const std::size_t count = inputs.size();
    const std::size_t input_count = inputs.columns();
    const std::size_t output_count = program_.computed.size();
    const auto arguments = std::span(samples_).first(count * input_count);
    const auto results = std::span(samples_).last(count * output_count);
    for (std::size_t c = 0; c < input_count; ++c) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        arguments[lane * input_count + c] = with_outputs_.column(c)[lane] = inputs.column(c)[lane];
      }
    }
    opaque_->run_samples(count, arguments, results, format_);
    for (std::size_t c = 0; c < output_count; ++c) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        with_outputs_.column(input_count + c)[lane] = results[lane * output_count + c];
      }
    }
  }

  const OpaqueSubject* opaque_;
  Format format_;
  Program program_;
  /// Null if the reference is a tape.
  std::unique_ptr<LaneMethod> method_;
  Effort first_;
  std::optional<Effort> next_;
  /// For each effort, once it has been needed.
  std::array<std::optional<Pass>, 3> passes_;
  /// For an opaque subject: its inputs, then its outputs, and then what `method_` adds.
  Block with_outputs_;
  /// The same, sample by sample: all the inputs, and then all the outputs.
  std::vector<double> samples_;
};

bool fits_lanes(const Kernel& kernel, const Format& format) {
  return LaneMachine::supports(format) && widest_format(kernel.inputs, format).fits_double() &&
         widest_format(kernel.outputs, format).fits_double();
}

} // namespace

std::unique_ptr<FastFilter> make_method_filter(const Kernel& kernel, const Format& format,
                                               std::span<const Criterion> criteria,
                                               std::unique_ptr<LaneMethod> method) {
  if (!fits_lanes(kernel, format)) {
    return nullptr;
  }
  return std::make_unique<BallFilter>(kernel, format, criteria, std::move(method));
}

std::unique_ptr<FastFilter> make_ball_filter(const Kernel& kernel, const Format& format,
                                             std::span<const Criterion> criteria) {
  if (kernel.subject.as_iteration() != nullptr) {
    return make_iteration_filter(kernel, format, criteria);
  }
  if (!kernel.reference.has_tape() || !fits_lanes(kernel, format)) {
    return nullptr;
  }
  return std::make_unique<BallFilter>(kernel, format, criteria);
}

} // namespace ulpgauge
