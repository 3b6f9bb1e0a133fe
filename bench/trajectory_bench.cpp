// The enclosures of a long tumble. A run ten times as long should take ten times the time, and no
// more memory. `width_bits` is log2 of the widest component.
#include <algorithm>
#include <limits>

#include <benchmark/benchmark.h>

#include "peak_memory.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/rk4_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"

namespace ulpgauge::trajectory {
namespace {

Motion tumbler() {
  return {{{{4.0, 0.0, 0.0}, {0.0, 9.0, 0.0}, {0.0, 0.0, 12.0}}},
          {{1.0, 0.0, 0.0, 0.0}, {0.8, -0.5, 0.35}},
          {}};
}

void report(benchmark::State& state, const AttitudeState<Interval>& end) {
  long widest = std::numeric_limits<long>::min();
  for (const Interval& component : flatten(end)) {
    if (!component.is_bounded()) {
      state.SkipWithError("the enclosure gave up");
      return;
    }
    widest = std::max(widest, component.width().binade() + 1);
  }
  state.counters["width_bits"] = static_cast<double>(widest);
  bench::report_peak_memory(state);
  state.SetItemsProcessed(state.range(0));
}

/// Arguments: the steps, and the steps in a unit of time.
void enclose_rk4(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    Rk4Enclosure enclosure(tumbler(), 1 / static_cast<double>(state.range(1)));
    enclosure.advance_to(static_cast<std::uint64_t>(state.range(0)));
    report(state, enclosure.state());
  }
}

/// The true solution at the time that those steps reach.
void enclose_solution(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    TrueEnclosure enclosure(tumbler());
    enclosure.advance_to(Rational(state.range(0)) / state.range(1),
                         taylor_budget(static_cast<std::uint64_t>(state.range(0))));
    report(state, enclosure.state());
  }
}

void lengths(benchmark::internal::Benchmark* runs) {
  runs->ArgNames({"steps", "per_second"})->Unit(benchmark::kMillisecond)->Iterations(1);
  runs->Args({20'000, 10})->Args({200'000, 100})->Args({2'000'000, 100});
}

BENCHMARK(enclose_rk4)->Apply(lengths);
BENCHMARK(enclose_solution)->Apply(lengths);

} // namespace
} // namespace ulpgauge::trajectory
