// Whole sweeps of force_at_site as `run` does them: how they scale with threads and with length.
#include "peak_memory.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "workloads.hpp"

namespace ulpgauge::bench {
namespace {

void team_sweep(benchmark::State& state) {
  const Problem& problem = workloads().at(1).problem;
  const Stage stage = sweep_stage(problem, 1, static_cast<std::uint64_t>(state.range(0)));
  Ranks alone;
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(
        ParallelExecutor(alone, static_cast<unsigned>(state.range(1))).run(stage));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetLabel(problem.kernel.name);
  report_peak_memory(state);
}

BENCHMARK(team_sweep)
    ->ArgNames({"samples", "threads"})
    ->Args({1'000'000, 2})
    ->Args({100'000'000, 1})
    ->Args({100'000'000, 2})
    ->Args({1'000'000'000, 2})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

} // namespace
} // namespace ulpgauge::bench
