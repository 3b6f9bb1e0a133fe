#include <cmath>
#include <numeric>
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/prove/coq/manifest.hpp"
#include "ulpgauge/prove/goal.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/study/proofs.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;

namespace {

constexpr double no_proof = std::numeric_limits<double>::infinity();
constexpr Format binary32 = Format::binary32();

Goal goal_for(const Kernel& kernel, const std::string& base, DoubleInterval range,
              const Format& format = binary32) {
  const coq::Instance instance = coq::instantiate({.base = base}, kernel);
  return {&kernel,       format, instance.outputs,
          instance.base, base,   std::vector(kernel.subject.tape().input_count, range)};
}

double proved(const Goal& goal) { return prove_by_theorem(goal).value_or(Proof{no_proof}).ulps; }

double proved(const std::string& kernel, const std::string& base, DoubleInterval range = {-2, 2},
              const Format& format = binary32) {
  return proved(goal_for(find_kernel(kernel), base, range, format));
}

/// The largest error of an output at these inputs, in ulps of the goal's base.
Interval error_at(const Goal& goal, const std::vector<Real>& inputs) {
  const auto values = [&](const Tape& tape) {
    IntervalMachine machine(tape, goal.format);
    machine.load(inputs);
    machine.enclose();
    return machine.outputs();
  };
  const PrecisionScope precision(700);
  const auto computed = values(goal.kernel->subject.tape());
  const auto exact = values(goal.kernel->reference.tape());
  const auto base = values(goal.base);
  const Interval eps(Real::power_of_two(1 - goal.format.precision));
  Interval worst;
  for (std::size_t k = 0; k < base.size(); ++k) {
    const Interval error = abs(computed[k] - exact[k]);
    worst = error.upper().is_zero() ? worst : max(worst, error / (eps * base[k]));
  }
  return worst;
}

void check_bracket(const Goal& goal, const std::vector<Real>& witness, double ratio) {
  const Interval error = error_at(goal, witness);
  BOOST_TEST_MESSAGE(goal.kernel->name << ": witness " << static_cast<double>(error));
  BOOST_TEST(error.upper().to_double(MPFR_RNDU) <= proved(goal));
  BOOST_TEST(proved(goal) <= ratio * error.lower().to_double(MPFR_RNDD));
}

} // namespace

BOOST_AUTO_TEST_SUITE(coq_prover)

BOOST_AUTO_TEST_CASE(the_manifest_holds_exactly_the_generated_statements) {
  std::string lines;
  for (const coq::Statement& statement : coq::all_statements(all_kernels())) {
    lines += coq::manifest_line(statement);
  }
  BOOST_TEST(lines == coq::manifest().substr(0, coq::manifest().find("certificates assume")));
  BOOST_TEST(coq::manifest_line({"n", "abc"}) ==
             "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  n\n");
}

BOOST_AUTO_TEST_CASE(the_published_constants_are_proved) {
  BOOST_TEST(proved("mat4_product", "abs(a) * abs(b) + tiny") <= 2.0000002);
  BOOST_TEST(proved("mat4_column", "abs(a) * abs(v) + tiny") <= 2.0000002);
  BOOST_TEST(proved("mat4_product", "product_operand + tiny") <= 2.0000008);
  BOOST_TEST(proved("mat4_column", "column_operand + tiny") <= 2.0000008);
  BOOST_TEST(proved("mat4_link", "translation_composition") <= 3.0000002);
  BOOST_TEST(proved("quat_product", "norm(a) * norm(b) + tiny") <= 2.0000002);
  BOOST_TEST(proved("quat_normalise", "1", {0.25, 2}) <= 1.7500004);

  Goal bases = goal_for(find_kernel("mat4_bases"), "abs(out) + tiny", {-2, 2});
  BOOST_TEST(proved(bases) == no_proof);
  bases.outputs = {0};
  bases.base.outputs.resize(1);
  BOOST_TEST(proved(bases) <= 2.0000002);

  const auto proof =
      prove_by_theorem(goal_for(find_kernel("mat4_link"), "translation_composition", {0, 1}));
  BOOST_TEST(proof.value_or(Proof()).by == "coq");
  BOOST_TEST(proof.value_or(Proof()).detail == "mat4_link_error");
}

BOOST_AUTO_TEST_CASE(fused_and_reordered_sums_are_proved_too) {
  for (const std::string build : {"_fma", "_pairwise", "_reversed"}) {
    BOOST_TEST(proved("mat4_product" + build, "abs(a) * abs(b) + tiny") <= 2.0000002);
    BOOST_TEST(proved("mat4_column" + build, "abs(a) * abs(v) + tiny") <= 2.0000002);
    BOOST_TEST(proved("quat_product" + build, "norm(a) * norm(b) + tiny") <= 2.0000002);
  }
  BOOST_TEST(proved("mat4_column_pairwise", "abs(a) * abs(v) + tiny") == 2);
  BOOST_TEST(proved("mat4_column_pairwise", "abs(a) * abs(v)", {1, 2}) <= 1.5000002);
}

