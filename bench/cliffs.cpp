#include "cliffs.hpp"

#include <set>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "workloads.hpp"

namespace ulpgauge::bench {
namespace {

Timing sweep(const std::string& name, std::string_view kernel, std::string_view format,
             std::string_view inputs) {
  return {"sweep", name,
          fmt::format("kernel = '{}'\nformat = '{}'\ninputs = {{{}}}\n", kernel, format, inputs)};
}

Timing by(const std::string& engine, Timing timing) {
  timing.engine = engine;
  return timing;
}

Timing mat4_product(const std::string& format) {
  return sweep("mat4_product in " + format, "mat4_product", format, "a = [-1, 1], b = [-1, 1]");
}

Timing quat_product(const std::string& name, std::string_view a, std::string_view b) {
  return sweep(name, "quat_product", "binary64", fmt::format("a = {}, b = {}", a, b));
}

Timing chain(const std::string& format) {
  return sweep("chain of 64 in " + format, "chain", format, "depth = 64");
}

/// A sweep beside its twin, and beside Arb's reference alone.
Cliff with_arb(const Timing& timing, const Comparison& twin, std::optional<double> target = {}) {
  return {timing, twin, {{by("arb_dot", timing), target}}};
}

std::vector<Cliff> make_cliffs() {
  const Timing product = quat_product("quat_product", "[-1, 1]", "[-1, 1]");
  const Timing doubles = mat4_product("binary64");
  const Timing force =
      sweep("force_at_site", "force_at_site", "binary64", "s = [-1, 1], f = [-1, 1]");
  const std::string body =
      "i = 0, i00 = 4, i11 = 9, i22 = 12, q = [-1, 1], w = [-1, 1], t = 0, dt = 0.01";
  const Timing step = sweep("rk4_step", "rk4_step", "binary64", body);
  Timing steps = sweep("propagate, a step", "propagate", "binary64", body + ", steps = 500");
  steps.items = 500;
  Timing iterated = sweep("rk4_step iterated, a step", "rk4_step", "binary64", body);
  iterated.experiment += "iterate = 500\n";
  iterated.items = 500;

  std::vector<Cliff> all{
      with_arb(
          sweep("quat_slerp", "quat_slerp", "binary64", "a = [-1, 1], b = [-1, 1], t = [0, 1]"),
          {product, 50}, 10),
      with_arb(sweep("quat_exp", "quat_exp", "binary64", "r = [-2, 2]"), {product, 50}, 10)};
  for (const char* format : {"mpfr:11", "mpfr:24", "binary16", "bfloat16", "binary32-ftz"}) {
    all.push_back(with_arb(mat4_product(format), {doubles, 3}));
  }
  all.insert(
      all.end(),
      {{mat4_product("mpfr:113"), {}, {{by("arb_and_subject", mat4_product("mpfr:113")), 1}}},
       {chain("binary64"), {{chain("binary32"), 5}}},
       with_arb(quat_product("quat_product near 1e-160", "[-1e-160, 1e-160]", "[-1, 1]"),
                {product, 5}),
       with_arb(sweep("mat4_product near 1e-300", "mat4_product", "binary64",
                      "a = [-1e-300, 1e-300], b = [-1, 1]"),
                {doubles, 5}),
       {by("search", product),
        {{by("search", quat_product("quat_product on [0.001, 1]", "[0.001, 1]", "[0.001, 1]")),
          3}}},
       {by("eval", force), {{by("check", force), 3}}},
       {steps, {{step, 5}}},
       {iterated, {{step, 5}}}});
  for (const Timing& timing : {doubles, force, step}) {
    all.push_back({by("mpfr_tier", timing), {}, {{by("mpfi", timing), 1}}});
  }
  return all;
}

/// Of this process, and of the children that it has waited for.
double cpu_seconds() {
  double total = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      total += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    }
  }
  return total;
}

void measure(benchmark::State& state, const Timing& timing) {
  const std::string text = timing.experiment + "claim = [{name = 'default'}]";
  const Workload workload{
      timing.name, read_experiment({"cliff.toml", text}, "cliff.toml", ".", read_named_problem)
                       .trials.at(0)
                       .problem};
  const Batch batch = (*find_engine(timing.engine))(workload);
  double items = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const double start = cpu_seconds();
    items += static_cast<double>(batch()) * timing.items;
    state.SetIterationTime(cpu_seconds() - start);
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(items));
}

} // namespace

const std::vector<Cliff>& cliffs() {
  static const std::vector<Cliff> all = make_cliffs();
  return all;
}

void register_cliffs() {
  std::set<std::string> names;
  const auto add = [&](const Timing& timing) {
    const std::string name = "cliffs/" + timing.engine + "/" + timing.name;
    if (find_engine(timing.engine) != nullptr && names.insert(name).second) {
      benchmark::RegisterBenchmark(name.c_str(), measure, timing)->UseManualTime();
    }
  };
  for (const Cliff& cliff : cliffs()) {
    add(cliff.timing);
    for (const std::optional<Comparison>& other : {cliff.twin, cliff.peer}) {
      if (other) {
        add(other->timing);
      }
    }
  }
}

} // namespace ulpgauge::bench
