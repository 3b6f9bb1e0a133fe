// The enclosures of users' iterations. A run ten times as long should take ten times the time, and
// no more memory. `bits` is the precision that it rose to, and `width_bits` is log2 of the widest
// output.
#include <algorithm>
#include <limits>

#include <benchmark/benchmark.h>

#include "../tests/reference/iteration/steps.hpp"
#include "peak_memory.hpp"
#include "ulpgauge/reference/iteration/orbit.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/subjects/iteration/feeds.hpp"

namespace ulpgauge {
namespace {

void enclose_orbit(benchmark::State& state, const StepMap& map, const std::vector<Real>& inputs) {
  for ([[maybe_unused]] auto iteration : state) {
    OrbitEnclosure orbit(map, inputs, Format::binary64());
    if (!orbit.advance_to(static_cast<std::uint64_t>(state.range(0)))) {
      state.SkipWithError("the enclosure gave up");
      return;
    }
    long widest = std::numeric_limits<long>::min();
    for (const Interval& output : orbit.outputs()) {
      widest = std::max(widest, output.width().binade() + 1);
    }
    state.counters["bits"] = orbit.bits();
    state.counters["width_bits"] = static_cast<double>(widest);
  }
  bench::report_peak_memory(state);
  state.SetItemsProcessed(state.range(0));
}

StepMap rigid_body() {
  const Kernel step = rk4_step_kernel();
  return {step.reference.tape(), iteration::find_feeds(step, {})};
}

void once(benchmark::internal::Benchmark* runs) {
  runs->ArgName("steps")->Unit(benchmark::kMillisecond)->Iterations(1);
}

BENCHMARK_CAPTURE(enclose_orbit, leapfrog, testing::leapfrog().map(), {1.0, 0.0, 0.0, 1.2, 0.01})
    ->Apply(once)
    ->RangeMultiplier(10)
    ->Range(10'000, 1'000'000);
BENCHMARK_CAPTURE(enclose_orbit, lorenz, testing::lorenz().map(), {1.0, 1.0, 1.0, 0.005})
    ->Apply(once)
    ->Arg(10'000)
    ->Arg(100'000);
// The tumble of `enclose_rk4` in trajectory_bench.cpp, which has an enclosure of its own.
BENCHMARK_CAPTURE(enclose_orbit, rigid_body, rigid_body(),
                  {4.0, 0.0, 0.0, 0.0, 9.0,  0.0,  0.0, 0.0, 12.0, 1.0,
                   0.0, 0.0, 0.0, 0.8, -0.5, 0.35, 0.0, 0.0, 0.0,  0.1})
    ->Apply(once)
    ->Arg(20'000);

} // namespace
} // namespace ulpgauge
