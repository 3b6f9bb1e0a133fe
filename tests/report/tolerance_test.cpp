#include "ulpgauge/report/tolerance.hpp"

#include <sstream>

#include <fmt/core.h>

#include "support/example_results.hpp"
#include "support/harness.hpp"
#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(pasted_tolerances)

namespace {

ClaimResult claim_on(const std::string& kernel, const std::string& base) {
  ClaimResult claim = example_claim();
  claim.kernel = kernel;
  claim.base = base;
  return claim;
}

/// Of both signs, and in no pattern that would make a matrix symmetric or singular.
double value_of(std::size_t column) {
  return (static_cast<double>((column * column * 37 + 11) % 101) - 50.5) / 16;
}

/// The engine's eps * base for each output. The outputs continue the inputs' values.
std::vector<double> units_of(const Kernel& kernel, const std::string& base) {
  const PrecisionScope precision(128);
  const Criterion criterion = compile_criterion(kernel, {.base = base});
  std::vector<Real> rounded;
  std::vector<Interval> exact;
  const std::size_t inputs = columns_of(kernel.inputs).size();
  for (std::size_t k = 0; k < inputs + criterion.terms.size(); ++k) {
    rounded.emplace_back(value_of(k));
    if (k >= inputs) {
      exact.emplace_back(rounded.back());
    }
  }
  IntervalMachine machine(criterion.tape, Format::binary64());
  machine.load(rounded);
  machine.enclose(exact);
  std::vector<double> units;
  const std::vector<Interval> outputs = machine.outputs();
  for (const Interval& unit : std::span(outputs).last(criterion.terms.size())) {
    units.push_back(unit.midpoint().to_double());
  }
  return units;
}

std::string declaration(std::string name, Shape shape, std::size_t first) {
  name = name.starts_with("out") ? "exact" + name.substr(3) : name;
  std::string code = shape.size() == 1 ? "double " + name + " = "
                                       : fmt::format("Eigen::Matrix<double, {1}, {2}> {0}; {0} << ",
                                                     name, shape.rows, shape.columns);
  for (std::size_t k = 0; k < shape.size(); ++k) {
    code += fmt::format("{}{}", value_of(first + k), k + 1 < shape.size() ? ", " : ";\n");
  }
  return code;
}

/// What a user's test has before the snippet.
std::string declarations(const Kernel& kernel) {
  std::string code;
  if (kernel.outputs.size() == 1 && kernel.outputs[0].name != "out") {
    code += declaration("out", kernel.outputs[0].shape, columns_of(kernel.inputs).size());
  }
  std::size_t column = 0;
  for (const auto* groups : {&kernel.inputs, &kernel.outputs}) {
    for (const Group& group : *groups) {
      code += declaration(group.name, group.shape, column);
      for (const std::string& name : group.columns) {
        code += name == group.name ? "" : declaration(name, {}, column);
        ++column;
      }
    }
  }
  return code;
}

std::vector<ClaimResult> claims_to_paste() {
  std::vector<ClaimResult> claims{
      claim_on("mat4_product", "product_operand + tiny"),
      claim_on("mat4_column", "column_operand / (2 * 3) - (1 - 0x1p3) + norm(a[1, 1:3])"),
      claim_on("inertia_solve", "2 + sin(bx) * cos(by) + abs(atan2(bx, bz))"),
      claim_on("inertia_solve", "sqrt(sum(abs(i[0] - b))) + max(bx, i[2, 0], b[1])^2 - min(-b)")};
  for (const char* const name :
       {"inertia_solve", "euler_equation", "rk4_step", "force_at_site", "mat4_product", "mat4_link",
        "quat_angle", "quat_exp", "quat_between", "quat_slerp"}) {
    claims.push_back(claim_on(name, find_kernel(name).default_base));
  }
  return claims;
}

std::string text_for(const ClaimResult& claim) {
  return tolerance_text(advise(claim), kernel_named(all_kernels(), claim.kernel));
}

} // namespace

