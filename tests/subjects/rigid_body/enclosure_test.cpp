// The two enclosures, held to references that share no code with them.
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/kernels/dynamics/invariants.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/rk4_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"

using namespace ulpgauge;
using namespace ulpgauge::trajectory;

namespace {

using State = AttitudeState<Interval>;

Motion principal(const Vec3<double>& moments, const Vec3<double>& w,
                 const Vec3<double>& torque = {}) {
  return {{{{moments[0], 0.0, 0.0}, {0.0, moments[1], 0.0}, {0.0, 0.0, moments[2]}}},
          {{1.0, 0.0, 0.0, 0.0}, {w[0], w[1], w[2]}},
          {torque[0], torque[1], torque[2]}};
}

Motion tumbler() { return principal({4, 9, 12}, {0.8, -0.5, 0.35}); }

/// A full tensor that need not be symmetric, any attitude, and a torque if asked.
Motion random_motion(std::mt19937_64& engine, bool torqued) {
  const auto draw = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-52 - 1; };
  Motion motion{{}, {{draw(), draw(), draw(), draw()}, {draw(), draw(), draw()}}, {}};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) {
      motion.inertia[r][c] = draw() + (r == c ? 4.0 + 2.0 * static_cast<double>(r) : 0.0);
    }
    motion.torque[r] = torqued ? draw() : 0.0;
  }
  return motion;
}

/// The kernel's own text in plain intervals, which need so many bits for so few steps.
State plain_rk4(const Motion& motion, const Real& dt, std::uint64_t steps) {
  const PrecisionScope scope(1536);
  return propagate(convert<Interval>(motion.inertia), convert<Interval>(motion.start),
                   convert<Interval>(motion.torque), Interval(dt), steps);
}

State rk4_after(const Motion& motion, const Real& dt, std::uint64_t steps, int bits = 128) {
  const PrecisionScope scope(bits);
  Rk4Enclosure enclosure(motion, dt);
  enclosure.advance_to(steps);
  return enclosure.state();
}

State truth_at(const Motion& motion, const Rational& time, int bits = 128) {
  const PrecisionScope scope(bits);
  TrueEnclosure enclosure(motion);
  enclosure.advance_to(time, taylor_budget(0));
  return enclosure.state();
}

bool encloses(const Interval& outer, const Interval& inner) {
  return inner.is_bounded() && outer.contains(inner.lower()) && outer.contains(inner.upper());
}

bool encloses(const State& outer, const State& inner) {
  const auto a = flatten(outer);
  const auto b = flatten(inner);
  return std::equal(a.begin(), a.end(), b.begin(),
                    [](const Interval& x, const Interval& y) { return encloses(x, y); });
}

bool narrower_than(const State& state, long exponent) {
  const auto parts = flatten(state);
  return std::all_of(parts.begin(), parts.end(), [&](const Interval& x) {
    return x.is_bounded() && x.width() < Real::power_of_two(exponent);
  });
}

double distance(const State& a, const State& b) {
  Interval largest;
  for (const Interval& gap : flatten(componentwise(std::minus<>(), a, b))) {
    largest = max(largest, abs(gap));
  }
  return static_cast<double>(largest);
}

/// A tube's ends, unlike a state's, are not rounded to the precision that sized the tube. So at a
/// low precision these show the error bounds themselves, with no slack to hide a wrong one.
template <class Enclosure, class Advance, class... Arguments>
State unrounded(int bits, Advance advance, const Arguments&... arguments) {
  Enclosure enclosure = [&] {
    const PrecisionScope scope(bits);
    return Enclosure(arguments...);
  }();
  advance(enclosure);
  const PrecisionScope scope(1024);
  return enclosure.state();
}

} // namespace

BOOST_AUTO_TEST_SUITE(trajectory_enclosures)

