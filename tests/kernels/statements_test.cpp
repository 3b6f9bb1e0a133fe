// The modelled programs' own checks, on the kernels as a user calls them.
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/kernels/dynamics/invariants.hpp"
#include "ulpgauge/kernels/frames/force_at_site_module.hpp"
#include "ulpgauge/kernels/transforms/bases.hpp"

using namespace ulpgauge;
using ulpgauge::testing::contains;

namespace {

using Vector = Vec3<double>;
using Tensor = InertiaTensor<double>;

constexpr Vector no_torque{0, 0, 0};
constexpr Quaternion<double> identity{1, 0, 0, 0};

Mat3<double> moments(double x, double y, double z) {
  return Tensor::from_principal_moments({x, y, z}).matrix();
}

double distance(const Vector& a, const Vector& b) {
  return std::max({abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2])});
}

template <class Action> std::string complaint(Action action) {
  try {
    action();
  } catch (const std::logic_error& error) {
    return error.what();
  }
  return "(accepted)";
}

/// C(s) f by way of the quaternion of s, which shares no formula with the module.
Vector through_quaternion(const Vector& s, const Vector& f) {
  const Vec3<long double> wide{s[0], s[1], s[2]};
  const Quaternion<long double> inverse{dot(wide, wide) - 1, 2 * wide[0], 2 * wide[1], 2 * wide[2]};
  const auto [x, y, z] = rotate(inverse, {f[0], f[1], f[2]});
  return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
}

Mat4<float> filled(float entry) {
  const Vec4<float> row{entry, entry, entry, entry};
  return {row, row, row, row};
}

} // namespace

BOOST_AUTO_TEST_SUITE(statements)

BOOST_AUTO_TEST_CASE(d1_solving_gives_the_rate_back) {
  const auto inertia =
      Tensor::from_matrix({{{8, 1, -0.5}, {1, 12, 0.7}, {-0.5, 0.7, 15}}}).matrix();
  const Vector w{0.3, -0.2, 0.5};
  BOOST_TEST(distance(solve(inertia, multiply(inertia, w)), w) <= 1e-12);
  BOOST_TEST(distance(solve(moments(2, 4, 8), {2, 4, 8}), {1, 1, 1}) <= 1e-15);
}

BOOST_AUTO_TEST_CASE(d2_a_sphere_and_a_principal_spin_do_not_accelerate) {
  BOOST_TEST(norm(angular_acceleration(moments(5, 5, 5), {0.1, 0.2, 0.3}, no_torque)) <= 1e-15);
  for (const Vector& w : {Vector{1.3, 0, 0}, Vector{0, 1.3, 0}, Vector{0, 0, 1.3}}) {
    BOOST_TEST(norm(angular_acceleration(moments(3, 5, 7), w, no_torque)) <= 1e-15);
  }
}

BOOST_AUTO_TEST_CASE(d3_a_free_tumble_conserves_its_invariants) {
  const auto inertia = moments(4, 9, 12);
  const auto start = make_state(identity, {0.6, -0.4, 0.2});
  const auto end = propagate(inertia, start, no_torque, 1e-3, 5000);
  BOOST_TEST(distance(end.w, start.w) > 0.1);
  BOOST_TEST(abs(kinetic_energy(inertia, end.w) / kinetic_energy(inertia, start.w) - 1) <= 1e-10);
  BOOST_TEST(abs(momentum_norm(inertia, end.w) / momentum_norm(inertia, start.w) - 1) <= 1e-10);
  BOOST_TEST(abs(norm(end.q) - 1) <= 1e-12);
  BOOST_TEST(distance(inertial_momentum(inertia, end), inertial_momentum(inertia, start)) <=
             1e-10 * momentum_norm(inertia, start.w));
}

