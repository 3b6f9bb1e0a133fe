// A kernel from source beside the same one from the catalogue.
#include <benchmark/benchmark.h>

#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/subjects/registry.hpp"

namespace ulpgauge::bench {
namespace {

const std::string lifted = ULPGAUGE_SOURCE "/bench/force_at_site.cpp#lifted";

void source_sweep(benchmark::State& state, const std::string& name, const std::string& build) {
  KernelRequest request{.build = build};
  if (name == lifted) {
    request.cflags = {"-std=c++20", "-I" ULPGAUGE_SOURCE "/src"};
  }
  try {
    const Kernel kernel = resolve_kernel(name, request).kernel;
    DomainBuilder inputs(kernel, kernel.default_format);
    const Problem problem{kernel,
                          kernel.default_format,
                          inputs.range("s", -1, 1).range("f", -1e3, 1e3).build(),
                          {compile_criterion(kernel, {.base = "norm(f) + tiny", .limit = 16})}};
    const Stage::Worker worker = sweep_stage(problem, 1, std::uint64_t{1} << 40U).make_worker();
    std::uint64_t job = 0;
    std::uint64_t samples = 0;
    for ([[maybe_unused]] auto iteration : state) {
      samples += worker(job++).front().counted;
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(samples));
  } catch (const InputError& error) {
    state.SkipWithError(error.what());
  }
}

BENCHMARK_CAPTURE(source_sweep, catalogue, "force_at_site", "");
BENCHMARK_CAPTURE(source_sweep, lifted, lifted, "");
// The child's time is not this process's.
BENCHMARK_CAPTURE(source_sweep, built, lifted, "g++ -O2")->UseRealTime();

} // namespace
} // namespace ulpgauge::bench
