// Coq's checker, the C++ that predicts it, and the statements that it is given.
#include <fmt/core.h>

#include "prove/certificate/with_coq.hpp"
#include "prove/referee.hpp"
#include "ulpgauge/prove/certificate/search.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using certificate::Certificate;
using testing::contains;

namespace {

Kernel kernel_of(const std::string& body) {
  return fpcore::parse_cores("(FPCore (x y) " + body + ")", "test")[0].kernel;
}

Goal goal_of(const Kernel& kernel, const Format& format, const std::string& base,
             const std::vector<DoubleInterval>& box) {
  return {&kernel, format, {0}, *compile_criterion(kernel, {.base = base}).plain_base, base, box};
}

/// With the analyser's bound for its target, or the one given.
std::optional<Certificate> certificate_of(const Goal& goal, std::optional<double> target = {}) {
  const auto statement = certificate::state(goal);
  target = target ? target : analyse(goal, testing::small_budget).ulps;
  if (!target || statement.index() != 0) {
    return std::nullopt;
  }
  return find_cuts(goal, std::get<0>(statement), *target, {});
}

std::string verdict_on(const std::string& text) {
  return testing::shared_coq().objection_to(text).value_or("accepted");
}

/// Certificates in one file, since coqc is slow to start.
struct Batch {
  std::string text =
      "From Coq Require Import PrimInt63. From Ulpgauge Require Import Checker Bound.\n";
  int count = 0;

  static std::string body_of(const Certificate& certificate) {
    const std::string whole = text_of(certificate);
    return whole.substr(whole.find("Definition"));
  }

  void add(const Certificate& certificate) {
    text += fmt::format("Module M{0}.\n{1}End M{0}.\n", ++count, body_of(certificate));
  }

  /// Coq must compute that the checker refuses it.
  void add_false(const Certificate& certificate) {
    std::string own = body_of(certificate);
    own.erase(own.find("Theorem"));
    const char* const scaled = certificate.outputs[0].scaled[0] ? "[true; true]" : "[]";
    text += fmt::format("Module M{0}.\n{1}Goal check format box ulps subject_0 base_0 {2} cuts_0 = "
                        "false. now vm_compute. Qed.\nEnd M{0}.\n",
                        ++count, own, scaled);
  }
};

std::string reason_of(const Goal& goal) {
  const auto statement = certificate::state(goal);
  return statement.index() == 0 ? "(in scope)" : std::get<1>(statement);
}

/// The largest error at some numbers of the format in the box.
double worst_error(const Goal& goal, testing::Random& random) {
  testing::Referee referee(goal);
  double worst = 0;
  for (int sample = 0; sample < 60; ++sample) {
    std::vector<Real> inputs;
    for (const auto [lo, hi] : goal.box) {
      inputs.push_back(round_to(Real(lo + (hi - lo) * random.fraction()), goal.format));
    }
    worst = std::max(worst, referee.error(inputs));
  }
  return worst;
}

} // namespace

BOOST_AUTO_TEST_SUITE(checker)

