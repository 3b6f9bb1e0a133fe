// Scaled and split programs, and recipes in two limbs: each is held to the MPFR tier.
#include <bit>
#include <cmath>

#include "../reference/vector/test_tapes.hpp"
#include "support/targets.hpp"
#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/lane_pass.hpp"
#include "ulpgauge/measure/scaled_program.hpp"
#include "ulpgauge/measure/wide_filter.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/tape/two_limb_machine.hpp"

namespace ulpgauge {
namespace {

using lanes::Random;

/// The last few have no rule of their own in one rewriting or the other.
constexpr std::array ops{Op::add,    Op::sub,   Op::mul,   Op::mul,  Op::div,  Op::fma, Op::neg,
                         Op::abs,    Op::sqrt,  Op::min,   Op::max,  Op::less, Op::mul, Op::equal,
                         Op::select, Op::hypot, Op::atan2, Op::fdim, Op::atan};
constexpr std::size_t algebraic_ops = 15;

struct RandomProblem {
  RandomProblem(std::span<const Op> allowed, Random& random)
      : kernel{{.inputs = {vector_group("a", "xy"), vector_group("b", "xy")},
                .outputs = {vector_group("out", "xy")}}} {
    kernel.define(lanes::random_tape(allowed, Rounding::subject, false, random));
    for (const CriterionText& text :
         std::vector<CriterionText>{{.base = "ulp"},
                                    {.base = "norm(a) * norm(b) + tiny"},
                                    {.base = "abs(out) + 1e-300", .abs = 1e-310},
                                    {.base = "norm(out)", .error = "norm(computed - out)"}}) {
      criteria.push_back(compile_criterion(kernel, text));
    }
  }

  /// By lane, and then by criterion.
  [[nodiscard]] std::vector<SampleError> confirmed(const Format& format, const Block& block) const {
    ErrorEvaluator evaluator(kernel, format, criteria);
    std::vector<SampleError> errors;
    std::vector<Real> sample;
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      block.get(lane, sample);
      for (std::size_t c = 0; c < criteria.size(); ++c) {
        errors.push_back(evaluator.confirm(sample, c));
      }
    }
    return errors;
  }

  Kernel kernel;
  std::vector<Criterion> criteria;
};

struct Score {
  std::size_t counted = 0;
  /// Those of the counted whose bounds are within a millionth of an ulp, or of themselves.
  std::size_t tight = 0;

  /// Gives a bit for each error whose bounds are tight. Fails the test if a bound misses.
  std::uint64_t add(std::span<const LaneBounds> bounds, std::span<const SampleError> truth) {
    std::uint64_t are_tight = 0;
    for (std::size_t k = 0; k < truth.size(); ++k) {
      const double lo = bounds[k % bounds.size()].lo[k / bounds.size()];
      const double hi = bounds[k % bounds.size()].hi[k / bounds.size()];
      counted += truth[k].status == SampleStatus::counted ? 1U : 0U;
      if (std::isunordered(lo, hi)) {
        continue;
      }
      if (truth[k].status == SampleStatus::excluded || lo > truth[k].hi || hi < truth[k].lo) {
        BOOST_FAIL("error " << k << " is " << truth[k].lo << ", and not " << lo << " to " << hi);
      }
      are_tight |= std::uint64_t{hi <= lo + 1e-6 * std::max(lo, 1.0)} << k;
    }
    tight += static_cast<std::size_t>(std::popcount(are_tight));
    return are_tight;
  }

