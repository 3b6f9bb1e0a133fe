#include "ratio_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "cliffs.hpp"
#include "workloads.hpp"

namespace ulpgauge::bench {
namespace {

using Times = RatioTable::Times;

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

void print_ratios(Times& times) {
  print_heading("nanoseconds for a sample");
  for (auto& row : times) {
    print_row(row.first, [&](const std::string& workload) { return figure(row.second[workload]); });
  }
  print_heading("times as fast");
  for (const std::string peer : {"arb", "arb_dot", "sweep_in_mpfr"}) {
    for (auto& row : times) {
      if (row.first.starts_with("sweep:") && times.contains(peer)) {
        print_row(row.first + " over " + peer, [&](const std::string& workload) {
          return figure(times[peer][workload] / row.second[workload]);
        });
      }
    }
  }
}

std::string label(const Timing& timing) {
  return timing.engine == "sweep" ? timing.name : timing.engine + ": " + timing.name;
}

/// A cliff's cells for its twin or its peer.
struct Beside {
  std::string label;
  double time = 0;
  double ratio = 0;
  std::optional<double> target;

  /// Whether a target had no time to be held to.
  [[nodiscard]] bool is_open() const { return target && time == 0; }
  [[nodiscard]] std::string cells(int width) const {
    return fmt::format("{:<{}} | {:>7} | {:>7} | {:>8}", label, width, figure(time), figure(ratio),
                       target ? fmt::format("{}", *target) : "");
  }
};

void print_cliffs(Times& times) {
  const auto time_of = [&](const Timing& timing) { return times[timing.engine][timing.name]; };
  fmt::print("\n| {:<35} | {:>7} | {:<34} | {:>7} | as slow |  at most | {:<15} | {:>7} | as fast "
             "| at least | met |\n",
             "case", "ns", "twin", "ns", "peer", "ns");
  fmt::print("|---|---:|---|---:|---:|---:|---|---:|---:|---:|---|\n");
  for (const Cliff& cliff : cliffs()) {
    const double time = time_of(cliff.timing);
    if (time == 0) {
      continue;
    }
    Beside twin;
    Beside peer;
    if (cliff.twin) {
      const double other = time_of(cliff.twin->timing);
      twin = {label(cliff.twin->timing), other, time / other, cliff.twin->target};
    }
    if (cliff.peer) {
      const double other = time_of(cliff.peer->timing);
      peer = {cliff.peer->timing.engine, other, other / time, cliff.peer->target};
    }
    const bool is_met = (!twin.target || twin.ratio <= *twin.target) &&
                        (!peer.target || peer.ratio >= *peer.target);
    const char* const verdict = is_met ? "yes" : "no";
    fmt::print("| {:<35} | {:>7} | {} | {} | {:<3} |\n", label(cliff.timing), figure(time),
               twin.cells(34), peer.cells(15), twin.is_open() || peer.is_open() ? "" : verdict);
  }
}

} // namespace

void RatioTable::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    const std::string& name = run.run_name.function_name;
    const std::size_t first = name.find('/');
    const std::size_t last = name.rfind('/');
    if (!name.starts_with("table/") && !name.starts_with("cliffs/")) {
      ConsoleReporter::ReportRuns({run});
    } else if (run.run_type == Run::RT_Iteration) {
      const double time = 1e9 / run.counters.at("items_per_second");
      Times& times = tables_[name.substr(0, first)];
      double& best = times[name.substr(first + 1, last - first - 1)][name.substr(last + 1)];
      best = best == 0 ? time : std::min(best, time);
    }
  }
}

void RatioTable::Finalize() {
  for (const auto& [name, print] : {std::pair("table", &print_ratios), {"cliffs", &print_cliffs}}) {
    if (tables_.contains(name)) {
      print(tables_[name]);
    }
  }
}

} // namespace ulpgauge::bench
