// What functions become: their bits, their columns, their lines and their meanings.
#include <fstream>
#include <sstream>

#include "subjects/source/lift/native.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

source::Module example(const std::string& name, const std::vector<std::string>& cflags = {}) {
  return source::compile_module(source_path("tests/data/lift/" + name), cflags);
}

std::vector<double> run(const Tape& tape, std::vector<Real> inputs, const Format& format) {
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  std::vector<double> outputs;
  for (const Real& output : machine.outputs()) {
    outputs.push_back(output.to_double());
  }
  return outputs;
}

std::size_t count(const Tape& tape, Op op) {
  return static_cast<std::size_t>(std::ranges::count(tape.code, op, &Instruction::op));
}

/// The file's name and the line of the first such instruction.
std::string place(const Tape& tape, Op op) {
  const auto found = std::ranges::find(tape.code, op, &Instruction::op);
  return std::filesystem::path(tape.place_of(Node(found - tape.code.begin()))).filename();
}

/// The operations whose values the first output depends on at an input: of a select, one arm's.
std::set<Op> taken(const Tape& tape, const std::vector<Real>& inputs) {
  RoundedMachine machine(tape, Format::binary32());
  machine.run(inputs);
  std::set<Op> ops;
  for (std::vector<Node> pending{tape.outputs[0]}; !pending.empty();) {
    const auto [op, rounding, x, index] = tape.code[pending.back()];
    pending.pop_back();
    ops.insert(op);
    for (std::size_t k = 0; k < arity(op); ++k) {
      if (op != Op::select || k != (machine.value(x[0]).is_zero() ? 1 : 2)) {
        pending.push_back(x[k]);
      }
    }
  }
  return ops;
}

boost::unit_test::precondition needs(bool is_there) {
  return boost::unit_test::precondition([=](boost::unit_test::test_unit_id) { return is_there; });
}

