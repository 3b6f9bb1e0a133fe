// The problems that the table of ratios compares engines on.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ulpgauge/measure/problem.hpp"

namespace ulpgauge::bench {

/// A kernel under its default tolerance, on one population. It outlives its batches.
struct Workload {
  std::string name;
  Problem problem;

  /// The inputs of the first samples, few enough to stay in the cache.
  [[nodiscard]] std::vector<Block> blocks() const;
  [[nodiscard]] std::vector<std::vector<double>> samples() const;
};

const std::vector<Workload>& workloads();

/// Does some work, and gives the number of samples in it.
using Batch = std::function<std::uint64_t()>;
/// Sets up a batch, outside the timing.
using Engine = std::function<Batch(const Workload&)>;

/// Names an engine, for cliffs.hpp. Gives true, to initialise a variable with.
bool add_engine(const std::string& name, Engine engine);
/// Null if there is none, as for a peer that is not installed.
const Engine* find_engine(const std::string& name);

/// As `add_engine`, and adds the benchmark "table/ROW/WORKLOAD" for each workload, once
/// `register_rows` is called.
bool add_row(const std::string& row, Engine engine);
void register_rows();

/// An engine for a `Reference` that is made from a kernel's meaning, and has `run(inputs)`.
template <class Reference, class... Options> Engine sample_by_sample(Options... options) {
  return [=](const Workload& workload) -> Batch {
    return [reference =
                std::make_shared<Reference>(workload.problem.kernel.reference.tape(), options...),
            samples = workload.samples()] {
      for (const std::vector<double>& sample : samples) {
        reference->run(sample);
      }
      return samples.size();
    };
  };
}

} // namespace ulpgauge::bench
