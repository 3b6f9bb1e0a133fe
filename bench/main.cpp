#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "cliffs.hpp"
#include "ratio_table.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/vector_target.hpp"
#include "workloads.hpp"

int main(int argc, char** argv) {
  std::vector<std::string> words(argv, argv + argc);
  if (argc == 1) { // The tables of ratios.
    words.insert(words.end(),
                 {"--benchmark_filter=^(table|cliffs)/", "--benchmark_min_time=0.05",
                  "--benchmark_repetitions=5", "--benchmark_enable_random_interleaving"});
  }
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  argc = static_cast<int>(arguments.size());
  argv = arguments.data();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  try {
    ulpgauge::use_vector_target_of_environment();
    benchmark::AddCustomContext("vector_target", ulpgauge::vector_target());
    ulpgauge::bench::register_rows();
    ulpgauge::bench::register_cliffs();
    ulpgauge::bench::RatioTable table;
    benchmark::RunSpecifiedBenchmarks(&table);
  } catch (const ulpgauge::InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
  benchmark::Shutdown();
}
