// Chains on each tier against depth, and rigs against joints and vertices: all should be linear.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/subjects/skeleton/rig/errors.hpp"

namespace ulpgauge {
namespace {

Problem chain_problem(std::int64_t depth) {
  const std::string text = fmt::format(
      "kernel = 'chain'\ninputs.depth = {}\nclaim = [{{name = 'c', base = 'chain_base'}}]", depth);
  return read_experiment({"chain.toml", text}, "chain.toml", ".", read_named_problem)
      .trials.at(0)
      .problem;
}

/// Items are links.
void chain_tier(benchmark::State& state, bool is_filter) {
  const Problem problem = chain_problem(state.range(0));
  Block points(problem.domain.coordinates.size(), Format::binary64());
  points.resize(1);
  draw(problem.domain.coordinates, 1, 0, points);
  Sampler sampler(problem);
  const Block& inputs = sampler.inputs(points);
  std::vector<Real> sample;
  inputs.get(0, sample);
  const auto filter = problem.filter(problem.kernel, problem.format, problem.criteria);
  ErrorEvaluator evaluator(problem.kernel, problem.format, problem.criteria);
  std::vector<LaneBounds> bounds(1);
  while (state.KeepRunningBatch(1)) {
    if (is_filter) {
      filter->bound(inputs, bounds);
    } else {
      benchmark::DoNotOptimize(evaluator.confirm(sample, 0));
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetComplexityN(state.range(0));
}

/// One chain of joints, and vertices with four weights each.
rig::Rig tentacle(std::uint32_t joints, std::uint32_t vertices) {
  constexpr Mat4<float> identity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
  rig::Rig rig{.skins = {{}}, .meshes = {{}}, .instances = {{0, 0, 0}}};
  for (std::size_t n = 0; n < joints; ++n) {
    rig::Node& node = rig.nodes.emplace_back(rig::Node{.index = n, .depth = n});
    node.parent = n == 0 ? std::nullopt : std::optional(n - 1);
    node.properties[0] = {0.1F, 0.3F, 0, 0};
    node.properties[1] = {0.36F, 0.48F, 0, 0.8F};
    rig.skins[0].push_back({n, identity});
  }
  for (std::uint32_t v = 0; v < vertices; ++v) {
    rig::Vertex& vertex =
        rig.meshes[0].emplace_back(rig::Vertex{0, v, {0.1F, 0.2F, static_cast<float>(v)}});
    for (std::uint32_t k = 0; k < 4; ++k) {
      vertex.influences.push_back({(v + k) % joints, 0.25F});
    }
  }
  return rig;
}

/// Items are joints or vertices, in one pose.
void rig_pose(benchmark::State& state, bool by_joints) {
  const auto size = static_cast<std::uint32_t>(state.range(0));
  const rig::Rig rig = by_joints ? tentacle(size, 0) : tentacle(64, size);
  const std::vector<rig::Pose> rest(1);
  while (state.KeepRunningBatch(1)) {
    benchmark::DoNotOptimize(rig::measure_errors(rig, rest));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetComplexityN(state.range(0));
}

BENCHMARK_CAPTURE(chain_tier, filter, true)->Range(8, 4096)->Complexity();
BENCHMARK_CAPTURE(chain_tier, mpfr, false)->Range(8, 4096)->Complexity();
BENCHMARK_CAPTURE(rig_pose, joints, true)->Range(64, 4096)->Complexity();
BENCHMARK_CAPTURE(rig_pose, vertices, false)->Range(4096, 262'144)->Complexity();

} // namespace
} // namespace ulpgauge
