#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "ratio_table.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/vector_target.hpp"
#include "workloads.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  try {
    ulpgauge::use_vector_target_of_environment();
    benchmark::AddCustomContext("vector_target", ulpgauge::vector_target());
    ulpgauge::bench::register_rows();
    ulpgauge::bench::RatioTable table;
    benchmark::RunSpecifiedBenchmarks(&table);
  } catch (const ulpgauge::InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
  benchmark::Shutdown();
}
