// Iterated kernels: their runs against independent ones, and every way to ask for one.
#include <fmt/core.h>

#include "subjects/source/fixture.hpp"
#include "ulpgauge/api/gauge.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/map_vector.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

struct Steps : Sources {
  Steps() {
    write("s.fpcore",
          "(FPCore low_pass (y x a) :pre (and (<= -2 y 2) (<= -2 x 2)) (+ y (* a (- x y))))\n"
          "(FPCore henon (x y u) (array (+ (- 1 (* 1.25 (* x x))) y) (+ (* 0.25 x) u)))\n"
          "(FPCore mixed ((! :precision binary32 x) y)\n"
          "  (array (+ (* x 0.7) (sin y)) (! :precision binary32 (- (* y 0.9) x))))\n"
          "(FPCore narrowed ((! :precision binary32 x) y) (array (* x 1.01) (- y x)))\n"
          "(FPCore scaled ((! :precision binary32 x) y) (* x y))\n"
          "(FPCore knife (x n) (array (+ x (if (< n 3) 0 (if (< (* (sqrt x) (sqrt x)) x) 1 2)))\n"
          "  (+ n 1)))\n"
          "(FPCore halving (x) (+ x x (while (> t 1) ((t x (- t 1))) 0)))\n");
    write("log.csv", "time,x,y\n0,1,9\n1,0.5,9\n2,0.25,9\n");
  }

  [[nodiscard]] Kernel iterated(const std::string& name, IterationRequest iteration) const {
    return resolve_kernel("s.fpcore#" + name, {.folder = path(), .iteration = iteration}).kernel;
  }
};

/// Calls the step again and again.
std::vector<Real> repeated(const Iteration& iteration, std::vector<Real> inputs,
                           const Format& format) {
  const std::vector<Format> formats = column_formats(iteration.step.inputs, format);
  std::vector<Real> outputs;
  for (std::uint64_t step = 0; step < iteration.count; ++step) {
    outputs = iteration.step.subject.run(inputs, format);
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      inputs[iteration.feeds[k].value()] = round_to(outputs[k], formats[*iteration.feeds[k]]);
    }
  }
  return outputs;
}

const std::string low_pass = "s.fpcore#low_pass --feed out=y ";
const std::string low_pass_keys = "kernel = 's.fpcore#low_pass'\nfeed.out = 'y'\n";

} // namespace

BOOST_FIXTURE_TEST_SUITE(iterated_kernels, Steps)

BOOST_AUTO_TEST_CASE(a_run_has_the_bits_of_its_steps_in_every_format) {
  const std::vector<Kernel> kernels{
      resolve_kernel("rk4_step", {.iteration = IterationRequest{20}}).kernel,
      iterated("mixed", {200, {{"out", "x,y"}}}), iterated("narrowed", {200, {{"out", "x,y"}}}),
      iterated("henon", {200, {{"out", "x,y"}}})};
  for (const Kernel& kernel : kernels) {
    for (const char* const name : {"binary32", "binary64", "binary16", "binary32-ftz", "mpfr:90"}) {
      BOOST_TEST_INFO_SCOPE(kernel.name << " in " << name);
      const Format format = Format::parse(name);
      std::vector<Real> inputs;
      for (const Format& own : column_formats(kernel.inputs, format)) {
        // The diagonal of rk4_step's inertia is the largest.
        const bool is_moment = kernel.name == "rk4_step" && inputs.size() % 4 == 0;
        inputs.push_back(
            round_to(Real((is_moment ? 1 : 0) + 0.1 / double(inputs.size() + 3)), own));
      }
      const std::vector<Real> outputs = kernel.subject.run(inputs, format);
      BOOST_TEST(outputs[0].is_finite());
      BOOST_TEST((outputs == repeated(*kernel.subject.as_iteration(), inputs, format)));
    }
  }
}