BOOST_AUTO_TEST_CASE(each_rule_gives_its_constant_and_no_less, *testing::needs_coq_interval()) {
  struct Case {
    std::string body;
    std::string base;
    std::vector<DoubleInterval> box;
    double ulps;
  };
  const std::vector<Case> cases{
      {"(* x y)", "1", {{0, 1}, {0, 1}}, 0.25}, // 1 itself needs no rounding.
      {"(* x y)", "1", {{1, 1.875}, {1, 2}}, 1},
      {"(/ x y)", "4", {{1, 2}, {-2, -1}}, 0.125},
      {"(sqrt x)", "1", {{0, 16}, {0, 0}}, 1},
      {"(fma x y 1)", "1", {{0, 1}, {0, 1}}, 0.5},
      {"(* 8 (- x))", "1", {{-1, 1}, {0, 0}}, 0},
      {"(/ x 4)", "1", {{1, 2}, {0, 0}}, 0},
      {"(- x y)", "1", {{1, 2}, {1, 2}}, 0},
      {"(+ x 1)", "1", {{4, 7}, {0, 0}}, 0},
      {"(+ x y)", "1", {{1, 1.5}, {0, 0}}, 0},
      {"(fmax (fabs (* x y)) 0)", "1", {{-2, -1}, {1, 2}}, 1},
      {"(fmin (* x y) 0)", "1", {{1, 2}, {1, 2}}, 0},
      {"(if (< (* x y) 0) (/ x 0) (* x x))", "1", {{1, 2}, {1, 2}}, 1},
      {"(if (< x y) (* x x) (* y y))", "1", {{1, 2}, {1, 2}}, 2},
      {"(+ x y)", "abs(x) + abs(y)", {{-1, 1}, {-1, 1}}, 0.5},
      {"(- x y)", "2 * max(abs(x), abs(y))", {{-1, 1}, {-1, 1}}, 0.5},
      {"(* 3 x)", "abs(x) + abs(y) + tiny", {{-1, 1}, {-1, 1}}, 1.5}};
  Batch batch;
  for (const Format& format : {Format::binary64(), Format::binary32(), Format::bfloat16()}) {
    for (const auto& [body, base, box, ulps] : cases) {
      BOOST_TEST_INFO_SCOPE(body + " in " + format.name());
      const Kernel kernel = kernel_of(body);
      std::optional<Certificate> found = certificate_of(goal_of(kernel, format, base, box), ulps);
      BOOST_REQUIRE(found);
      BOOST_TEST(found->ulps == ulps);
      BOOST_TEST(found->leaves() == 1U);
      batch.add(*found);
      found->ulps = ulps * 0.999 - 1e-30;
      batch.add_false(*found);
    }
  }
  BOOST_TEST(verdict_on(batch.text) == "accepted");
}

BOOST_AUTO_TEST_CASE(random_kernels_are_accepted_and_keep_their_bounds,
                     *testing::needs_coq_interval()) {
  testing::Random random(16);
  const std::vector<DoubleInterval> ranges{{-1, 1}, {0, 2}, {1, 3}, {-8, -0.5}, {0, 0x1p-12}};
  const std::vector<Format> formats{Format::binary64(), Format::binary32(), Format::binary16(),
                                    Format::mpfr(8), Format::mpfr(100)};
  Batch batch;
  int inexact = 0;
  int scaled = 0;
  for (int round = 0; round < 400; ++round) {
    BOOST_TEST_INFO_SCOPE("round " << round);
    const bool is_linear = round % 4 == 0;
    testing::Generator generator(random, 3);
    const Kernel kernel =
        generator.kernel(is_linear ? generator.linear(2) : generator.expression(3, 6),
                         {scalar_group("x"), vector_group("f", "01")});
    const std::string base =
        is_linear ? random.pick<const char*>({"norm(f) + tiny", "max(abs(f)) + tiny / 4"})
                  : random.pick<const char*>({"1", "1", "abs(out) + 0.1"});
    const Goal goal = goal_of(kernel, random.pick(formats), base,
                              {random.pick(ranges), random.pick(ranges), random.pick(ranges)});
    const std::optional<double> bound = analyse(goal, testing::small_budget).ulps;
    const auto found = bound ? certificate_of(goal, 1.25 * *bound) : std::nullopt;
    if (found && found->leaves() <= 200) {
      batch.add(*found);
      const double worst = worst_error(goal, random);
      BOOST_TEST(worst <= found->ulps);
      inexact += worst > found->ulps / 8 ? 1 : 0;
      scaled += is_linear ? 1 : 0;
    }
  }
  BOOST_TEST_MESSAGE(batch.count << " certificates, " << inexact << " near, " << scaled
                                 << " scaled");
  BOOST_TEST(inexact >= 40);
  BOOST_TEST(scaled >= 15);
  BOOST_TEST(verdict_on(batch.text) == "accepted");
}

