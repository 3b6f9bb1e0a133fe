#include "workloads.hpp"

#include <map>
#include <utility>

#include <benchmark/benchmark.h>

#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/subjects/registry.hpp"

namespace ulpgauge::bench {
namespace {

template <class Describe>
Workload workload(const std::string& name, std::string_view kernel_name, Describe describe) {
  const Kernel& kernel = find_kernel(kernel_name);
  DomainBuilder inputs(kernel, kernel.default_format);
  describe(inputs);
  const Criterion criterion =
      compile_criterion(kernel, {.base = kernel.default_base, .limit = kernel.default_ulps});
  return {name, {kernel, kernel.default_format, inputs.build(), {criterion}}};
}

std::map<std::string, Engine>& engines() {
  static std::map<std::string, Engine> added;
  return added;
}

std::vector<std::string>& rows() {
  static std::vector<std::string> added;
  return added;
}

} // namespace

std::vector<Block> Workload::blocks() const {
  Sampler sampler(problem);
  Block points(problem.domain.coordinates.size(), Format::binary64());
  points.resize(block_lanes);
  std::vector<Block> inputs;
  for (std::uint64_t first = 0; first < 4 * block_lanes; first += block_lanes) {
    draw(problem.domain.coordinates, 1, first, points);
    inputs.push_back(sampler.inputs(points));
  }
  return inputs;
}

std::vector<std::vector<double>> Workload::samples() const {
  std::vector<std::vector<double>> inputs;
  for (const Block& block : blocks()) {
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      std::vector<double>& sample = inputs.emplace_back(block.columns());
      for (std::size_t c = 0; c < sample.size(); ++c) {
        sample[c] = block.column(c)[lane];
      }
    }
  }
  return inputs;
}

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all{
      workload("mat4_product", "mat4_product",
               [](DomainBuilder& inputs) { inputs.range("a", -1, 1).range("b", -1, 1); }),
      workload("force_at_site", "force_at_site",
               [](DomainBuilder& inputs) { inputs.range("s", -1, 1).range("f", -1e3, 1e3); }),
      workload(
          "rk4_step", "rk4_step",
          [](DomainBuilder& inputs) {
            inputs.range("i", -1, 1).range("i00", 4, 12).range("i11", 4, 12).range("i22", 4, 12);
            inputs.range("q", -0.5, 0.5)
                .range("qw", 0.5, 1)
                .range("w", -1, 1)
                .range("t", -0.01, 0.01);
            inputs.range("dt", 0.001, 0.1);
          }),
      workload("cancellation", "mat4_product",
               [](DomainBuilder& inputs) { inputs.population({"cancelling"}); }),
      workload("exact_zeros", "mat4_product",
               [](DomainBuilder& inputs) { inputs.population({"inverse_pair"}); }),
      workload("subnormals", "mat4_product", [](DomainBuilder& inputs) {
        inputs.binades("a", 1e-45, 1e-36, true).range("b", -1, 1);
      })};
  return all;
}

bool add_engine(const std::string& name, Engine engine) {
  return engines().try_emplace(name, std::move(engine)).second;
}

const Engine* find_engine(const std::string& name) {
  const auto found = engines().find(name);
  return found == engines().end() ? nullptr : &found->second;
}

bool add_row(const std::string& row, Engine engine) {
  rows().push_back(row);
  return add_engine(row, std::move(engine));
}

void register_rows() {
  for (const std::string& row : rows()) {
    for (const Workload& workload : workloads()) {
      const auto measure = [&](benchmark::State& state) {
        const Batch batch = engines().at(row)(workload);
        std::uint64_t samples = 0;
        for ([[maybe_unused]] auto iteration : state) {
          samples += batch();
        }
        state.SetItemsProcessed(static_cast<std::int64_t>(samples));
      };
      benchmark::RegisterBenchmark(("table/" + row + "/" + workload.name).c_str(), measure)
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

} // namespace ulpgauge::bench
