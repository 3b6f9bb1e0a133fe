// Which samples the ladder gives up, and what rationals and a loop's limit decide.
#include "ulpgauge/reference/progress.hpp"

#include "support/harness.hpp"
#include "ulpgauge/measure/block_ranker.hpp"
#include "ulpgauge/measure/enclose.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;

namespace {

Kernel kernel_of(const std::string& body) {
  return fpcore::parse_cores("(FPCore (x y) " + body + ')', "f").at(0).kernel;
}

struct Climbed {
  SampleError error;
  int rungs = 0;
};

/// In units of the base, with a limit of a thousandth.
Climbed climb(const Kernel& kernel, double x, double y, const std::string& base = "abs(out)") {
  const std::array criteria{
      compile_criterion(kernel, {.base = base, .in_ulps = false, .limit = 1e-3})};
  ErrorEvaluator evaluator(kernel, Format::binary64(), criteria);
  evaluator.load(std::vector<Real>{x, y});
  Climbed climbed;
  for (; climbed.error.status == SampleStatus::unresolved && evaluator.climb(); ++climbed.rungs) {
    climbed.error = evaluator.error_of(0);
  }
  return climbed;
}

SampleStatus status_of(const std::string& body, double x, double y = 0) {
  return climb(kernel_of(body), x, y).error.status;
}

} // namespace

BOOST_AUTO_TEST_SUITE(ladder_progress)

BOOST_AUTO_TEST_CASE(a_sample_that_no_rung_settles_stops_early) {
  const Kernel pole = kernel_of("(/ x (cos (atan2 y x)))");
  for (const auto& [base, rungs] : {std::pair{"1", 4}, {"abs(out) + tiny", 5}}) {
    const Climbed climbed = climb(pole, 0, 6356752, base);
    BOOST_TEST((climbed.error.status == SampleStatus::unresolved));
    BOOST_TEST(climbed.rungs <= rungs);
  }
  BOOST_TEST(climb(kernel_of("(/ y (- (* (sqrt x) (sqrt x)) x))"), 3, 1).rungs == 4);
}

BOOST_AUTO_TEST_CASE(deep_cancellations_are_still_resolved) {
  const auto counted = SampleStatus::counted;
  BOOST_TEST((status_of("(/ 1 (- (sqrt (+ x y)) (sqrt x)))", 1e300, 1e-310) == counted));
  BOOST_TEST((status_of("(/ 1 (sin (+ x (sqrt y))))", 1e300, 2) == counted));
  // The difference is x^7 / 30, and no value on the way is smaller than x.
  BOOST_TEST((status_of("(/ 1 (- (tan (sin x)) (sin (tan x))))", 1e-250) == counted));
  // A chaotic map loses a bit a step, and Newton's method doubles the bits that agree.
  std::string chaos = "(let* (";
  std::string newton = "(let* ([r x] ";
  for (int step = 0; step < 2000; ++step) {
    chaos += "[x (* (* 4 x) (- 1 x))]";
    newton += step < 12 ? "[r (- r (/ (- (* r r) (sqrt x)) (* 2 r)))]" : "";
  }
  BOOST_TEST((status_of(chaos + ") (/ 1 x))", 0.3) == counted));
  BOOST_TEST((status_of(newton + ") (/ 1 (- r (sqrt (sqrt x)))))", 3) == counted));
}

BOOST_AUTO_TEST_CASE(an_output_that_is_zero_is_enclosed_as_promised) {
  const Kernel kernel = kernel_of("(sin (* PI x))");
  ErrorEvaluator evaluator(kernel, Format::binary64(), {});
  evaluator.load(std::vector<Real>{1, 0});
  BOOST_TEST(enclose_outputs(evaluator).is_tight);
}

BOOST_AUTO_TEST_CASE(rationals_settle_a_radicand_a_comparison_a_floor_and_a_divisor) {
  const auto error = [](const std::string& body, double x) {
    const SampleError found = climb(kernel_of(body), x, 0, "1e-12").error;
    return found.status == SampleStatus::counted && found.hi < found.lo * (1 + 1e-9)
               ? found.lo * 1e-12
               : -1;
  };
  const auto near = boost::test_tools::tolerance(1e-9);
  BOOST_TEST(error("(sqrt (- (* x 0.1) 0.3))", 3) == 0x1p-27, near);
  BOOST_TEST(error("(if (<= (* x 0.1) 0.3) 5 7)", 3) == 2.0, near);
  BOOST_TEST(error("(floor (/ (* x 0.3) 0.1))", 1) == 1.0, near);
  BOOST_TEST((status_of("(/ (sin x) (- (* x 0.1) 0.3))", 3) == SampleStatus::excluded));
}

BOOST_AUTO_TEST_CASE(a_sample_past_a_loops_limit_is_unresolved_in_every_tier) {
  Kernel kernel = kernel_of(":pre (< x 60) (/ x 3)");
  // The subject's loop ends for x < 40, and the meaning's for x > 9.5.
  TapeBuilder builder;
  const TraceScope tracing(builder);
  const Node x = builder.inputs(2)[0];
  const std::array ends{(Traced::of(x) < 40).node, (TracedExact::of(x) > 9.5).node};
  kernel.termination = builder.finish(ends);
  BOOST_TEST(climb(kernel, 1, 0).rungs == 1);
  BOOST_TEST(climb(kernel, 50, 0).rungs == 1);

  const std::array criteria{compile_criterion(kernel, {})};
  Block block(2, Format::binary64());
  block.resize(block_lanes);
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    block.set(0, lane, static_cast<double>(lane));
  }
  const auto lanes_from = [](unsigned first) { return ~LaneMask{0} << first; };
  for (const FastFilterFactory& filter : {FastFilterFactory(make_ball_filter), {}}) {
    RankQuery query;
    BlockRanker(kernel, Format::binary64(), criteria, filter).read(block, {&query, 1});
    BOOST_TEST(query.excluded == lanes_from(60));
    BOOST_TEST(query.unresolved == (~lanes_from(10) | (lanes_from(40) & ~lanes_from(60))));
    BOOST_TEST(query.past_loop_limit == query.unresolved);
  }
}

BOOST_AUTO_TEST_SUITE_END()