// The first product is subnormal in binary32, and the second is normal in binary64.
BOOST_AUTO_TEST_CASE(a_feed_that_changes_format_flushes) {
  const Kernel kernel = iterated("scaled", {2, {{"out", "x"}}});
  const std::vector<Real> inputs{1.0, 0x1p-130};
  BOOST_TEST(kernel.subject.run(inputs, Format::binary64())[0].to_double() == 0x1p-260);
  BOOST_TEST(kernel.subject.run(inputs, Format::parse("binary64-ftz"))[0].to_double() == 0);
}

BOOST_AUTO_TEST_CASE(the_reference_holds_the_rational_orbit_on_its_measurements) {
  std::string table = "u\n";
  Rational x(1, 8);
  Rational y(-1, 4);
  for (int step = 0; step < 12; ++step) {
    table += fmt::format("{}\n", step / 256.0);
    const Rational next = 1 - Rational(5, 4) * x * x + y;
    y = x / 4 + Rational(step) / 256;
    x = next;
  }
  write("u.csv", table + "the rows past the last step are not read\n");
  const Kernel kernel = iterated("henon", {12, {{"out", "x,y"}}, "u.csv"});
  BOOST_TEST(columns_of(kernel.inputs) == (std::vector<std::string>{"x", "y"}));
  const auto exact = kernel.reference.linked_inputs(std::vector<Real>{0.125, -0.25}, Format());
  for (const auto& [enclosure, truth] : {std::pair(exact.at(0), x), std::pair(exact.at(1), y)}) {
    BOOST_TEST(
        (to_rational(enclosure.lower()) <= truth && truth <= to_rational(enclosure.upper())));
    BOOST_TEST(enclosure.width().to_double() < 0x1p-90);
  }
}

BOOST_AUTO_TEST_CASE(the_iterated_rk4_step_is_propagate) {
  write("t.csv", "i00,i01,i02,i10,i11,i12,i20,i21,i22,qw,qx,qy,qz,wx,wy,wz,tx,ty,tz,dt,steps\n"
                 "1,0,0,0,2,0,0,0,2.5,1,0,0,0,0.3,0.2,0.1,0,0.01,0,0.05,100\n");
  expect("ulpgauge eval propagate t.csv --hex > p.csv", 0);
  expect("ulpgauge eval rk4_step t.csv --hex --iterate 100 > i.csv", 0);
  BOOST_TEST(shell("cut -d, -f22- p.csv").out == shell("cut -d, -f21- i.csv").out);
  expect("ulpgauge check rk4_step p.csv --iterate 100", 0, "held");
  expect("ulpgauge check rk4_step p.csv --iterate 101 --json", 1, "--iterate=101");
}

BOOST_AUTO_TEST_CASE(the_usual_shapes_of_a_function_feed_by_name, *needs_lifter()) {
  write("s.c",
        "typedef struct { double x, v[2]; } State;\n"
        "State returned(State s, double dt) {\n"
        "  return (State){s.x + dt * s.v[0], {s.v[1], s.v[0]}}; }\n"
        "double in_place(State* s, double dt) { *s = returned(*s, dt); return 2 * s->x; }\n"
        "void copied(const State* s, State* next, double dt) { *next = returned(*s, dt); }\n");
  write("t.csv", "s_x,s_v0,s_v1,dt\n0,1,10,0.5\n");
  for (const std::string name : {"returned", "in_place", "copied --feed out_next=s"}) {
    expect("ulpgauge eval s.c#" + name + " t.csv --iterate 3", 0, ",6,10,1");
  }
  expect("ulpgauge eval s.c#returned t.csv --iterate 3 --build 'gcc -O2'", 0, ",6,10,1");
  expect("ulpgauge eval s.c#in_place t.csv --iterate 3", 0, "note: no input is fed by out\n");
  write("dt.csv", "dt\n1\n2\n4\n");
  run("kernel = 's.c#in_place'\niterate = 3\nmeasurements = 'dt.csv'\nsamples = 10\n"
      "inputs = {s_x = [0, 1], s_v = [1, 2]}\n[[claim]]\nulps = 4\n",
      0);
}

