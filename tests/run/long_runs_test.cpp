#include <fmt/core.h>
#include <unistd.h>

#include "support/experiments.hpp"
#include "ulpgauge/run/checkpoint.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "ulpgauge/run/progress.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

const std::string experiment =
    site_experiment + "[search]\nevaluations = 20000\n[[claim]]\nbase = 'abs(out)'\n";

/// Starts a run that is far too slow to end by itself, and signals it when `ready` holds: twice, as
/// `timeout` does.
Finished interrupt(const Scratch& scratch, const std::string& ready, const std::string& signal) {
  return scratch.shell(
      fmt::format("ulpgauge run e.toml --samples 20000000 --reference mpfr --threads 1 --out cut & "
                  "for try in $(seq 600); do {0} && break; sleep 0.1; done; kill -{1} $!; sleep "
                  "0.01; kill -{1} $!; wait $!",
                  ready, signal));
}

void resumes_to_the_same_results(const Scratch& scratch) {
  BOOST_TEST(!std::filesystem::exists(scratch.path() / "cut/e.json"));
  const std::string run = "ulpgauge run e.toml --samples 20000000 --threads 2";
  BOOST_TEST(scratch.shell(run + " --out cut --resume && " + run + " --out whole").code == 0);
  BOOST_TEST(outside_run(scratch, "cut/e.json") == outside_run(scratch, "whole/e.json"));
  BOOST_TEST(read_results(scratch, "cut/e.json").run.resumed_samples > 0U);
  BOOST_TEST(!std::filesystem::exists(scratch.path() / "cut/e.checkpoint"));
}

/// Job j counts 2^31 + j samples, and has a worst of rank j mod 7.
Stage synthetic_stage() {
  return {"synthetic", 500, 0, [] {
            return [](std::uint64_t job) {
              return Tally{{.counted = (1ULL << 31U) + job,
                            .histogram = {{static_cast<Bin>(job % 3), 1ULL << 31U}},
                            .worst = Candidate{static_cast<Rank>(job % 7), job, {-0.0, 1e-320}}}};
            };
          }};
}

boost::unit_test::precondition needs_mpi() {
  return needs_program(std::getenv("ULPGAUGE_WITH_MPI") != nullptr ? "mpirun" : "MPI support");
}

std::string mpirun() {
  return fmt::format("mpirun --oversubscribe {} --mca btl self,tcp --mca btl_tcp_if_include lo "
                     "--mca oob_tcp_if_include lo",
                     geteuid() == 0 ? "--allow-run-as-root" : "");
}

/// Its first case is quick, and the one sample of its second takes hours.
const std::string endless_sample =
    "kernel = 'propagate'\nsamples = 1\nvary.steps = [1, 1e8]\n[[claim]]\n[inputs]\n"
    "i = 0\ni00 = 4\ni11 = 9\ni22 = 12\nq = [-1, 1]\nw = [-1, 1]\nt = 0\ndt = 0.01\n";

/// Starts `command`, and goes on when `ready` holds. Its process is then $run.
std::string start(const std::string& command, const std::string& ready) {
  return fmt::format("{} & run=$!; for try in $(seq 600); do {} && break; sleep 0.1; done; ",
                     command, ready);
}

} // namespace

BOOST_AUTO_TEST_SUITE(long_runs)

