// Our own rows of the table: the plain kernel, each tier alone, whole sweeps and the search.
#include <benchmark/benchmark.h>

#include "ulpgauge/kernels/dynamics/rigid_body.hpp"
#include "ulpgauge/kernels/frames/mrp.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/reference/vector/lane_machine.hpp"
#include "ulpgauge/support/vector_target.hpp"
#include "workloads.hpp"

namespace ulpgauge::bench {
namespace {

template <class T, class Body> Batch plain_batch(const Workload& workload, Body body) {
  std::vector<std::vector<T>> samples;
  for (const std::vector<double>& sample : workload.samples()) {
    samples.emplace_back(sample.begin(), sample.end());
  }
  return [samples, body] {
    for (const std::vector<T>& sample : samples) {
      ColumnReader<T> in(sample);
      auto result = body(in);
      benchmark::DoNotOptimize(result);
    }
    return samples.size();
  };
}

Batch plain_kernel(const Workload& workload) {
  if (workload.problem.kernel.name == "mat4_product") {
    return plain_batch<float>(workload, [](ColumnReader<float>& in) {
      const auto a = in.matrix<4>();
      return multiply(a, in.matrix<4>());
    });
  }
  if (workload.problem.kernel.name == "force_at_site") {
    return plain_batch<double>(workload, [](ColumnReader<double>& in) {
      const auto s = in.vector<3>();
      return force_at_site(s, in.vector<3>());
    });
  }
  return plain_batch<double>(workload, [](ColumnReader<double>& in) {
    const auto tensor = in.matrix<3>();
    const auto state = in.state();
    const auto torque = in.vector<3>();
    return rk4_step(tensor, state, torque, in.scalar());
  });
}

class MpfrTier {
public:
  explicit MpfrTier(const Tape& meaning) : machine_(meaning, Format::binary64()) {}

  void run(const std::vector<double>& sample) {
    inputs_.assign(sample.begin(), sample.end());
    machine_.load(inputs_);
    machine_.enclose();
  }

private:
  IntervalMachine machine_;
  std::vector<Real> inputs_;
};

/// The meaning alone, as the peers compute it.
Engine vector_tier(bool quick) {
  return [quick](const Workload& workload) -> Batch {
    const Problem& problem = workload.problem;
    const Tape& meaning = problem.kernel.reference.tape();
    lanes::Request request{meaning.outputs, quick};
    if (problem.format == Format::binary64()) {
      request.fine = meaning.outputs;
    }
    return [machine = std::make_shared<lanes::LaneMachine>(meaning, problem.format, request),
            blocks = workload.blocks()] {
      for (const Block& block : blocks) {
        benchmark::DoNotOptimize(machine->run(block));
      }
      return blocks.size() * block_lanes;
    };
  };
}

/// The next jobs of a long sweep.
Engine sweep(std::uint64_t jobs) {
  return [jobs](const Workload& workload) -> Batch {
    const Stage stage = sweep_stage(workload.problem, 1, std::uint64_t{1} << 40U);
    return [jobs, worker = stage.make_worker(), job = std::uint64_t{0}]() mutable {
      Tally tally;
      do {
        merge(tally, worker(job++));
      } while (job % jobs != 0);
      return tally[0].counted + tally[0].excluded + tally[0].unresolved;
    };
  };
}

Batch sweep_in_mpfr(const Workload& workload) {
  auto problem = std::make_shared<Problem>(workload.problem);
  problem->filter = nullptr;
  return [problem, worker = sweep_stage(*problem, 1, block_lanes).make_worker()] {
    return worker(0).front().counted;
  };
}

Batch whole_search(const Workload& workload) {
  return [&workload] {
    constexpr std::uint64_t evaluations = 200'000;
    SerialExecutor executor;
    benchmark::DoNotOptimize(search(workload.problem, 0, 1, evaluations, std::nullopt, executor));
    return evaluations;
  };
}

Engine on_target(const std::string& target, const Engine& engine) {
  return [=](const Workload& workload) -> Batch {
    return [target, batch = engine(workload)] {
      const std::string outer = vector_target();
      use_vector_target(target);
      const std::uint64_t samples = batch();
      use_vector_target(outer);
      return samples;
    };
  };
}

const bool added = [] {
  add_row("plain_kernel", plain_kernel);
  add_row("mpfr_tier", sample_by_sample<MpfrTier>());
  add_row("vector_balls", vector_tier(false));
  add_row("vector_estimates", vector_tier(true));
  add_row("search", whole_search);
  for (const std::string& target : vector_targets()) {
    // Enough jobs that choosing the target is no part of their time.
    add_row("sweep:" + target, on_target(target, sweep(8)));
  }
  add_engine("sweep", sweep(1));
  return add_row("sweep_in_mpfr", sweep_in_mpfr);
}();

} // namespace
} // namespace ulpgauge::bench
