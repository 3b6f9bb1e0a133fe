#pragma once

#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace ulpgauge::bench {

/// Gathers the benchmarks named "table/ROW/WORKLOAD" and "cliffs/ENGINE/NAME" into Markdown tables
/// of times and of ratios, from the fastest repetition of each. It reports any other as Google
/// Benchmark would.
class RatioTable final : public benchmark::ConsoleReporter {
public:
  RatioTable() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

  /// By engine, then by workload: nanoseconds of CPU time for a sample.
  using Times = std::map<std::string, std::map<std::string, double>>;

private:
  /// By the first part of a benchmark's name.
  std::map<std::string, Times> tables_;
};

} // namespace ulpgauge::bench
