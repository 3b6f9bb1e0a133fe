// The analyser's time for a bound, and for giving up where there is none.
#include <benchmark/benchmark.h>

#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/subjects/registry.hpp"

namespace {

using namespace ulpgauge;

/// Inputs past the end of `box` lie in [-1, 1].
void analyser(benchmark::State& state, const char* name, const char* base,
              std::vector<DoubleInterval> box) {
  const Kernel& kernel = find_kernel(name);
  const Criterion criterion = compile_criterion(kernel, {.base = base});
  box.resize(kernel.subject.tape().input_count, {-1, 1});
  const Goal goal{&kernel, kernel.default_format, criterion.outputs, *criterion.plain_base, base,
                  box};
  Analysis analysis;
  while (state.KeepRunning()) {
    analysis = analyse(goal);
  }
  state.counters["ulps"] = analysis.ulps.value_or(infinity);
  state.SetLabel(analysis.detail);
}

constexpr DoubleInterval unit{-1, 1};
constexpr DoubleInterval moment{1, 2};
constexpr DoubleInterval product{-0.1, 0.1};
constexpr DoubleInterval scalar_part{0.5, 1};

BENCHMARK_CAPTURE(analyser, force_at_site, "force_at_site", "norm(f) + tiny", {});
BENCHMARK_CAPTURE(analyser, mrp_to_dcm, "mrp_to_dcm", "1", {});
BENCHMARK_CAPTURE(analyser, quat_rotate, "quat_rotate", "norm(v) + tiny", {scalar_part});
BENCHMARK_CAPTURE(analyser, rk4_step, "rk4_step", "1",
                  {moment,  product, product,     product, moment, product,  product,
                   product, moment,  scalar_part, unit,    unit,   unit,     unit,
                   unit,    unit,    unit,        unit,    unit,   {0, 0.01}});
BENCHMARK_CAPTURE(analyser, singular_tensor, "rk4_step", "1", {});
BENCHMARK_CAPTURE(analyser, vanishing_base, "mat4_product", "abs(a) * abs(b) + tiny", {});

} // namespace