BOOST_AUTO_TEST_CASE(the_cpp_compiles_and_gives_what_the_engine_does,
                     *needs_program("pkg-config")) {
  std::string program = R"cpp(#include <cstdio>
    #include <Eigen/Dense>
    void show(double x, int count) { while (count-- > 0) std::printf("%.17g ", x / 0x1p-52); }
    template <int R, int C> void show(const Eigen::Matrix<double, R, C>& m, int) {
      for (int k = 0; k < R * C; ++k) show(m(k / C, k % C), 1);
    }
    int main() {)cpp";
  std::vector<double> expected;
  for (const ClaimResult& claim : claims_to_paste()) {
    const Kernel& kernel = find_kernel(claim.kernel);
    const std::vector<double> units = units_of(kernel, claim.base);
    expected.insert(expected.end(), units.begin(), units.end());
    program += fmt::format("{{\n{}{}\nshow(tolerance, {});\n}}\n", declarations(kernel),
                           tolerance_for(claim, &kernel)->snippets.at(0).code, units.size());
  }
  const Scratch scratch;
  scratch.write("pasted.cpp", program + "}\n");
  const Finished run =
      scratch.shell("c++ -std=c++17 $(pkg-config --cflags eigen3) pasted.cpp && ./a.out");
  BOOST_REQUIRE_MESSAGE(run.code == 0, run.err);
  std::istringstream printed(run.out);
  for (const double unit : expected) {
    double tolerance = 0;
    printed >> tolerance;
    BOOST_TEST(tolerance == 12 * unit / 0x1p-52, boost::test_tools::tolerance(1e-12));
  }
}

BOOST_AUTO_TEST_CASE(every_default_base_but_a_loops_is_translated) {
  for (const Kernel& kernel : all_kernels()) {
    const std::string text = text_for(claim_on(kernel.name, kernel.default_base));
    BOOST_TEST((!kernel.is_on_tapes() || !contains(text, "; base = ")), text);
  }
  const std::string text = text_for(claim_on("mat4_product", "abs(a) * abs(b) + tiny"));
  BOOST_TEST(contains(text, "base = abs(a) @ abs(b) + tiny\n"));
  BOOST_TEST(contains(text, "use std::array::from_fn;\n"));
}

BOOST_AUTO_TEST_CASE(any_other_base_is_left_to_the_reader) {
  std::string doubling = "i";
  for (int k = 0; k < 30; ++k) {
    doubling.insert(0, "i * cond(").append(")");
  }
  for (const ClaimResult& claim :
       {claim_on("own", "norm(x)"), claim_on("inertia_solve", "sin(b)"),
        claim_on("inertia_solve", "base"), claim_on("inertia_solve", "b * b"),
        claim_on("inertia_solve", "norm("), claim_on("inertia_solve", doubling)}) {
    BOOST_TEST(contains(text_for(claim), "; base = " + claim.base + "."));
    BOOST_TEST(contains(text_for(claim), "const double tolerance = 12.0 * eps * base;"));
  }
}

BOOST_AUTO_TEST_CASE(only_a_proof_is_called_proved) {
  ClaimResult claim = example_claim();
  BOOST_TEST(contains(text_for(claim), "Tolerance: 12 ulps"));
  BOOST_TEST(contains(text_for(claim), "is not proved. The worst seen is 4.07."));
  claim.ulps.reset();
  claim.verdict = Verdict::measured;
  BOOST_TEST(contains(text_for(claim), "Only the worst seen in 1,000 samples, not proved"));
  BOOST_TEST(contains(text_for(claim), "const double tolerance = 4.07 * eps * base;"));
  claim.proved_ulps = 9;
  claim.proved_by = "coq";
  claim.format = "binary32";
  claim.abs = 1e-6;
  BOOST_TEST(contains(text_for(claim), "Proved by Coq"));
  BOOST_TEST(contains(text_for(claim), "let eps: f64 = 2f64.powi(-23);"));
  BOOST_TEST(contains(text_for(claim), "let tiny: f64 = 2f64.powi(-126);"));
  BOOST_TEST(contains(text_for(claim), "f64 = 9.0 * eps * base + 1e-06;"));
  claim.proved_ulps.reset();
  claim.worst->error = {HUGE_VAL, HUGE_VAL};
  BOOST_TEST(!tolerance_for(claim, nullptr));
}

BOOST_AUTO_TEST_SUITE_END()