  [[nodiscard]] double share() const {
    return static_cast<double>(tight) / static_cast<double>(counted);
  }
};

BOOST_AUTO_TEST_SUITE(rewritten_programs)

BOOST_AUTO_TEST_CASE(scaled_passes_bound_the_error_at_both_ends_of_the_range) {
  using enum LanePass::Form;
  using enum lanes::Inputs;
  constexpr std::array kinds{subnormal, huge, subnormal, spread, whole, special, cancelling};
  Random random(19);
  Score estimates;
  Score scaled;
  Score unscaled;
  std::size_t gained = 0;
  for (std::size_t trial = 0; trial < 210; ++trial) {
    const Format format = std::array{Format::binary64(), Format::binary64(), Format::mpfr(11),
                                     Format::binary64().flushing(), Format::binary32()}[trial % 5];
    const RandomProblem problem(ops, random);
    Block block = lanes::block_of(kinds[trial % kinds.size()], 4, format, random);
    block.resize(8);
    const std::vector<SampleError> truth = problem.confirmed(format, block);
    const Program program = link_program(problem.kernel, problem.criteria);
    LanePass by_group(scaled_program(program, format, groups_of(program, problem.kernel)), format,
                      fine_estimates);
    LanePass by_number(scaled_program(program, format), format, balls);
    LanePass plain(program, format, balls);
    std::vector<LaneBounds> bounds(problem.criteria.size());
    const auto run = [&](LanePass& pass, Score& score) {
      pass.bound(block, bounds);
      return score.add(bounds, truth);
    };
    BOOST_TEST_CONTEXT("trial " << trial) {
      testing::on_every_target([&] {
        run(by_group, estimates);
        const std::uint64_t without_scaling = run(plain, unscaled);
        gained +=
            static_cast<std::size_t>(std::popcount(run(by_number, scaled) & ~without_scaling));
      });
    }
  }
  // Many of these tapes cancel to zero, where plain balls do better than scaled ones.
  BOOST_TEST(estimates.share() > 0.25);
  BOOST_TEST(scaled.share() > 0.5);
  BOOST_TEST(4 * gained > unscaled.counted - unscaled.tight);
}

BOOST_AUTO_TEST_CASE(the_wide_filter_bounds_the_error_in_formats_of_25_to_128_bits) {
  Random random(113);
  Score ordinary;
  Score awkward;
  for (std::size_t trial = 0; trial < 210; ++trial) {
    const Format format = std::array{Format::mpfr(25), Format::binary80(), Format::mpfr(65),
                                     Format::binary128(), Format::mpfr(128)}[trial % 5];
    const std::size_t allowed = format.precision < 72 ? ops.size() : algebraic_ops;
    const RandomProblem problem({ops.data(), allowed}, random);
    const lanes::Inputs kind = lanes::all_inputs[trial % lanes::all_inputs.size()];
    Block block(4, format);
    block.resize(8);
    for (std::size_t k = 0; k < block.columns() * block.size(); ++k) {
      // A third fills every bit, and leaves sizes and near cancellations as they were.
      const Real x = lanes::awkward(kind, Format::binary64(), random);
      block.set(k % 4, k / 4, rounded(format, mpfr_div, x, Real(trial % 2 == 0 ? 3 : 1)));
    }
    const std::vector<SampleError> truth = problem.confirmed(format, block);
    const auto filter = make_wide_filter(problem.kernel, format, problem.criteria);
    BOOST_TEST_REQUIRE((filter != nullptr));
    std::vector<LaneBounds> bounds(problem.criteria.size());
    BOOST_TEST_CONTEXT("trial " << trial) {
      testing::on_every_target([&] {
        filter->bound(block, bounds);
        (kind == lanes::Inputs::ordinary ? ordinary : awkward).add(bounds, truth);
      });
    }
  }
  BOOST_TEST(ordinary.share() > 0.75);
  BOOST_TEST(awkward.share() > 0.25);
}

BOOST_AUTO_TEST_CASE(two_limbs_give_the_bits_that_mpfr_does) {
  constexpr std::array known{Op::add, Op::sub, Op::mul, Op::add, Op::sub,  Op::mul,
                             Op::min, Op::max, Op::neg, Op::abs, Op::less, Op::select};
  Random random(124);
  std::size_t compared = 0;
  for (std::size_t trial = 0; trial < 480; ++trial) {
    const Format format = Format::mpfr(std::array{53, 54, 64, 65, 113, 124}[random() % 6]);
    const Tape tape = lanes::random_tape(known, Rounding::subject, true, random);
    Block block = lanes::block_of(lanes::all_inputs[trial % 7], 4, Format::binary64(), random);
    for (std::size_t k = 0; trial % 2 == 0 && k < 4 * block_lanes; ++k) {
      // Powers of two make ties, carries and long borrows.
      const int shift = std::array{0, 1, 53, format.precision, 127}[random() % 5];
      block.column(k % 4)[k / 4] = std::ldexp(std::array{1.0, -1.0, 3.0}[random() % 3],
                                              static_cast<int>(random() % 3) - 1 - shift);
    }
    RoundedMachine slow(tape, format);
    auto quick = TwoLimbMachine::like(slow, tape);
    std::vector<Real> sample;
    for (std::size_t lane = 0; quick && lane < block_lanes; ++lane) {
      if (!quick->run(block, lane)) {
        continue;
      }
      ++compared;
      block.get(lane, sample);
      slow.run(sample);
      for (const Node node : tape.outputs) {
        const Real& x = quick->value(node);
        if (x != slow.value(node) ||
            mpfr_signbit(x.get()) != mpfr_signbit(slow.value(node).get())) {
          BOOST_FAIL("trial " << trial << ": " << to_hex(x) << " for " << to_hex(slow.value(node)));
        }
      }
    }
  }
  BOOST_TEST(compared > 10'000U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace ulpgauge
