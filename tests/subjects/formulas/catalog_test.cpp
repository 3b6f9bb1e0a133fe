// Every tape of the catalog against a direct instantiation of its kernel, bit for bit.
#include <functional>
#include <map>
#include <random>
#include <set>

#include "support/harness.hpp"
#include "ulpgauge/kernels/build_variants.hpp"
#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/kernels/frames/mrp.hpp"
#include "ulpgauge/kernels/rotations/meaning.hpp"
#include "ulpgauge/kernels/rotations/naive.hpp"
#include "ulpgauge/kernels/rotations/stable.hpp"
#include "ulpgauge/kernels/transforms/bases.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/subjects/registry.hpp"

namespace ulpgauge {

/// The stable rotations ask this of their scalar.
SoftFloat binade_of(const SoftFloat& x) {
  if (!is_finite(x) || x == 0) {
    return x == 0 ? SoftFloat::tiny() : abs(x);
  }
  return max(SoftFloat(Real::power_of_two(x.value().binade())), SoftFloat::tiny());
}

namespace {

using Reals = std::vector<Real>;
using Direct = std::function<Reals(const Reals&)>;
struct Instantiation {
  Direct subject;
  Direct meaning;
};
using Instantiations = std::map<std::string, Instantiation>;

void append(Reals& all, double x) { all.emplace_back(x); }
template <bool IsWide> void append(Reals& all, const BasicSoftFloat<IsWide>& x) {
  all.push_back(x.value());
}
void append(Reals& all, ScaledDouble x) {
  all.push_back(rounded(Format::binary64().wide(), mpfr_mul, Real(x.fraction()),
                        Real::power_of_two(x.exponent())));
}
template <class T, std::size_t N> void append(Reals& all, const std::array<T, N>& entries) {
  for (const T& entry : entries) {
    append(all, entry);
  }
}
template <class T> void append(Reals& all, const Quaternion<T>& q) {
  append(all, Vec4<T>{q.w, q.x, q.y, q.z});
}
template <class T> void append(Reals& all, const AttitudeState<T>& state) {
  append(all, state.q);
  append(all, state.w);
}

template <class T> void read(ColumnReader<T>& in, T& x) { x = in.scalar(); }
template <class T> void read(ColumnReader<T>& in, Quaternion<T>& q) { q = in.quaternion(); }
template <class T> void read(ColumnReader<T>& in, AttitudeState<T>& y) { y = in.state(); }
template <class T, class Entry, std::size_t N>
void read(ColumnReader<T>& in, std::array<Entry, N>& entries) {
  for (Entry& entry : entries) {
    read(in, entry);
  }
}

template <class T, class Out, class... In> Direct direct(std::function<Out(const In&...)> formula) {
  return [formula](const Reals& inputs) {
    std::vector<T> columns;
    for (const Real& input : inputs) {
      columns.push_back(static_cast<T>(input.to_double()));
    }
    ColumnReader<T> in(columns);
    std::tuple<In...> arguments;
    std::apply([&](In&... argument) { (read(in, argument), ...); }, arguments);
    Reals outputs;
    append(outputs, std::apply(formula, arguments));
    return outputs;
  };
}

template <class T, class Formula> Direct direct(Formula formula) {
  return direct<T>(std::function(formula));
}

template <class T> void add_builds(Instantiations& all) {
  using V = Vec4<T>;
  using M = Mat4<T>;
  using Dot = T (*)(const V&, const V&);
  const std::map<std::string, Dot> builds{
      {"_fma", dot_fma<T, 4>}, {"_pairwise", dot_pairwise<T>}, {"_reversed", dot_reversed<T, 4>}};
  for (const auto& build : builds) {
    const auto times = [dot = build.second](const M& a, const V& v) {
      return V{dot(a[0], v), dot(a[1], v), dot(a[2], v), dot(a[3], v)};
    };
    const auto product = [times](const M& a, const M& b) {
      const M columns{times(a, column(b, 0)), times(a, column(b, 1)), times(a, column(b, 2)),
                      times(a, column(b, 3))};
      return M{column(columns, 0), column(columns, 1), column(columns, 2), column(columns, 3)};
    };
    const auto hamilton = [dot = build.second](const V& a, const Quaternion<T>& b) {
      return V{dot(a, {b.w, -b.x, -b.y, -b.z}), dot(a, {b.x, b.w, b.z, -b.y}),
               dot(a, {b.y, -b.z, b.w, b.x}), dot(a, {b.z, b.y, -b.x, b.w})};
    };
    all["mat4_column" + build.first] = {direct<T>(times), all["mat4_column"].meaning};
    all["mat4_product" + build.first] = {direct<T>(product), all["mat4_product"].meaning};
    all["quat_product" + build.first] = {direct<T>(hamilton), all["quat_product"].meaning};
  }
}

template <class T> void add_rotations(Instantiations& all) {
  namespace stable = rotation;
  namespace naive = rotation::naive;
  namespace meaning = rotation::meaning;
  const auto add = [&](const std::string& name, auto careful, auto textbook, auto meant) {
    all[name] = {direct<T>(careful), direct<T>(meant)};
    all[name + "_naive"] = {direct<T>(textbook), direct<T>(meant)};
  };
  add("quat_angle", stable::quat_angle<T>, naive::quat_angle<T>, meaning::quat_angle<T>);
  add("quat_log", stable::quat_log<T>, naive::quat_log<T>, meaning::quat_log<T>);
  add("quat_exp", stable::quat_exp<T>, naive::quat_exp<T>, meaning::quat_exp<T>);
  add("quat_between", stable::quat_between<T>, naive::quat_between<T>, meaning::quat_between<T>);
  add("quat_slerp", stable::quat_slerp<T>, naive::quat_slerp<T>, meaning::quat_slerp<T>);
  add("quat_to_euler", stable::quat_to_euler<T>, naive::quat_to_euler<T>,
      meaning::quat_to_euler<T>);
  add("quat_to_mrp", stable::quat_to_mrp<T>, naive::quat_to_mrp<T>, meaning::quat_to_mrp<T>);
  add("matrix_to_quat", stable::matrix_to_quat<T>, naive::matrix_to_quat<T>,
      stable::matrix_to_quat<T>);
}

template <class T> Instantiations instantiations() {
  using V = Vec3<T>;
  using M = Mat4<T>;
  Instantiations all;
  const auto add = [&](const std::string& name, auto formula) {
    all[name] = {direct<T>(formula), direct<T>(formula)};
  };
  add("inertia_solve", solve<T>);
  add("inertia_check", [](const Mat3<T>& m) {
    return select(all_positive(leading_minors(symmetrised(m))), T(1), T(0));
  });
  add("euler_equation", angular_acceleration<T>);
  add("quat_product",
      [](const Quaternion<T>& a, const Quaternion<T>& b) { return multiply(a, b); });
  add("quat_normalise", normalise<T>);
  add("quat_rotate", rotate<T>);
  add("rk4_step", rk4_step<T>);
  add("force_at_site", force_at_site<T>);
  add("mrp_to_dcm", mrp_to_dcm<T>);
  all["site_module"] = {direct<T>(force_at_site<T>), direct<T>([](const V& s, const V& f) {
                          return multiply(mrp_to_dcm(s), f);
                        })};
  add("mat4_product", [](const M& a, const M& b) { return multiply(a, b); });
  add("mat4_column", [](const M& a, const Vec4<T>& v) { return multiply(a, v); });
  add("mat4_link", [](const M& a, const M& b) {
    M affine = b;
    affine[3][3] = 1;
    const M world = multiply(a, affine);
    return V{world[0][3], world[1][3], world[2][3]};
  });
  add("mat4_bases", [](const M& a, const M& b) {
    return std::array{product_operand(a, b), translation_composition(a, b),
                      column_operand(absolute(a), column(b, 3)), matrix_magnitude(a),
                      residual(a, b)};
  });
  add_builds<T>(all);
  add_rotations<T>(all);
  return all;
}

/// One row in four is large enough for products to overflow, and one small enough to underflow.
Reals draw(std::mt19937_64& random, std::size_t count, const Format& format) {
  const std::array<int, 4> scales{0, 0, std::min(format.emax, 1023) / 2 + 1,
                                  std::max(format.emin, -1022) / 2 - 5};
  const int scale = scales.at(random() % scales.size());
  Reals inputs(count);
  for (Real& input : inputs) {
    const auto whole = static_cast<double>(static_cast<std::int64_t>(random()));
    input = round_to(Real(random() % 8 == 0 ? 0 : std::ldexp(whole, scale - 63)), format);
  }
  return inputs;
}

void check_bits(const Tape& tape, const Direct& direct, const Format& format) {
  const FormatScope scope(format);
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const Reals inputs = draw(random, tape.input_count, format);
    const Reals expected = direct(inputs);
    const Reals outputs = KernelSubject(tape).run(inputs, format);
    BOOST_TEST_REQUIRE(outputs.size() == expected.size());
    for (std::size_t k = 0; k < expected.size(); ++k) {
      BOOST_TEST_INFO(format.name() << ", trial " << trial);
      BOOST_TEST(to_hex(outputs[k]) == to_hex(expected[k]));
    }
  }
}

/// The platform's libm need not round these correctly, as a tape does.
bool has_angles(const Tape& tape) {
  const std::set angles{Op::sin, Op::cos, Op::asin, Op::acos, Op::atan2};
  return std::ranges::any_of(tape.code,
                             [&](const Instruction& i) { return angles.contains(i.op); });
}

template <class T> void check_subjects(const Format& format) {
  for (const auto& [name, instantiation] : instantiations<T>()) {
    BOOST_TEST_INFO_SCOPE(name);
    const Tape& tape = find_kernel(name).subject.tape();
    if (!std::is_floating_point_v<T> || !has_angles(tape)) {
      check_bits(tape, instantiation.subject, format);
    }
  }
}

BOOST_AUTO_TEST_SUITE(catalog_tapes)

BOOST_AUTO_TEST_CASE(no_kernel_with_a_tape_is_left_out) {
  const Instantiations all = instantiations<double>();
  for (const Kernel& kernel : all_kernels()) {
    const bool has_tape = kernel.subject.has_tape() || kernel.reference.has_tape();
    BOOST_TEST(all.contains(kernel.name) == has_tape, kernel.name);
  }
}

BOOST_AUTO_TEST_CASE(subjects_give_the_bits_of_the_compiled_kernels) {
  check_subjects<float>(Format::binary32());
  check_subjects<double>(Format::binary64());
  for (const Format& format :
       {Format::binary32(), Format::binary64(), Format::mpfr(7), Format::mpfr(113)}) {
    check_subjects<SoftFloat>(format);
  }
}

/// A meaning does not round, and so has no bits. With every operation rounded it does, and they
/// tell one formula from another. The format is its own wide format, as real numbers are.
BOOST_AUTO_TEST_CASE(meanings_are_the_operations_of_the_compiled_kernels) {
  for (const auto& [name, instantiation] : instantiations<SoftFloat>()) {
    BOOST_TEST_INFO_SCOPE(name);
    const Tape& meaning = find_kernel(name).reference.tape();
    BOOST_TEST((without_rounding(meaning) == meaning));
    TapeBuilder builder;
    const std::vector<Node> inputs = builder.inputs(meaning.input_count);
    check_bits(builder.finish(builder.splice(meaning, inputs, Rounding::subject)),
               instantiation.meaning, Format::mpfr(60).wide());
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace ulpgauge
