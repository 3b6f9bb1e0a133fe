#include "ulpgauge/measure/lane_pass.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace ulpgauge {
namespace {

using Form = LanePass::Form;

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

std::vector<Quotients> tests_of(const Program& program, const Format& format, bool quick) {
  std::vector<Quotients> tests;
  for (const Program::Test& test : program.tests) {
    const Quotients quotients = quotients_of(program.tape, test, format);
    tests.push_back(quick ? for_estimates(program.tape, quotients) : quotients);
  }
  return tests;
}

/// Units never need fine estimates.
lanes::Request request_for(const Program& program, std::span<const Quotients> tests, Form form) {
  lanes::Request request{.quick = form != Form::balls, .cancelling = program.computed};
  for (const Quotients& test : tests) {
    std::ranges::copy(test.required, std::back_inserter(request.nodes));
    for (const Program::Term& term : test.terms) {
      // The unit first, so that the deviation can share its step.
      request.nodes.insert(request.nodes.end(), {term.unit, term.deviation});
      std::ranges::copy(term.watched, std::back_inserter(request.nodes));
      if (form == Form::fine_estimates) {
        request.fine.push_back(term.deviation);
      }
    }
  }
  return request;
}

} // namespace

LanePass::LanePass(const Program& program, const Format& format, Form form)
    : quick_(form != Form::balls), tests_(tests_of(program, format, quick_)),
      machine_(program.tape, format, request_for(program, tests_, form)) {}

bool LanePass::bound(const Block& arguments, std::span<LaneBounds> bounds) {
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
  withdraw(bounds, failed);
  return ~failed != 0;
}

void withdraw(std::span<LaneBounds> bounds, std::uint64_t lanes) {
  for (; lanes != 0; lanes &= lanes - 1) {
    for (LaneBounds& criterion : bounds) {
      criterion.lo[static_cast<std::size_t>(std::countr_zero(lanes))] =
          std::numeric_limits<double>::quiet_NaN();
    }
  }
}

} // namespace ulpgauge