BOOST_AUTO_TEST_CASE(one_theorem_serves_every_admissible_format) {
  const auto in = [](const Format& format) {
    return proved("mat4_column", "abs(a) * abs(v) + tiny", {-2, 2}, format);
  };
  BOOST_TEST(in(Format::binary64()) == std::nextafter(2.0, 3.0));
  BOOST_TEST(in(Format::mpfr(113)) == std::nextafter(2.0, 3.0));
  BOOST_TEST(in(Format::mpfr(3000)) == std::nextafter(2.0, 3.0));
  BOOST_TEST(in(Format::mpfr(8)) == 2 + 5.0 / 384, boost::test_tools::tolerance(1e-15));
  BOOST_TEST(in(Format::mpfr(7)) == no_proof);
  BOOST_TEST(in(Format::mpfr(4096)) == no_proof);
}

BOOST_AUTO_TEST_CASE(a_base_matches_however_it_is_spelled) {
  const double plain = proved("mat4_column", "abs(a) * abs(v) + tiny");
  for (const char* base :
       {"tiny + abs(a) * abs(v)", "abs(-a) * abs(v) + 3 * tiny", "(abs(2 * a) * abs(v)) / 2 + 1",
        "max(abs(a) * abs(v)) + tiny", "abs(a) * abs(v) + abs(out) + tiny",
        "max(abs(a) * abs(v) + tiny, norm(v))"}) {
    BOOST_TEST(proved("mat4_column", base) == plain, base);
  }
  BOOST_TEST(proved("mat4_column", "4 * (abs(a) * abs(v) + tiny)") == plain / 4);
  BOOST_TEST(proved("mat4_column", "abs(a) * abs(v) + tiny / 8") == 16);
  BOOST_TEST(proved("quat_product", "norm(out) + tiny") == plain);
}

BOOST_AUTO_TEST_CASE(a_base_that_is_too_small_is_not_proved) {
  for (const char* base :
       {"abs(out) + tiny", "a * v + 100", "abs(a) * abs(v) - tiny", "abs(v) + tiny", "0",
        "abs(a) * abs(v) + tiny - abs(v[0])", "min(abs(a) * abs(v)) + tiny",
        "abs(transpose(a)) * abs(v) + tiny", "2 * tiny - max(-abs(a) * abs(v))"}) {
    BOOST_TEST(proved("mat4_column", base) == no_proof, base);
  }
  BOOST_TEST(proved("mat4_product", "abs(b) * abs(a) + tiny") == no_proof);
  BOOST_TEST(proved("mat4_product", "translation_composition") == no_proof);
}

BOOST_AUTO_TEST_CASE(underflow_needs_a_term_or_a_domain_without_it) {
  for (const char* base : {"abs(a) * abs(v)", "column_operand"}) {
    BOOST_TEST(proved("mat4_column", base, {0, 2}) == no_proof);
    BOOST_TEST(proved("mat4_column", base, {1e-30, 2}) > 1e20);
    BOOST_TEST(proved("mat4_column", base, {1e-9, 2}) <= 2.0000008);
  }
  BOOST_TEST(proved("quat_normalise", "1", {-1, 1}) == no_proof);
  BOOST_TEST(proved("quat_normalise", "1", {1e-18, 1}) == no_proof);
  Goal one_part_is_large = goal_for(find_kernel("quat_normalise"), "1", {-1, 1});
  one_part_is_large.box[2] = {-1, -1e-15};
  BOOST_TEST(proved(one_part_is_large) <= 1.7500004);
}

BOOST_AUTO_TEST_CASE(a_box_that_can_overflow_is_not_proved) {
  const std::string base = "abs(a) * abs(v) + tiny";
  BOOST_TEST(proved("mat4_column", base, {-0x1.fffffep62, 0x1.fffffep62}) <= 2.0000002);
  BOOST_TEST(proved("mat4_column", base, {-0x1p63, 0x1p63}) == no_proof);
  BOOST_TEST(proved("mat4_column", base, {-0x1p63, 0x1p63}, Format::binary64()) <= 2.0000002);
  BOOST_TEST(proved("mat4_column", base, DoubleInterval::whole()) == no_proof);
  BOOST_TEST(proved("quat_normalise", "1", {1, 1e20}) == no_proof);
}