BOOST_AUTO_TEST_CASE(rk4_contains_the_kernel_run_at_far_higher_precision) {
  std::mt19937_64 engine(1);
  for (int trial = 0; trial < 24; ++trial) {
    const Motion motion = random_motion(engine, trial % 2 == 1);
    const Real dt = std::array{0.3, -0.05, 1e-3, 1e-30}[engine() % 4];
    const std::uint64_t steps = 1 + engine() % 60;
    const int bits = std::array{2, 20, 128, 400}[engine() % 4];
    const State state = unrounded<Rk4Enclosure>(
        bits, [&](Rk4Enclosure& enclosure) { enclosure.advance_to(steps); }, motion, dt);
    BOOST_TEST(encloses(state, plain_rk4(motion, dt, steps)), "trial " << trial);
    BOOST_TEST(narrower_than(state, -bits - 16), "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(rk4_stays_tight_over_a_long_run) {
  const State state = rk4_after(tumbler(), 0.1, 20'000);
  BOOST_TEST(narrower_than(state, -100));
  BOOST_TEST(encloses(state, rk4_after(tumbler(), 0.1, 20'000, 256)));
}

BOOST_AUTO_TEST_CASE(widths_follow_the_precision_past_the_range_of_a_double) {
  BOOST_TEST(narrower_than(rk4_after(tumbler(), 0.1, 100, 2048), -2040));
  BOOST_TEST(narrower_than(truth_at(tumbler(), Rational(1, 20), 1200), -1190));
}

BOOST_AUTO_TEST_CASE(units_do_not_matter) {
  for (const double scale : {0x1p-400, 0x1p400}) {
    const Motion motion =
        principal({4 * scale, 9 * scale, 12 * scale}, {0.8 * scale, -0.5 * scale, 0.35 * scale});
    const auto unscaled = [&](State state) {
      for (Interval& rate : state.w) {
        rate = rate / scale;
      }
      return state;
    };
    BOOST_TEST(distance(unscaled(rk4_after(motion, 0.1 / scale, 50)),
                        rk4_after(tumbler(), 0.1, 50)) < 1e-35);
    BOOST_TEST(distance(unscaled(truth_at(motion, 2 / Rational(scale))), truth_at(tumbler(), 2)) <
               1e-35);
  }
}

BOOST_AUTO_TEST_CASE(the_truth_contains_the_symmetric_top) {
  const Motion top = principal({6, 6, 10}, {0.5, 0.25, 2});
  for (const int bits : {2, 128}) {
    const State state = unrounded<TrueEnclosure>(
        bits, [](TrueEnclosure& enclosure) { enclosure.advance_to(20, 1000); }, top);
    // The body turns about its momentum at |L| / 6, and back about its own axis.
    const PrecisionScope scope(512);
    const Vec3<Interval> w = convert<Interval>(top.start.w);
    const Vec3<Interval> momentum = body_momentum(convert<Interval>(top.inertia), w);
    const Interval spin = -symmetric_top_rate<Interval>(6, 10, w[2]) * 20;
    const State closed_form{multiply(from_axis_angle(momentum, norm(momentum) / 6 * 20),
                                     from_axis_angle<Interval>({0, 0, 1}, spin)),
                            symmetric_top<Interval>(6, 10, w, 20)};
    BOOST_TEST(encloses(state, closed_form));
    BOOST_TEST(narrower_than(state, -bits - 12));
  }
}

BOOST_AUTO_TEST_CASE(the_truth_contains_a_spin_up_from_rest) {
  const State state = truth_at(principal({4, 9, 12}, {0, 0, 0}, {0, 0, 3}), -6);
  const PrecisionScope scope(512);
  BOOST_TEST(encloses(state, {from_axis_angle<Interval>({0, 0, 1}, 4.5), {0, 0, -1.5}}));
  BOOST_TEST(narrower_than(state, -120));
}

BOOST_AUTO_TEST_CASE(the_truth_conserves_the_invariants) {
  std::mt19937_64 engine(2);
  for (int trial = 0; trial < 4; ++trial) {
    Motion motion = random_motion(engine, false);
    motion.inertia[1][0] = motion.inertia[0][1];
    motion.inertia[2][0] = motion.inertia[0][2];
    motion.inertia[2][1] = motion.inertia[1][2];
    const State end = truth_at(motion, 40);
    BOOST_TEST(narrower_than(end, -120));
    const PrecisionScope scope(512);
    const auto inertia = convert<Interval>(motion.inertia);
    const State start = starting_state(motion);
    BOOST_TEST(encloses(kinetic_energy(inertia, end.w), kinetic_energy(inertia, start.w)));
    for (std::size_t k = 0; k < 3; ++k) {
      BOOST_TEST(
          encloses(inertial_momentum(inertia, end)[k], inertial_momentum(inertia, start)[k]));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_truth_contains_itself_at_higher_precision_however_it_is_reached) {
  std::mt19937_64 engine(3);
  for (int trial = 0; trial < 8; ++trial) {
    const Motion motion = random_motion(engine, true);
    const auto by_a_detour = [](TrueEnclosure& enclosure) {
      enclosure.advance_to(Rational(1, 3), 1000);
      enclosure.advance_to(7, 1000);
      enclosure.advance_to(5, 1000);
    };
    const State state = unrounded<TrueEnclosure>(2 + 5 * trial, by_a_detour, motion);
    BOOST_TEST(encloses(state, truth_at(motion, 5, 192)), "trial " << trial);
    BOOST_TEST(narrower_than(state, -5 * trial - 12), "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(truncation_falls_sixteenfold_when_the_step_is_halved) {
  std::mt19937_64 engine(4);
  for (const Motion& motion : {tumbler(), random_motion(engine, true)}) {
    const State truth = truth_at(motion, 4);
    const double coarse = distance(rk4_after(motion, 0x1p-8, 1024), truth);
    const double fine = distance(rk4_after(motion, 0x1p-9, 2048), truth);
    // The next term of the error is smaller by about dt * |w|.
    BOOST_TEST(std::abs(coarse / fine - 16) < 16 * 0x1p-6);
  }
}

BOOST_AUTO_TEST_CASE(a_tumble_about_the_middle_axis_is_enclosed_or_given_up) {
  const Motion motion = principal({4, 9, 12}, {1e-40, 1, 0});
  const State reference = rk4_after(motion, 0.25, 1000, 512);
  BOOST_TEST(narrower_than(reference, -100));
  const PrecisionScope scope(32);
  Rk4Enclosure rk4(motion, 0.25);
  BOOST_TEST(!rk4.advance_to(1000));
  BOOST_TEST(!rk4.state().q.w.is_bounded());
  // Errors grow as exp(0.56 t), so 72 bits last until about t = 90, or step 360.
  BOOST_TEST((rk4.steps() > 200 && rk4.steps() < 400));
  BOOST_TEST(encloses(rk4_after(motion, 0.25, rk4.steps(), 32),
                      rk4_after(motion, 0.25, rk4.steps(), 512)));
  TrueEnclosure truth(motion);
  BOOST_TEST(!truth.advance_to(250, taylor_budget(0)));
  BOOST_TEST(!truth.ran_out_of_steps());
  BOOST_TEST(encloses(truth_at(motion, truth.time(), 32), truth_at(motion, truth.time(), 192)));
}

BOOST_AUTO_TEST_CASE(an_exact_equilibrium_is_kept_though_it_is_unstable) {
  const State state = rk4_after(principal({4, 9, 12}, {0, 1, 0}), 0.25, 4000);
  BOOST_TEST(narrower_than(state, -120));
  BOOST_TEST((state.w[1].is_point() && state.w[1].contains(1.0)));
}

BOOST_AUTO_TEST_CASE(hopeless_runs_are_given_up_at_once) {
  Rk4Enclosure unstable(tumbler(), 50.0);
  BOOST_TEST(!unstable.advance_to(max_steps));
  BOOST_TEST(unstable.steps() < 10U);
  TrueEnclosure distant(tumbler());
  BOOST_TEST(!distant.advance_to(Rational(1e300), taylor_budget(10)));
  BOOST_TEST(distant.ran_out_of_steps());
}

BOOST_AUTO_TEST_SUITE_END()
