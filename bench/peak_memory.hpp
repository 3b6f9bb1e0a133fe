#pragma once

#include <benchmark/benchmark.h>
#include <sys/resource.h>

namespace ulpgauge::bench {

/// The peak is the whole process's, so run one size at a time, or the smaller first.
inline void report_peak_memory(benchmark::State& state) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

} // namespace ulpgauge::bench