BOOST_AUTO_TEST_CASE(d4_a_symmetric_top_follows_its_closed_form) {
  const Vector w{0.5, 0, 2};
  const auto end = propagate(moments(6, 6, 10), {identity, w}, no_torque, 1e-4, 11'781);
  const Vector expected = symmetric_top(6.0, 10.0, w, 1.1781);
  BOOST_TEST(distance(end.w, expected) <= 1e-6);
  BOOST_TEST(abs(end.w[2] - 2) <= 1e-9);
  BOOST_TEST(distance(expected, {0, 0.5, 2}) <= 1e-5);
  BOOST_TEST(symmetric_top_rate(10.0, 6.0, 2.0) < 0);
  BOOST_TEST(symmetric_top_rate(6.0, 10.0, 2.0) > 0);
  BOOST_TEST(symmetric_top_rate(6.0, 6.0, 2.0) == 0);
}

BOOST_AUTO_TEST_CASE(a_refused_tensor_names_its_values) {
  BOOST_TEST(contains(complaint([] { moments(1, -2.5, 3); }), "1, -2.5 and 3"));
  BOOST_TEST(contains(complaint([] { moments(1, std::nan(""), 3); }), "above zero"));
  const auto general = [](double upper, double lower) {
    return Tensor::from_matrix({{{1, upper, 0}, {lower, 1, 0}, {0, 0, 1}}}).matrix();
  };
  BOOST_TEST(contains(complaint([&] { general(0.5, 0.25); }), "I[0][1] = 0.5 but I[1][0] = 0.25"));
  BOOST_TEST(contains(complaint([&] { general(2, 2); }), "minors are 1, -3 and -3"));
  BOOST_TEST(general(0x1p-31, 0)[1][0] == 0x1p-32);
}

BOOST_AUTO_TEST_CASE(quaternions_are_active_and_zero_is_the_identity) {
  const auto quarter_turn = from_axis_angle({0, 0, 5}, Constants<double>::pi() / 2);
  BOOST_TEST(distance(rotate(quarter_turn, {1, 0, 0}), {0, 1, 0}) <= 4 * Constants<double>::eps());
  BOOST_TEST(from_axis_angle({0, 0, 0}, 1.0).w == 1);
  BOOST_TEST(distance(rotate(Quaternion<double>{0, 0, 0, 0}, {1, 2, 3}), {1, 2, 3}) == 0);
  BOOST_TEST(propagate(moments(1, 1, 1), {{2, 0, 0, 0}, {}}, no_torque, 1.0, 0).q.w == 1);
}

BOOST_AUTO_TEST_CASE(f1_either_attitude_path_gives_the_rotated_force) {
  std::mt19937_64 random(1);
  const auto draw = [&](double size) {
    const auto next = [&] { return size * (static_cast<double>(random()) * 0x1p-63 - 1); };
    return Vector{next(), next(), next()};
  };
  Message<double> force;
  Message<double> attitude;
  for (int trial = 0; trial < 4000; ++trial) {
    ForceAtSiteModule<double> module;
    module.force.link(force);
    (trial % 2 == 0 ? module.navigation_attitude : module.spacecraft_state).link(attitude);
    module.reset();
    force.write(draw(1e3));
    attitude.write(draw(trial < 2000 ? 0.57 : 100));
    module.update();
    // The catalog's tolerance for force_at_site.
    BOOST_TEST(
        distance(module.site_force.read(), through_quaternion(attitude.read(), force.read())) <=
        16 * Constants<double>::eps() * norm(force.read()));
  }
}

BOOST_AUTO_TEST_CASE(f2_navigation_wins_even_if_it_was_never_written) {
  Message<double> force;
  Message<double> navigation;
  Message<double> state;
  force.write({1, 2, 3});
  state.write({1, 0, 0});
  ForceAtSiteModule<double> module;
  BOOST_TEST(contains(complaint([&] { module.reset(); }), "force input is not linked"));
  module.force.link(force);
  BOOST_TEST(contains(complaint([&] { module.reset(); }), "neither"));

  const auto output_is = [&](const Vector& expected) {
    module.update();
    return module.site_force.read() == expected;
  };
  module.spacecraft_state.link(state);
  BOOST_TEST(output_is({1, -2, -3}));
  module.navigation_attitude.link(navigation);
  BOOST_TEST(output_is({1, 2, 3}));
  navigation.write({0, 0, 1});
  BOOST_TEST(output_is({-1, -2, 3}));
}

BOOST_AUTO_TEST_CASE(bases_fall_back_instead_of_overflowing) {
  BOOST_TEST(product_operand(filled(0x1p127F), filled(-0x1p127F)) == 0x1p256);
  BOOST_TEST(column_operand(filled(0x1p100F), filled(-0x1p100F)[0]) == 0x1p202);
  const Vec4<double> row{0x1p1000, 0x1p1000, 0x1p1000, 0x1p1000};
  const ScaledDouble base = column_operand(Mat4<double>{row, row, row, row}, row);
  BOOST_TEST((base.fraction() == 0.5 && base.exponent() == 2003));
  BOOST_TEST(translation_composition(filled(3), filled(0)) == 0);
}

BOOST_AUTO_TEST_CASE(the_acceptance_rule_adds_its_three_terms) {
  BOOST_TEST(acceptance_tolerance(2.0, -300.0, 0x1p23, 0x1p-23) == 4.003001,
             boost::test_tools::tolerance(1e-15));
}

BOOST_AUTO_TEST_CASE(rewrites_leave_the_bottom_row_alone) {
  const Mat4<float> moved = scale_translation(filled(1), 3.0F);
  BOOST_TEST((moved[2] == Vec4<float>{1, 1, 1, 3} && moved[3] == filled(1)[3]));
  const Mat4<float> scaled = scale_rows(filled(1), 3.0F);
  BOOST_TEST((scaled[2] == filled(3)[2] && scaled[3] == filled(1)[3]));
  BOOST_TEST(residual(filled(0x1p127F), filled(-0x1p127F)) == 0x1p128);
}

BOOST_AUTO_TEST_SUITE_END()
