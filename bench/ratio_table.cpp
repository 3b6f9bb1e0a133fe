#include "ratio_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "workloads.hpp"

namespace ulpgauge::bench {
namespace {

constexpr std::string_view prefix = "table/";

template <class Cell> void print_row(const std::string& label, Cell cell) {
  fmt::print("| {:<34} |", label);
  for (const Workload& workload : workloads()) {
    fmt::print(" {:>13} |", cell(workload.name));
  }
  fmt::print("\n");
}

void print_heading(const std::string& title) {
  fmt::print("\n");
  print_row(title, [](const std::string& workload) { return workload; });
  print_row("---", [](const std::string& /*workload*/) { return "---:"; });
}

std::string figure(double x) {
  return std::isnormal(x) ? fmt::format("{:.{}f}", x, x < 100 ? 1 : 0) : "";
}

} // namespace

void RatioTable::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    const std::string& name = run.run_name.function_name;
    if (!name.starts_with(prefix)) {
      ConsoleReporter::ReportRuns({run});
    } else if (run.run_type == Run::RT_Iteration) {
      const std::size_t slash = name.rfind('/');
      const double time = 1e9 / run.counters.at("items_per_second");
      double& best =
          times_[name.substr(prefix.size(), slash - prefix.size())][name.substr(slash + 1)];
      best = best == 0 ? time : std::min(best, time);
    }
  }
}

void RatioTable::Finalize() {
  if (times_.empty()) {
    return;
  }
  print_heading("nanoseconds for a sample");
  for (auto& row : times_) {
    print_row(row.first, [&](const std::string& workload) { return figure(row.second[workload]); });
  }
  print_heading("times as fast");
  for (const std::string peer : {"arb", "arb_dot", "sweep_in_mpfr"}) {
    for (auto& row : times_) {
      if (row.first.starts_with("sweep:") && times_.contains(peer)) {
        print_row(row.first + " over " + peer, [&](const std::string& workload) {
          return figure(times_[peer][workload] / row.second[workload]);
        });
      }
    }
  }
}

} // namespace ulpgauge::bench
