#include "ulpgauge/measure/probe.hpp"

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/sample/draw.hpp"

namespace ulpgauge {

Probe probe(const Problem& problem, std::size_t criterion, std::uint64_t seed) {
  constexpr std::uint64_t budget = 1'000'000;
  Block points(problem.domain.coordinates.size(), Format::binary64());
  points.resize(block_lanes);
  draw(problem.domain.coordinates, seed, 0, points);
  Sampler sampler(problem);
  const Block& inputs = sampler.inputs(points);
  ErrorEvaluator evaluator(problem.kernel, problem.format,
                           std::span(problem.criteria).subspan(criterion, 1));
  Probe found;
  for (std::vector<Real> sample; found.samples < block_lanes && found.work < budget;) {
    inputs.get(found.samples++, sample);
    const bool is_unresolved = evaluator.confirm(sample, 0).status == SampleStatus::unresolved;
    found.past_loop_limit += is_unresolved && evaluator.is_past_loop_limit() ? 1U : 0U;
    found.work = evaluator.work();
  }
  return found;
}

} // namespace ulpgauge
