// Requests that could fall off the fast path, each beside an ordinary twin and another library.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ulpgauge::bench {

/// An engine of workloads.hpp at work on an experiment.
struct Timing {
  std::string engine;
  /// Stands for the experiment, in the table and in the benchmark's name.
  std::string name;
  /// TOML without claims. It gets the kernel's default one.
  std::string experiment;
  /// What a sample's time is divided by, such as its steps.
  double items = 1;
};

struct Comparison {
  Timing timing;
  /// For a twin, how many times as slow we may be. For a peer, how many times as fast we must be.
  std::optional<double> target;
};

struct Cliff {
  Timing timing;
  std::optional<Comparison> twin;
  std::optional<Comparison> peer;
};

const std::vector<Cliff>& cliffs();

/// Adds the benchmark "cliffs/ENGINE/NAME" for each timing whose engine was built.
void register_cliffs();

} // namespace ulpgauge::bench
