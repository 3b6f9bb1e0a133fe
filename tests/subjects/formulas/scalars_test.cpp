// One text, every scalar. catalog_test.cpp has the rounded scalars on the catalog's kernels.
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/kernels/dynamics/invariants.hpp"
#include "ulpgauge/kernels/frames/mrp.hpp"
#include "ulpgauge/kernels/transforms/bases.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;

namespace {

const std::vector<std::string> names{"inertia_solve", "rk4_step",   "quat_rotate",
                                     "force_at_site", "mrp_to_dcm", "mat4_product",
                                     "mat4_column",   "mat4_bases"};

template <class T> std::vector<T> narrow_outputs(const std::string& name, ColumnReader<T> in) {
  if (name == "inertia_solve" || name == "rk4_step") {
    const auto inertia = in.template matrix<3>();
    if (name == "inertia_solve") {
      return flatten(solve(inertia, in.template vector<3>()));
    }
    const auto state = in.state();
    const auto torque = in.template vector<3>();
    return flatten(rk4_step(inertia, state, torque, in.scalar()));
  }
  if (name == "quat_rotate") {
    const auto q = in.quaternion();
    return flatten(rotate(q, in.template vector<3>()));
  }
  if (name.starts_with("mat4")) {
    const auto a = in.template matrix<4>();
    return name == "mat4_product" ? flatten(multiply(a, in.template matrix<4>()))
                                  : flatten(multiply(a, in.template vector<4>()));
  }
  const auto s = in.template vector<3>();
  return name == "mrp_to_dcm" ? flatten(mrp_to_dcm(s))
                              : flatten(force_at_site(s, in.template vector<3>()));
}

template <class T>
std::vector<Wide<T>> direct(const std::string& name, const std::vector<Real>& inputs) {
  std::vector<T> columns;
  columns.reserve(inputs.size());
  for (const Real& input : inputs) {
    columns.push_back(static_cast<T>(input.to_double()));
  }
  ColumnReader<T> in(columns);
  if (name != "mat4_bases") {
    const std::vector<T> outputs = narrow_outputs(name, in);
    return {outputs.begin(), outputs.end()};
  }
  const auto a = in.template matrix<4>();
  const auto b = in.template matrix<4>();
  return {product_operand(a, b), translation_composition(a, b),
          column_operand(absolute(a), column(b, 3)), matrix_magnitude(a), residual(a, b)};
}

/// One row in four is large enough for products to overflow, and one small enough to underflow.
std::vector<Real> draw(std::mt19937_64& random, const Kernel& kernel, const Format& format) {
  const std::array<int, 4> scales{0, 0, format.emax / 2 + 1, format.emin / 2 - 5};
  const int scale = scales.at(random() % scales.size());
  std::vector<Real> inputs(kernel.subject.tape().input_count);
  for (Real& input : inputs) {
    const auto whole = static_cast<double>(static_cast<std::int64_t>(random()));
    input = round_to(Real(random() % 8 == 0 ? 0 : std::ldexp(whole, scale - 63)), format);
  }
  return inputs;
}

/// The kernels that have no catalog entry, as one list of outputs.
template <class T> std::vector<T> uncatalogued(const std::vector<T>& x) {
  const Mat3<T> inertia = symmetrised(Mat3<T>{{{4, x[0], 0}, {x[1], 9, 0}, {0, 0, 12}}});
  const auto end = propagate(inertia, make_state(from_axis_angle({x[0], x[1], 1}, x[2]), {1, 0, 1}),
                             {0, 0, 0}, x[2], 2);
  const Mat4<T> m = scale_rows(scale_translation(Mat4<T>{{{1, 0, 0, x[0]}}}, x[1]), x[2]);
  return {
      kinetic_energy(inertia, end.w), momentum_norm(inertia, end.w),
      inertial_momentum(inertia, end)[0], symmetric_top<T>(6, 10, end.w, x[2])[1],
      select(all_positive(leading_minors(inertia)) && nearly_symmetric(x[0], x[0]), m[0][3], T(0))};
}

} // namespace

BOOST_AUTO_TEST_SUITE(scalars)

BOOST_AUTO_TEST_CASE(meaning_tapes_give_the_enclosures_of_the_interval_kernels) {
  std::mt19937_64 random(3);
  for (const std::string& name : names) {
    const Kernel& kernel = find_kernel(name);
    IntervalMachine machine(kernel.reference.tape(), Format::binary64());
    for (int trial = 0; trial < 20; ++trial) {
      const std::vector<Real> inputs = draw(random, kernel, Format::binary64());
      machine.load(inputs);
      machine.enclose();
      const std::vector<Interval> expected = direct<Interval>(name, inputs);
      for (std::size_t k = 0; k < expected.size(); ++k) {
        const Interval difference = machine.outputs()[k] - expected[k];
        BOOST_TEST_INFO(name << ", trial " << trial);
        BOOST_TEST((expected[k].existence() == Existence::none || difference.contains(0)));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(every_other_kernel_runs_in_every_scalar_too) {
  const std::vector<double> x{0.25, 0.5, 0.125};
  const std::vector<Interval> exact = uncatalogued<Interval>({x.begin(), x.end()});
  const Tape tape = trace(3, uncatalogued<Traced>);
  RoundedMachine machine(tape, Format::binary64());
  machine.run(std::vector<Real>(x.begin(), x.end()));
  for (std::size_t k = 0; k < exact.size(); ++k) {
    const auto ulps = [&](double computed, double eps) {
      return (abs(computed - exact[k]) / (eps * abs(exact[k]))).upper().to_double();
    };
    BOOST_TEST(ulps(uncatalogued<float>({x.begin(), x.end()})[k], 0x1p-23) < 64);
    BOOST_TEST(ulps(uncatalogued(x)[k], 0x1p-52) < 64);
    BOOST_TEST((uncatalogued<SoftFloat>({x.begin(), x.end()})[k].value() == machine.outputs()[k]));
  }
  BOOST_CHECK_NO_THROW(InertiaTensor<Interval>::from_principal_moments({1, 2, 3}));
  BOOST_CHECK_THROW(InertiaTensor<SoftFloat>::from_principal_moments({1, 0, 3}),
                    std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_tape_does_not_depend_on_the_order_of_evaluation) {
  const auto one_way = trace(3, [](const std::vector<Traced>& x) {
    const Traced first = x[0] * x[1];
    const Traced second = x[2] * 3;
    return std::array{first + second};
  });
  const auto other_way = trace(3, [](const std::vector<Traced>& x) {
    const Traced second = 3 * x[2];
    static_cast<void>(second - 1);
    return std::array{second + x[1] * x[0]};
  });
  BOOST_TEST((one_way == other_way));
}

BOOST_AUTO_TEST_SUITE_END()