bool has_fma() {
#ifdef __x86_64__
  __builtin_cpu_init();
  return __builtin_cpu_supports("fma") != 0;
#else
  return false;
#endif
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(functions, Lifting, *needs_lifter())

BOOST_AUTO_TEST_CASE(c_gives_its_native_bits_and_names) {
  check_bits(example("control.c"), 200, {{"n", 5}, {"s_n", 5}, {"s_on", 1}, {"other", 2}});
  BOOST_TEST(columns_text(lifted["step"]) ==
             "s_dt s_q[s_q0 s_q1] s_at_y s_gain[s_gain1] -> out_s_q[out_s_q0 out_s_q1]");
  BOOST_TEST((lifted["step"].used == source::WholeNumbers{{"s_n", 5}, {"s_on", 1}}));
  BOOST_TEST((lifted["step"].signature.default_format == Format::binary32()));
  BOOST_TEST((lifted["step"].signature.inputs[0].format == Format::binary64()));
  BOOST_TEST(columns_text(lifted["scaled"]) == "v_x v_y v_z k -> out_x out_y out_z");
  BOOST_TEST(columns_text(lifted["doubled"]) ==
             "b_m[b_m0 b_m1 b_m2] -> out_m[out_m0 out_m1 out_m2]");
  BOOST_TEST(columns_text(lifted["spread"]) == "p_x[p_x0 p_x1] p_z[p_z1] -> out");
  BOOST_TEST(columns_text(lifted["clashing"]) == "A a_[a_0 a_1] a1 out_ -> out");

  const Signature& solve = lifted["solve4"].signature;
  BOOST_TEST(contains(columns_text(lifted["solve4"]), "a15] b[b0 b1 b2 b3] -> out_x[out_x0 "));
  BOOST_TEST((solve.inputs[0].shape == Shape{4, 4}));
  BOOST_TEST(!solve.termination);
  BOOST_TEST(lifted["solve4"].tape->code.size() < 500U);

  const Tape& clamps = *lifted["clamps"].tape;
  BOOST_TEST(count(clamps, Op::min) + count(clamps, Op::max) == 80U);
  BOOST_TEST(count(clamps, Op::select) == 0U);
  BOOST_TEST(count(*lifted["stepped"].tape, Op::less) == 0U);
  BOOST_TEST(!lifted["newton"].signature.termination);

  const Tape& ends = lifted["halvings"].signature.termination.value();
  BOOST_TEST(run(ends, {0x1p100}, Format::binary64())[0] == 1);
  BOOST_TEST(run(ends, {0x1p101}, Format::binary64())[0] == 0);
  BOOST_TEST(lifted["halvings"].tape->code.size() < 1000U);
  BOOST_TEST(run(lifted["asserted"].signature.termination.value(), {-1}, Format::binary32())[0] ==
             0);

  BOOST_TEST(taken(*lifted["guarded_root"].tape, {4, 1}).contains(Op::sqrt));
  BOOST_TEST(!taken(*lifted["guarded_root"].tape, {-4, 1}).contains(Op::sqrt));
  // 1 + 2^-12 is a float, but no binary16.
  BOOST_TEST(run(*lifted["scaled"].tape, {1 + 0x1p-6, 0, 0, 1 - 0x1p-6}, Format::binary16())[0] ==
             1);
}

BOOST_AUTO_TEST_CASE(a_comparison_stays_behind_each_of_its_guards) {
  const source::Lifted both = lift_text("f.c", "#include <math.h>\nfloat f(float x, float y) {\n"
                                               "  if (y > 5 && sqrtf(x) > 1) y = 2;\n"
                                               "  return x > 0 && sqrtf(x) > 1 ? y : 3; }");
  BOOST_TEST(!taken(*both.tape, {-4, 1}).contains(Op::sqrt));
}

BOOST_AUTO_TEST_CASE(simd_gives_its_native_bits, *needs(has_fma())) {
  check_bits(example("simd.c", {"-mavx2", "-mfma"}), 400);
  BOOST_TEST(
      contains(columns_text(lifted["dot"]), "b[b0 b1 b2 b3] -> out[out_0 out_1 out_2 out_3]"));
}

BOOST_AUTO_TEST_CASE(cpp_gives_its_native_bits_and_names) {
  const source::Module module = example("classes.cc");
  check_bits(module, 100);
  BOOST_TEST(columns_text(lifted["geo::Plane::distance"]) ==
             "this_normal[this_normal0 this_normal1] this_offset p[p0 p1] -> out");
  BOOST_TEST(columns_text(lifted["copied"]) == "c_value -> out out_twice");
  BOOST_TEST(columns_text(lifted["squared"]) == "z_re z_im -> out_re out_im");
  BOOST_TEST(place(*lifted["geo::norm(float,float)"].tape, Op::hypot) == "classes.cc:18");
  BOOST_TEST(source::find_function(module, "distance").name == "geo::Plane::distance");
  BOOST_TEST(source::find_function(module, "norm(float, float)").symbol == "_ZN3geo4normEff");
  BOOST_TEST(contains(refusal([&] { source::find_function(module, "norm"); }),
                      "geo::norm(float,float), geo::norm(double)"));
}

BOOST_AUTO_TEST_CASE(eigen_and_glm_give_their_native_bits,
                     *needs(std::filesystem::exists("/usr/include/eigen3") &&
                            std::filesystem::exists("/usr/include/glm"))) {
  for (const std::string target : {"-O2", "-march=native"}) {
    check_bits(example("libraries.cc", {"-I/usr/include/eigen3", target}), 200);
    BOOST_TEST(contains(columns_text(lifted["inverse"]), "m14 m15] -> out[out_0 out_1 "));
    BOOST_TEST(
        contains(columns_text(lifted["to_quaternion"]), "m7 m8] -> out_x out_y out_z out_w"));
    BOOST_TEST(contains(place(*lifted["to_quaternion"].tape, Op::sqrt), "quaternion.inl:"));
  }
}

BOOST_AUTO_TEST_CASE(rust_gives_its_native_bits_and_names, *needs_program("rustc")) {
  check_bits(example("kernels.rs"), 200, {{"a_len", 2}, {"b_len", 2}, {"twice", 1}});
  BOOST_TEST(columns_text(lifted.at("dot")) == "a[a0 a1] b[b0 b1] -> out");
  BOOST_TEST(columns_text(lifted.at("normalise")) == "v[v0 v1 v2] -> out[out_0 out_1 out_2]");
  BOOST_TEST(columns_text(lifted.at("Point::length")) == "self_y self_x -> out");
  BOOST_TEST(columns_text(lifted.at("scale")) == "v[v0 v1] p_y p_x -> out_v[out_v0 out_v1]");
  BOOST_TEST(columns_text(lifted.at("both")) == "w[w0 w1] -> out_0 out_1");
  BOOST_TEST(place(*lifted.at("normalise").tape, Op::sqrt) == "kernels.rs:10");
  BOOST_TEST(run(lifted.at("tables::look_up").signature.termination.value(), {3},
                 Format::binary32())[0] == 0);
}

BOOST_AUTO_TEST_CASE(a_bit_trick_has_columns_but_no_meaning) {
  const source::Module module =
      source::compile_module(source_path("experiments/source/mahony.c"), {});
  const source::Lifted tricky = source::lift(module, source::find_function(module, ""));
  BOOST_TEST(!tricky.tape);
  BOOST_TEST(contains(tricky.no_meaning, "bits of a floating-point number"));
  BOOST_TEST(tricky.no_meaning_place == module.source.string() + ":9");

  std::ostringstream text;
  text << std::ifstream(module.source).rdbuf();
  std::string plain = text.str();
  plain.insert(plain.find("  float h"), "return 1 / sqrtf(x);");
  const std::vector cflags{"-I" + module.source.parent_path().string()};
  check_bits(source::compile_module(write("plain.c", plain), cflags), 1000);
  BOOST_TEST(columns_text(lifted["ahrs_step"]) == columns_text(tricky));
  BOOST_TEST(
      contains(columns_text(tricky), "gyro[gyro0 gyro1 gyro2] acc[acc0 acc1 acc2] dt -> out_s_q["));
  BOOST_TEST(place(*lifted["ahrs_step"].tape, Op::exp) == "plain.c:15");
}

BOOST_AUTO_TEST_CASE(what_has_no_meaning_is_named_with_its_line) {
  for (const auto& [body, cause] : std::map<std::string, std::string>{
           {"printf(\"%f\", x);", "a call of 'printf'"},
           {"float g(float); while (g(x) > 0) x = g(x);", "a call of 'g'"},
           {"static float last; x += last; last = x;", "keeps state"},
           {"extern float gain; x *= gain;", "'gain', which another file defines"},
           {"float unset; x += unset;", "before it is set"},
           {"__asm__(\"nop\");", "inline assembly"},
           {"{ _Pragma(\"clang fp reassociate(on)\") x = x + 1 + x; }", "fast-math"}}) {
    const source::Lifted result =
        lift_text("f.c", "#include <stdio.h>\nfloat f(float x) {\n" + body + "\nreturn x; }");
    BOOST_TEST(!result.tape);
    BOOST_TEST(contains(result.no_meaning, cause));
    BOOST_TEST(contains(result.no_meaning_place, "f.c:3"));
    BOOST_TEST(columns_text(result) == "x -> out");
  }
}

BOOST_AUTO_TEST_CASE(bad_functions_and_limits_are_refused) {
  for (const auto& [body, message] : std::map<std::string, std::string>{
           {"for (int i = 0; i < n; i++) x += 1;", "the whole number 'n' needs one fixed value"},
           {"if (n != 0) x = -x;", "the whole number 'n' needs"},
           {"x += n;", "the whole number 'n' needs"},
           {"float v[2] = {x, x}; int k = 2; x = v[k];", "this reads outside any object"},
           {"for (long i = 0; i >= 0; i++) {}", "the function needs more than 5000000 steps"},
           {"for (int i = 0; i < 1e6; i++) x = x * x * x * x + x;",
            "the function needs more than 250000 floating"},
           {"float v[1 << 24]; v[0] = x;", "bytes in one object"},
           {"x = f(x + 1, n);", "the function needs more than 256 nested calls"}}) {
    const std::string text = refusal([&, own = body] {
      lift_text("f.c", "float f(float x, int n) {\n" + own + "\nreturn x; }");
    });
    BOOST_TEST(contains(text, message));
    BOOST_TEST(contains(text, "f.c:"));
  }
  BOOST_TEST(contains(refusal([&] { lift_text("f.c", "int f(float x) { return x > 0; }"); }),
                      "neither returns a floating-point number nor writes one"));
  BOOST_TEST(contains(refusal([&] {
                        lift_text("f.c", "float f(_Bool b) { return b; }", {{"b", 2}});
                      }),
                      "the type of 'b' cannot hold 2"));
}

BOOST_AUTO_TEST_SUITE_END()