BOOST_AUTO_TEST_CASE(a_run_stopped_after_any_batch_goes_on_to_the_same_tally) {
  const Tally expected = SerialExecutor().run(synthetic_stage());
  BOOST_TEST(expected[0].counted == 500 * (1ULL << 31U) + 499 * 500 / 2);
  BOOST_TEST(expected[0].worst->number == 6U);

  Ranks alone;
  std::string checkpoint = write_checkpoint({}, {});
  for (unsigned threads = 1;; threads = threads % 5 + 1) {
    ParallelExecutor executor(
        alone, threads, read_checkpoint({}, checkpoint),
        [](const Stage&, const StageRecord&) { throw std::range_error("stop"); });
    try {
      BOOST_TEST((executor.run(synthetic_stage()) == expected));
      break;
    } catch (const std::range_error&) {
      checkpoint = write_checkpoint({}, executor.journal());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_checkpoint_is_refused_with_the_reason) {
  const Provenance then{"e.toml", "seed = 1", {{"samples", "9"}}, {{"rows.csv", "abc"}}};
  const std::string text = write_checkpoint(then, {{3, 9, 1, {}}});
  const auto reason = [&](const Provenance& now, const std::string& checkpoint) {
    return refusal([&] { read_checkpoint(now, checkpoint); });
  };
  BOOST_TEST(contains(reason({"", "seed = 2"}, text), "the experiment file has changed"));
  BOOST_TEST(contains(reason({"", then.text}, text), "--samples or --seed"));
  BOOST_TEST(contains(reason({"", then.text, then.overrides}, text), "an input file"));
  BOOST_TEST(contains(reason(then, text.substr(0, text.size() - 3)), "damaged"));
  BOOST_TEST(contains(reason(then, "{}"), "not a checkpoint"));
}

BOOST_AUTO_TEST_CASE(a_killed_run_resumes_to_the_same_results) {
  const Scratch scratch;
  scratch.write("e.toml", experiment);
  BOOST_TEST(interrupt(scratch, "test -s cut/e.checkpoint", "KILL").code == 128 + 9);
  const Finished changed = scratch.shell("ulpgauge run e.toml --out cut --resume");
  BOOST_TEST(changed.code == 2);
  BOOST_TEST(contains(changed.err, "cut/e.checkpoint: --samples"));
  resumes_to_the_same_results(scratch);
}

BOOST_AUTO_TEST_CASE(sigterm_stops_cleanly_with_a_checkpoint) {
  const Scratch scratch;
  scratch.write("e.toml", experiment);
  const Finished stopped = interrupt(scratch, "test -s cut/e.checkpoint", "TERM");
  BOOST_TEST(stopped.code == 128 + 15);
  BOOST_TEST(contains(stopped.err, "--resume"));
  resumes_to_the_same_results(scratch);
}

BOOST_AUTO_TEST_CASE(three_ranks_give_the_results_of_one_process, *needs_mpi()) {
  const Scratch scratch;
  scratch.write("e.toml", experiment);
  const Finished finished =
      scratch.shell(fmt::format("ulpgauge run e.toml --samples 1000000 --out one && "
                                "{} -n 3 ulpgauge run e.toml --samples 1000000 --out three",
                                mpirun()));
  BOOST_TEST_REQUIRE(finished.code == 0, finished.err);
  BOOST_TEST(read_results(scratch, "three/e.json").run.ranks == 3U);
  BOOST_TEST(outside_run(scratch, "three/e.json") == outside_run(scratch, "one/e.json"));
}

BOOST_AUTO_TEST_CASE(ranks_that_read_different_experiments_are_refused, *needs_mpi()) {
  const Scratch scratch;
  scratch.write("a/e.toml", experiment + "ulps = 1\n");
  scratch.write("b/e.toml", experiment + "ulps = 1e30\n");
  for (const auto& [second, cause] :
       {std::pair{"b/e.toml", "the text of 'e.toml'"}, {"a/e.toml --resume", "--resume"}}) {
    const Finished finished = scratch.shell(
        fmt::format("{} -n 1 ulpgauge run a/e.toml : -n 1 ulpgauge run {}", mpirun(), second));
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, "ranks 0 and 1 differ in"));
    BOOST_TEST(contains(finished.err, cause));
    BOOST_TEST(!std::filesystem::exists(scratch.path() / "results/e.json"));
  }
}

BOOST_AUTO_TEST_CASE(processes_that_cannot_be_joined_are_refused) {
  const Scratch scratch;
  scratch.write("e.toml", experiment);
  // This is how MPICH's launcher looks to a build with Open MPI, or with no MPI.
  const Finished finished = scratch.shell(
      "PMI_SIZE=3 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self ulpgauge run e.toml");
  BOOST_TEST(finished.code == 2);
  BOOST_TEST(contains(finished.err, "each would do the whole run"));
  BOOST_TEST(!std::filesystem::exists(scratch.path() / "results"));
}

