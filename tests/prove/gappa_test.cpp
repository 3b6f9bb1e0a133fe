#include <sstream>

#include "support/harness.hpp"
#include "ulpgauge/prove/gappa.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

std::string script_for(const Kernel& kernel, DoubleInterval range,
                       const Format& format = Format::binary32()) {
  return gappa_script(kernel, format, std::vector(kernel.subject.tape().input_count, range));
}

/// The upper end of each line "NAME in [LO {about}, HI {about}]" that Gappa prints.
std::vector<double> bounds_from_gappa(const std::string& script) {
  const Scratch scratch;
  scratch.write("kernel.g", script);
  const Finished gappa = scratch.shell("gappa kernel.g 2>&1");
  BOOST_TEST(gappa.code == 0, gappa.out);
  BOOST_TEST(!contains(gappa.out, "Warning"), gappa.out);
  std::vector<double> bounds;
  std::istringstream lines(gappa.out);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t last = line.rfind('{'); last != std::string::npos) {
      bounds.push_back(std::stod(line.substr(last + 1)));
    }
  }
  return bounds;
}

template <class Body> Kernel kernel_of(Body body) {
  Kernel kernel{{.name = "line\nbreak",
                 .inputs = {scalar_group("in"), scalar_group("a-b;")},
                 .outputs = {scalar_group("out")}}};
  kernel.define(
      trace(2, [&](const std::vector<Traced>& x) { return std::array{body(x[0], x[1])}; }));
  return kernel;
}

} // namespace

BOOST_AUTO_TEST_SUITE(gappa_export)

BOOST_AUTO_TEST_CASE(gappa_finds_the_bounds_worked_out_by_hand, *needs_program("gappa")) {
  const auto close = boost::test_tools::tolerance(1e-5);
  // Four products below 1, and sums below 2, 4 and 4, lose half an ulp each.
  const auto column = bounds_from_gappa(script_for(find_kernel("mat4_column"), {-1, 1}));
  BOOST_TEST_REQUIRE(column.size() == 4U);
  BOOST_TEST(column[3] == (4 * 0.5 + 1 + 2 + 2) * 0x1p-24, close);

  const Kernel fused =
      kernel_of([](Traced x, Traced y) { return fma(abs(-x), max(x, 3), min(y, 9)); });
  BOOST_TEST(bounds_from_gappa(script_for(fused, {1, 2})).at(0) == 0x1p-22, close);
  BOOST_TEST(bounds_from_gappa(script_for(fused, {1, 2}, Format::mpfr(100))).at(0) == 0x1p-98,
             close);

  // In the subnormal range the error is half a step, whatever the size of the result.
  const Kernel product = kernel_of([](Traced x, Traced y) { return x * y; });
  BOOST_TEST(bounds_from_gappa(script_for(product, {0, 0x1p-70})).at(0) * 0x1p150 == 1.0, close);
}

BOOST_AUTO_TEST_CASE(gappa_bounds_the_kernels_of_the_three_systems, *needs_program("gappa")) {
  for (const char* name :
       {"force_at_site", "mrp_to_dcm", "quat_rotate", "mat4_link", "quat_normalise"}) {
    const Kernel& kernel = find_kernel(name);
    const auto bounds = bounds_from_gappa(script_for(kernel, {0.5, 1}, Format::binary64()));
    BOOST_TEST(bounds.size() == kernel.subject.tape().outputs.size(), name);
    for (const double bound : bounds) {
      BOOST_TEST((bound > 0x1p-54 && bound < 1e-13), name << ": " << bound);
    }
  }
}

BOOST_AUTO_TEST_CASE(what_gappa_cannot_take_is_refused) {
  const Kernel& normalise = find_kernel("quat_normalise");
  BOOST_TEST(contains(refusal([&] { script_for(normalise, {-1, 1}); }), "do not decide a branch"));
  BOOST_TEST(contains(refusal([&] { script_for(normalise, DoubleInterval::whole()); }),
                      "finite range for the input 'qw'"));
  BOOST_TEST(contains(refusal([&] { gappa_script(normalise, Format(), {}); }), "has 4 inputs"));
  const Kernel angle = kernel_of([](Traced x, Traced y) { return atan2(x, y); });
  BOOST_TEST(contains(refusal([&] { script_for(angle, {1, 2}); }), "Gappa has no 'atan2'"));
}

BOOST_AUTO_TEST_CASE(what_gappa_lacks_is_named) {
  const Kernel growth = kernel_of([](Traced x, Traced y) { return exp(x) * y; });
  BOOST_TEST(contains(refusal([&] { script_for(growth, {1, 2}); }), "Gappa has no 'exp'"));
  Kernel sum = kernel_of([](Traced x, Traced y) { return x + y; });
  BOOST_TEST(contains(refusal([&] {
                        script_for(sum, {1, 2}, Format::binary32().flushing());
                      }),
                      "flushes"));
  sum.termination = kernel_of([](Traced x, Traced /*y*/) {
                      return select(x < 3, Traced(1), Traced(0));
                    }).subject.tape();
  BOOST_TEST(contains(script_for(sum, {1, 2}), "error0_out"));
  BOOST_TEST(contains(refusal([&] { script_for(sum, {1, 4}); }), "loops"));
}

BOOST_AUTO_TEST_CASE(an_input_keeps_a_format_of_its_own, *needs_program("gappa")) {
  Kernel kernel{{.name = "k", .inputs = {scalar_group("x")}, .outputs = {scalar_group("out")}}};
  kernel.inputs[0].format = Format::binary64();
  TapeBuilder builder;
  const Node x = builder.input(fixed_rounding(Format::binary64()));
  kernel.define(builder.finish(std::array{builder.apply(Op::convert, Rounding::subject, x)}));
  BOOST_TEST(bounds_from_gappa(script_for(kernel, {1, 2})).at(0) == 0x1p-24,
             boost::test_tools::tolerance(1e-5));
}

BOOST_AUTO_TEST_SUITE_END()
