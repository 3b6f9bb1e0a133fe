// Small problems, and ways to search them.
#pragma once

#include "support/harness.hpp"
#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge::testing {

inline Problem problem_of(const Kernel& kernel, DoubleInterval range, const CriterionText& text) {
  Problem problem{kernel, kernel.default_format};
  DomainBuilder builder(kernel, problem.format);
  for (const Group& group : kernel.inputs) {
    builder.range(group.name, range.lo, range.hi);
  }
  problem.domain = builder.build();
  problem.criteria = {compile_criterion(kernel, text)};
  return problem;
}

inline Candidate searched(const Problem& problem, std::uint64_t evaluations,
                          std::uint64_t seed = 1) {
  SerialExecutor executor;
  return search(problem, 0, seed, evaluations, std::nullopt, executor).worst.value();
}

inline double confirmed(const Problem& problem, const Candidate& witness) {
  return ErrorEvaluator(problem.kernel, problem.format, problem.criteria)
      .confirm(Sampler(problem).inputs(witness.point), 0)
      .lo;
}

/// Runs the jobs last to first, on two workers in turn.
class Backwards final : public Executor {
public:
  Tally run(const Stage& stage) override {
    const std::array workers{stage.make_worker(), stage.make_worker()};
    Tally total;
    for (std::uint64_t job = stage.jobs; job-- > 0;) {
      merge(total, workers[job % 2](job));
    }
    return total;
  }
};

template <class Body> Kernel kernel_of(std::vector<Group> inputs, Body body) {
  Kernel kernel{{.name = "test", .inputs = std::move(inputs), .outputs = {scalar_group("out")}}};
  kernel.define(trace(columns_of(kernel.inputs).size(),
                      [&](const std::vector<Traced>& x) { return std::array{body(x)}; }));
  return kernel;
}

} // namespace ulpgauge::testing