BOOST_AUTO_TEST_CASE(signals_do_not_wait_for_a_sample_and_keep_what_is_finished) {
  const Scratch scratch;
  scratch.write("e.toml", endless_sample);
  // Only the second case takes a second of CPU time, and no checkpoint is due before it starts.
  const Finished stopped =
      scratch.shell(start("ulpgauge run e.toml", "test $(cut -d' ' -f14 /proc/$run/stat) -ge 100") +
                    "kill -INT $run; kill -INT $run; wait $run");
  BOOST_TEST(stopped.code == 128 + 2);
  const Journal journal =
      read_checkpoint({.text = endless_sample}, scratch.read("results/e.checkpoint"));
  BOOST_TEST_REQUIRE(journal.size() == 2U);
  BOOST_TEST(journal[0].tally.at(0).counted == 1U);
  BOOST_TEST(journal[1].jobs_done == 0U);
}

BOOST_AUTO_TEST_CASE(a_folder_takes_one_run_at_a_time_and_a_crash_frees_it) {
  const Scratch scratch;
  scratch.write("slow.toml", endless_sample);
  scratch.write("e.toml", experiment);
  const Finished second =
      scratch.shell(start("ulpgauge run slow.toml", "test -f results/slow.checkpoint") +
                    "ulpgauge run e.toml; code=$?; kill -KILL $run; wait $run; exit $code");
  BOOST_TEST(second.code == 2);
  BOOST_TEST(contains(second.err, "results: another run is writing in this folder"));
  BOOST_TEST(scratch.shell("ulpgauge run e.toml").code == 0);
}

BOOST_AUTO_TEST_CASE(results_that_a_stopped_run_was_to_replace_are_stale) {
  const Scratch scratch;
  scratch.write("slow.toml", endless_sample);
  scratch.write("e.toml", experiment);
  BOOST_TEST(scratch.shell("ulpgauge run e.toml && cp -r results old").code == 0);
  // The run dies before it comes to e.toml.
  static_cast<void>(
      scratch.shell(start("ulpgauge run slow.toml e.toml", "test -f results/e.checkpoint") +
                    "kill -KILL $run; wait $run"));
  for (const std::string verb :
       {"report results", "compare old results", "compare old results/e.json"}) {
    const Finished finished = scratch.shell("ulpgauge " + verb);
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, "results/e.json: these results are stale"));
  }
  BOOST_TEST(scratch.shell("ulpgauge run e.toml --resume && ulpgauge compare old results").code ==
             0);
}

BOOST_AUTO_TEST_CASE(a_folder_that_takes_no_data_is_refused_before_the_work) {
  const Scratch scratch;
  scratch.write("e.toml", experiment);
  scratch.write("out/e.json", "earlier");
  const std::string endless = "ulpgauge run e.toml --samples 1e15 --out ";
  // A limit on file size fails a write as a full disk does, and needs no privilege.
  for (const std::string& command : {"ulimit -f 1; " + endless + "out", endless + "e.toml/out"}) {
    const Finished finished = scratch.shell(command);
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, "cannot write in this folder"));
  }
  BOOST_TEST(scratch.shell("ls -A out").out == "e.json\n");
  BOOST_TEST(scratch.read("out/e.json") == "earlier");
}

BOOST_AUTO_TEST_CASE(a_disk_that_fills_later_leaves_earlier_results_whole) {
  const Scratch scratch;
  scratch.write("e.toml", "# " + std::string(200'000, 'x') + "\n" + experiment);
  scratch.write("out/e.json", "earlier");
  const Finished finished = scratch.shell("ulimit -f 150; ulpgauge run e.toml --out out");
  BOOST_TEST(finished.code == 2);
  BOOST_TEST(contains(finished.err, "out/e.json: cannot write"));
  BOOST_TEST(scratch.read("out/e.json") == "earlier");
}

BOOST_AUTO_TEST_CASE(progress_has_a_rate_and_the_time_left) {
  BOOST_TEST(describe_progress({"sweep", 10, 1'000'000'000}, {.jobs_done = 4}, 8e6) ==
             "sweep  40%  8.0 M/s  1:15 left");
}

BOOST_AUTO_TEST_SUITE_END()