// The constant is that of the shipped claim. The analyser's takes more leaves.
BOOST_AUTO_TEST_CASE(coq_proves_the_force_at_a_site, *testing::needs_coq_interval()) {
  const std::vector<Kernel>& kernels = all_kernels();
  Goal goal = goal_of(*kernel_named(kernels, "force_at_site"), Format::binary64(), "norm(f) + tiny",
                      std::vector<DoubleInterval>(6, {-1, 1}));
  goal.outputs = {0, 1, 2};
  const Certificate found = certificate_of(goal, 8).value();
  BOOST_TEST(found.ulps == 8);
  BOOST_TEST_MESSAGE(found.leaves() << " leaves");
  BOOST_TEST(verdict_on(text_of(found)) == "accepted");
}

BOOST_AUTO_TEST_CASE(a_changed_certificate_fails, *testing::needs_coq_interval()) {
  const Kernel kernel = kernel_of("(/ (* 0.1 x) (+ (* x x) y))");
  const Certificate good =
      certificate_of(goal_of(kernel, Format::binary64(), "1", {{-3, 3}, {1, 2}}), 0.1).value();
  BOOST_REQUIRE(good.leaves() > 4);
  BOOST_TEST(verdict_on(text_of(good)) == "accepted");
  const auto fails_after = [&](auto change) {
    Certificate changed = good;
    change(changed, changed.outputs[0]);
    return contains(verdict_on(text_of(changed)), "exited with code 1");
  };
  using certificate::Output;
  BOOST_TEST(fails_after([](Certificate& c, Output&) { c.ulps /= 2; }));
  BOOST_TEST(fails_after([](Certificate&, Output& o) { o.subject.back().op = Op::mul; }));
  BOOST_TEST(fails_after([](Certificate& c, Output&) { c.box[1].lo = 0; }));
  // A leaf is lost, and then a cut with one of its leaves.
  BOOST_TEST(fails_after([](Certificate&, Output& o) { o.cuts.erase(o.cuts.begin()); }));
  BOOST_TEST(fails_after([](Certificate&, Output& o) {
    const auto cut = std::ranges::find_if(o.cuts, [](int byte) { return byte > 1; });
    o.cuts.erase(cut - 1, cut + 1);
  }));
}

BOOST_AUTO_TEST_CASE(what_can_fault_or_flip_gets_no_certificate) {
  for (const char* body :
       {"(/ 1 x)", "(sqrt x)", "(* (* x 1e300) 1e300)", "(* x 1e400)", "(if (< (* x 3) y) 1 0)"}) {
    BOOST_TEST_INFO(body);
    const Kernel kernel = kernel_of(body);
    BOOST_TEST(!certificate_of(goal_of(kernel, Format::binary64(), "1", {{-1, 1}, {-1, 1}}), 1));
  }
}

BOOST_AUTO_TEST_CASE(a_goal_out_of_scope_says_why) {
  const auto reason = [](const std::string& body, const Format& format, const char* base = "1") {
    return reason_of(goal_of(kernel_of(body), format, base, {{1, 2}, {1, 2}}));
  };
  BOOST_TEST(reason("(* x y)", Format::binary64()) == "(in scope)");
  BOOST_TEST(contains(reason("(exp x)", Format::binary64()), "no rule for 'exp'"));
  BOOST_TEST(contains(reason("(* x y)", Format::binary32().flushing()), "flushing"));
  BOOST_TEST(contains(reason("(* x y)", Format::mpfr(7)), "under 8 bits"));
  BOOST_TEST(contains(reason("(* x y)", Format::binary64(), "ulp"), "no rule for"));
  BOOST_TEST(contains(reason("(+ x (! :precision binary32 (* x y)))", Format::binary64()), "mix"));

  Kernel kernel = kernel_of("(* x y)");
  Goal goal = goal_of(kernel, Format::binary64(), "1", {{1, 2}, {1, 2}});
  kernel.reference = kernel_of("(/ x y)").reference;
  BOOST_TEST(contains(reason_of(goal), "no meaning but"));
  kernel.uncertainties = {{.ulps = 0.5}};
  BOOST_TEST(contains(reason_of(goal), "inputs that carry error"));
  goal.options.may_fuse = true;
  BOOST_TEST(contains(reason_of(goal), "fused"));
}

BOOST_AUTO_TEST_SUITE_END()