BOOST_AUTO_TEST_CASE(a_changed_operation_or_a_lowered_constant_loses_the_proof) {
  for (coq::Theorem theorem : coq::theorems()) {
    const coq::Instance instance = coq::instantiate(theorem, find_kernel(theorem.kernel));
    const auto is_checked = [&](const coq::Instance& variant) {
      const auto statement = coq::error_statement(theorem, variant);
      return statement && coq::is_checked(*statement);
    };
    BOOST_TEST(is_checked(instance), theorem.name);
    coq::Instance changed = instance;
    changed.computed.code.back().op = Op::sub;
    changed.computed.code.back().operands[1] = 0;
    BOOST_TEST(!is_checked(changed), theorem.name);
    theorem.ulps.second = "0";
    BOOST_TEST(!is_checked(instance), theorem.name);
  }

  const Kernel& original = find_kernel("mat4_column");
  for (std::size_t n = 0; n < original.subject.tape().code.size(); ++n) {
    Kernel kernel = original;
    Tape tape = original.subject.tape();
    Op& op = tape.code[n].op;
    if (op != Op::input) {
      op = op == Op::add ? Op::sub : Op::add;
      kernel.subject = tape;
      BOOST_TEST(proved(goal_for(kernel, "abs(a) * abs(v) + tiny", {-2, 2})) == no_proof);
    }
  }
}

BOOST_AUTO_TEST_CASE(another_kernel_under_a_known_name_is_not_proved) {
  Kernel impostor = find_kernel("quat_rotate");
  impostor.name = "mat4_column";
  BOOST_TEST(proved(goal_for(impostor, "1", {1, 2})) == no_proof);

  Kernel compiled = find_kernel("mat4_column");
  const Goal goal = goal_for(compiled, "abs(a) * abs(v) + tiny", {1, 2});
  BOOST_TEST(proved(goal) != no_proof);
  compiled.subject = KernelSubject::compiled([](std::span<const double>, std::span<double>) {}, 4,
                                             Format::binary32());
  BOOST_TEST(proved(goal) == no_proof);
}

BOOST_AUTO_TEST_CASE(no_theorem_covers_fusing_or_flushing) {
  Goal goal = goal_for(find_kernel("mat4_column"), "abs(a) * abs(v) + tiny", {-2, 2});
  goal.options.libm_ulps = 4;
  BOOST_TEST(proved(goal) < 3);
  goal.options.may_fuse = true;
  BOOST_TEST(proved(goal) == no_proof);
  goal.options = {};
  goal.format = binary32.flushing();
  BOOST_TEST(proved(goal) == no_proof);
}

BOOST_AUTO_TEST_CASE(a_chain_is_proved_only_on_its_own_base_and_without_overflow) {
  const auto chain = [](const std::string& kernel, const std::string& claim,
                        const std::string& rest = "") {
    const std::string text =
        "kernel = '" + kernel + "'\nclaim = [{name = 'c', " + claim + "}]\n" + rest;
    const auto experiment = read_experiment({"t.toml", text}, "t.toml", ".", read_named_problem);
    return best_proof(experiment.trials.at(0).problem, 0).value_or(Proof{no_proof}).ulps;
  };
  const std::string translation = "base = 'corrected_chain_base'";
  const std::string linear = "base = 'corrected_linear_base'";
  BOOST_TEST(chain("chain", translation, "inputs.depth = 4096") == 3 + 0x1p-22);
  BOOST_TEST(chain("chain_linear", linear, "inputs.population = 'free'") == 3 + 0x1p-22);
  BOOST_TEST(chain("chain", translation, "format = 'mpfr:113'") == std::nextafter(3.0, 4.0));

  BOOST_TEST(chain("chain", linear) == no_proof);
  BOOST_TEST(chain("chain_linear", translation) == no_proof);
  BOOST_TEST(chain("skin_slot", translation) == no_proof);
  BOOST_TEST(chain("chain", "base = 'chain_base'") == no_proof);
  BOOST_TEST(chain("chain", translation + ", error = 'computed'") == no_proof);
  for (const char* rest :
       {"format = 'mpfr:7'", "fused = 'any'", "inputs = {depth = 200, scale = 2}",
        "inputs = {rescale = 'document', factor = 3}"}) {
    BOOST_TEST(chain("chain", translation, rest) == no_proof, rest);
  }
}