BOOST_AUTO_TEST_CASE(a_step_that_keeps_a_state_of_its_own_is_refused, *needs_lifter()) {
  write("s.cpp", "#include <cmath>\n"
                 "float plain(float y) { return y + 1; }\n"
                 "float counted(float y) { static float n; return y + ++n; }\n"
                 "float first(float y) { static const float start = y; return y + start; }\n"
                 "float doubled(float y) { static float k = plain(0); return y + (k *= 2); }\n"
                 "float owned(float y) { static float* sum = new float(); return *sum += y; }\n"
                 "float* total = new float();\n"
                 "float pointed(float y) { return *total += y; }\n"
                 "float root(float y) { static float k = std::sqrt(plain(3)); return y * k; }\n"
                 "float constant(float y) { return y > 2 ? root(root(y)) : root(y); }\n");
  write("t.csv", "y\n1\n");
  const std::string run = " t.csv --iterate 3 --feed out=y";
  for (const std::string name : {"counted", "first", "doubled", "owned", "pointed"}) {
    expect("ulpgauge eval s.cpp#" + name + run + " --meaning s.cpp#plain", 2,
           "cannot be iterated, because it uses the variable");
  }
  expect("ulpgauge eval s.cpp#first t.csv", 2, "keeps state from one call to the next");
  expect("ulpgauge eval s.cpp#constant" + run, 0, "1,16\n");
}

BOOST_AUTO_TEST_CASE(bad_requests_are_refused_with_their_cause) {
  write("part.csv", "tx,ty\n0,0\n");
  for (const auto& [arguments, message] : Fields{
           {"s.fpcore#low_pass --iterate 5", "as in --feed out=y"},
           {"s.fpcore#henon --iterate 5", "as in --feed out=x,y"},
           {"force_at_site --iterate 5", "no output of 'force_at_site' feeds an input"},
           {"propagate --iterate 5", "a whole run already"},
           {low_pass, "--feed: this needs --iterate"},
           {low_pass + "--iterate 0", "--iterate: a run has from 1 to 100000000 steps"},
           {low_pass + "--iterate 100000001", "from 1 to"},
           {low_pass + "--iterate 5 --feed out=x", "'out' already feeds"},
           {"s.fpcore#henon --iterate 5 --feed out=x,x", "'x' is already fed"},
           {"s.fpcore#henon --iterate 5 --feed out=x", "'out' has 2, and 'x' has 1"},
           {"s.fpcore#henon --iterate 5 --feed out_0=z", "unknown input 'z'"},
           {low_pass + "--iterate 4 --measurements log.csv",
            "4 steps takes a row, but the table has only 3"},
           {low_pass + "--iterate 1 --measurements part.csv", "none of the kernel's columns: x a"},
           {low_pass + "--iterate 1 --measurements log.csv --measurement-columns x=z",
            "with --measurement-columns"},
           {"rk4_step --iterate 1 --measurements part.csv", "'tx', but not 'tz'"}}) {
    expect("ulpgauge list " + arguments, 2, message);
  }
  for (const auto& [keys, message] :
       Fields{{"", "e.toml:2: 'feed' is for an iteration"},
              {"iterate = 0\n", "e.toml:3: a run has from 1"},
              {"iterate = 2\nmeasurements = 'log.csv'\ninputs.x = 1\n",
               "e.toml:5: 'x' comes from the measurements"}}) {
    write("e.toml", low_pass_keys + keys + "[[claim]]\n");
    expect("ulpgauge run e.toml", 2, message);
  }
}

BOOST_AUTO_TEST_CASE(results_and_resumed_runs_notice_other_measurements) {
  write("t.csv", "y,a\n0,0.5\n");
  expect("ulpgauge eval " + low_pass + "t.csv --iterate 3 --measurements log.csv", 0,
         "0,0.5,0.375");
  expect("ulpgauge eval " + low_pass +
             "t.csv --iterate 3 --measurements log.csv --measurement-columns x=time",
         0, "0,0.5,1.25");
  const std::string experiment = low_pass_keys + "iterate = 3\nmeasurements = 'log.csv'\n"
                                                 "samples = 50\ninputs.a = [0, 1]\n[[claim]]\n";
  const Results before = run(experiment, 0);
  expect(before.claims.at(0).worst.value().replay, 0, "measured");
  write("log.csv", "x\n1\n0.5\n0.3\n");
  expect("ulpgauge run out/e.json --out again", 2, "'log.csv' is missing, or has changed");
  expect("ulpgauge run e.toml --out out --resume", 0);
  BOOST_TEST(
      (read_results(*this, "out/e.json").experiment.input_files != before.experiment.input_files));
}

