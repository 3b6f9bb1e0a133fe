#include "ulpgauge/io/experiment/allowed_inputs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/model/open_ranges.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

Domain complete_domain(const Setting& inputs, DomainBuilder& builder, Trial& trial) {
  const Problem& problem = trial.problem;
  const std::vector<std::string> columns = columns_of(problem.kernel.inputs);
  const AllowedBox drawn = drawn_box(problem.kernel, problem.format);
  OpenRanges ranges(problem.kernel, problem.format, builder);
  std::vector<std::string> open;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const AllowedRange& range = drawn.ranges[k];
    if (builder.has(columns[k])) {
      continue;
    }
    if (const std::string cause = range.obstacle(columns[k], problem.format); !cause.empty()) {
      throw InputError(cause + " in the core's :pre, and [inputs] gives it none");
    }
    ranges.set(k, range.lo, range.hi, range.is_open());
    if (range.is_open()) {
      open.push_back(columns[k]);
    }
  }
  if (!open.empty()) {
    trial.notes += fmt::format("{}: note: {}\n", inputs.place(), open_ranges_note(open));
  }
  return ranges.build();
}

void confine(const Setting& inputs, Problem& problem) {
  const std::vector<Format> formats = column_formats(problem.kernel.inputs, problem.format);
  AllowedBox allowed = stated_box(problem.kernel, problem.format);
  bool may_fail = !allowed.is_whole;
  for (std::size_t k = 0; k < formats.size(); ++k) {
    AllowedRange& range = allowed.ranges[k];
    const DoubleInterval& box = problem.domain.box[k];
    may_fail = may_fail || range.lo > box.lo || range.hi < box.hi;
    range = {std::max(range.lo, round_to(Real(box.lo), formats[k], MPFR_RNDD)),
             std::min(range.hi, round_to(Real(box.hi), formats[k], MPFR_RNDU))};
  }
  allowed = narrowed(problem.kernel, problem.format, allowed);
  for (std::size_t k = 0; k < formats.size(); ++k) {
    const AllowedRange& range = allowed.ranges[k];
    if (range.lo > range.hi) {
      inputs.refuse(fmt::format("no value that [inputs] gives {} meets the core's :pre",
                                quote(columns_of(problem.kernel.inputs)[k])));
    }
    DoubleInterval& box = problem.domain.box[k];
    box = {std::max(box.lo, range.hull().lo), std::min(box.hi, range.hull().hi)};
  }
  if (!may_fail) {
    problem.kernel.precondition.reset();
  }
}

} // namespace ulpgauge