BOOST_AUTO_TEST_CASE(a_missing_proof_comes_with_its_own_obstacle) {
  const std::string site = "kernel = 'force_at_site'\ninputs = { s = [-1, 1], f = [-1, 1] }";
  const std::string corrected = "base = 'corrected_chain_base'";
  for (const auto& [setup, claim, obstacle] : std::vector<std::array<std::string, 3>>{
           {site, "base = 'abs(out)'", "the base can vanish"},
           {site, "base = 'norm(computed)'", "depends on the computed result"},
           {site, "error = 'norm(computed)'", "no other error expression"},
           {site, "base = '1', unit = 'N'", "only claims in ulps"},
           {"kernel = 'quat_exp'\ninputs.r = [-1, 1]", "base = '1'", "equal to its meaning"},
           {"kernel = 'quat_product'\ninputs = { a = 1e300, b = 1e300 }", "base = '1'", "overflow"},
           {"kernel = 'inertia_solve'\ninputs = { i = [-1, 1], b = 1 }", "base = '1'", "division"},
           {"kernel = 'skin_slot'", "base = '1'", "has no tape"},
           {"kernel = 'chain'", "base = 'chain_base'", "only the base corrected_chain_base"},
           {"kernel = 'chain'\nformat = 'mpfr:7'", corrected, "the format mpfr:7"},
           {"kernel = 'chain'\ninputs = { depth = 200, scale = 2 }", corrected, "overflow"}}) {
    const std::string text = setup + "\nclaim = [{ " + claim + " }]";
    const auto experiment = read_experiment({"t.toml", text}, "t.toml", ".", read_named_problem);
    const Problem& problem = experiment.trials.at(0).problem;
    BOOST_TEST(!best_proof(problem, 0), text);
    BOOST_TEST(testing::contains(proof_obstacle(problem, 0), obstacle));
  }
}

BOOST_AUTO_TEST_CASE(known_witnesses_come_close_to_the_bounds) {
  const auto bracket = [](const char* kernel, const char* base, double ratio,
                          const std::map<std::size_t, double>& nonzero) {
    Goal goal = goal_for(find_kernel(kernel), base, DoubleInterval::whole());
    std::vector<Real> witness(goal.box.size());
    for (const auto& [input, value] : nonzero) {
      witness[input] = value;
    }
    for (std::size_t k = 0; k < witness.size(); ++k) {
      goal.box[k] = {witness[k].to_double() - 0.5, witness[k].to_double() + 0.5};
    }
    check_bracket(goal, witness, ratio);
  };
  const double first = 1 + 0x1p-12;
  const double root = 0x1p-12;
  bracket("mat4_column", "abs(a) * abs(v) + tiny", 1.001,
          {{0, first},
           {1, root},
           {2, root},
           {3, root},
           {16, first},
           {17, root},
           {18, root},
           {19, root}});
  bracket("quat_product", "norm(a) * norm(b) + tiny", 1.001,
          {{0, first},
           {1, root},
           {2, root},
           {3, root},
           {4, first},
           {5, -root},
           {6, -root},
           {7, -root}});
  // The product is just over half a subnormal step, rounds up to a whole one, and then ties.
  bracket("mat4_link", "translation_composition", 1.001,
          {{0, 0x1.000002p-75}, {19, 0x1p-75}, {3, 0x1.000002p-125}});
  bracket("quat_normalise", "1", 1.2,
          {{0, 0x1.003016p+0}, {1, 0x1.05f06ep-5}, {2, 0x1.4643c2p-6}, {3, 0x1.6c9a3p-7}});
}

BOOST_AUTO_TEST_CASE(no_sample_in_a_short_format_exceeds_its_bound) {
  // A narrow exponent range brings underflow into every sample.
  const Format format{8, -10, 20, true};
  std::mt19937_64 random(5); // NOLINT(cert-*): repeatable
  const auto draw = [&] {
    const auto significand = static_cast<double>(random() % 511) - 255;
    return round_to(Real(std::ldexp(significand, -7 - static_cast<int>(random() % 11))), format);
  };
  for (const auto& [kernel, base] : {std::pair{"mat4_column", "abs(a) * abs(v) + tiny"},
                                     {"mat4_column", "column_operand + tiny / 2"},
                                     {"mat4_column_fma", "abs(a) * abs(v) + tiny"},
                                     {"mat4_link", "translation_composition"},
                                     {"quat_product", "norm(out) + tiny"}}) {
    const Goal goal = goal_for(find_kernel(kernel), base, {-2, 2}, format);
    std::vector<Real> inputs(goal.box.size());
    Interval worst;
    for (int sample = 0; sample < 1500; ++sample) {
      std::generate(inputs.begin(), inputs.end(), draw);
      worst = max(worst, error_at(goal, inputs));
    }
    BOOST_TEST(worst.upper().to_double(MPFR_RNDU) <= proved(goal), base);
    BOOST_TEST(proved(goal) <= 6 * worst.lower().to_double(), base);
  }
}

BOOST_AUTO_TEST_SUITE_END()