BOOST_AUTO_TEST_CASE(a_study_varies_the_steps_and_a_fault_acts_in_each) {
  const std::string experiment = low_pass_keys +
                                 "samples = 4\ninputs = {y = 1, x = 1, a = 0}\n"
                                 "fault = {kind = 'offset', size = 0.25}\n"
                                 "vary.iterate = {from = 1, to = 30, points = 3, log = true}\n"
                                 "[[claim]]\nunit = 'volts'\n";
  const auto errors = map_vector(run(experiment, 0).claims,
                                 [](const ClaimResult& claim) { return claim.worst->error.lo; });
  BOOST_TEST(errors == (std::vector{0.25, 1.25, 7.5}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(every_verb_says_at_which_step_a_run_is_lost) {
  const std::string knife = "s.fpcore#knife --feed out=x,n --iterate 9 ";
  write("t.csv", "x,n\n2,0\n");
  expect("ulpgauge eval " + knife + "t.csv --enclose", 3, "t.csv:2: unresolved: at step 4,");
  expect("ulpgauge check " + knife + "t.csv --own", 3, "row 1 is lost: at step 4,");
  expect("ulpgauge drift " + knife + "--at x=2,n=0", 3, "the curve ends: at step 4,");
  run("kernel = 's.fpcore#knife'\niterate = 9\nfeed.out = ['x', 'n']\ninputs = {x = 2, n = 0}\n"
      "[[claim]]\nulps = 4\n",
      3, "from x=0x1p+1,n=0x0p+0: at step 4,");
}

BOOST_AUTO_TEST_CASE(a_loop_inside_the_step_must_end_at_every_step) {
  write("t.csv", "x\n1\n");
  const std::string halving = "s.fpcore#halving --feed out=x t.csv --iterate ";
  expect("ulpgauge eval " + halving + "4 --enclose", 0, "1,16,0x1p+4,0x1p+4");
  expect("ulpgauge eval " + halving + "40", 3, "a loop inside the step passes its limit");
  expect("ulpgauge check " + halving + "40 --own", 3, "a loop inside the step passes its limit");
}

BOOST_AUTO_TEST_CASE(the_library_iterates_templates_and_functions) {
  const auto step = [](auto in) { return in[0] + in[1]; };
  const std::vector<Input> inputs{{"t"}, {"dt"}};
  const std::string experiment =
      "format = 'binary32'\ninputs = {t = 0, dt = 0.1}\n[[claim]]\nunit = 's'\n";
  float time = 0;
  for (int k = 0; k < 1000; ++k) {
    time += 0.1F;
  }
  const double error = std::abs(time - 1000 * double{0.1F});

  const Subject traced = Subject::from_template("clock", inputs, step);
  const Subject compiled = Subject::from_function<float>(
      "clock", inputs, [](const float* in, float* out) { *out = in[0] + in[1]; }, step);
  for (const auto& done :
       {traced.iterated(1000, {{"out", "t"}}).run(experiment),
        compiled.with_outputs({{"t"}}).iterated(1000).run(experiment),
        traced.with_outputs({{"t"}}).run("iterate = 1000\n" + experiment),
        traced.iterated(5, {{"out", "t"}}).run("iterate = 1000\n" + experiment)}) {
    BOOST_TEST(done.claims.at(0).worst_ulps == error);
  }
  BOOST_TEST(contains(refusal([&] { return traced.iterated(5); }), "clock: no output"));
}

BOOST_AUTO_TEST_SUITE_END()
