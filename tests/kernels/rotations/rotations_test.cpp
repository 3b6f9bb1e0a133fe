#include <cmath>

#include <fmt/core.h>

#include "support/experiments.hpp"
#include "ulpgauge/kernels/rotations/stable.hpp"
#include "ulpgauge/measure/enclose.hpp"
#include "ulpgauge/run/check_table.hpp"
#include "ulpgauge/study/check/samples.hpp"
#include "ulpgauge/subjects/registry.hpp"

BOOST_AUTO_TEST_SUITE(rotation_kernels)

namespace {

using namespace ulpgauge;
using namespace ulpgauge::testing;
using Numbers = std::vector<double>;

const std::vector<std::string> with_cases{"quat_angle",   "quat_log",   "quat_exp",
                                          "quat_between", "quat_slerp", "quat_to_euler",
                                          "quat_to_mrp"};

check::Request own_request(const std::string& name) {
  check::Request request = check::default_request(find_kernel(name));
  request.own_outputs = true;
  return request;
}

/// The meaning must be tight there, and round to `right`; the stable form must be within 8 ulps.
void check_at(const std::string& name, const std::vector<Real>& inputs, const Numbers& right) {
  BOOST_TEST_INFO_SCOPE(name << " at " << inputs[0].to_double() << ", " << inputs[1].to_double());
  check::Request request = own_request(name);
  request.criterion.base = "max(abs(out))";
  check::RowJudge judge(request);
  const SampleError error = judge(inputs);
  BOOST_TEST((error.status == SampleStatus::counted && error.hi <= 8));

  ErrorEvaluator evaluator(*request.kernel, request.format, {});
  evaluator.load(inputs);
  const EnclosedOutputs outputs = enclose_outputs(evaluator);
  BOOST_TEST(outputs.is_tight);
  for (std::size_t k = 0; k < right.size(); ++k) {
    BOOST_TEST(outputs.exact[k].lower().to_double() <= right[k]);
    BOOST_TEST(outputs.exact[k].upper().to_double() >= right[k]);
  }
}

} // namespace

BOOST_AUTO_TEST_CASE(the_reported_cases_have_their_right_values) {
  for (const std::string& name : with_cases) {
    const check::Request request = check::default_request(find_kernel(name));
    const std::string path = source_path("tests/data/cases/" + name + ".csv");
    TableReader table(path, check::row_columns(request));
    const auto input_count = std::ssize(columns_of(request.kernel->inputs));
    for (Numbers row; table.next(row);) {
      check_at(name, {row.begin(), row.begin() + input_count},
               {row.begin() + input_count, row.end()});
    }
    const check::Request textbook = own_request(name + "_naive");
    TableReader again(path, check::row_columns(textbook));
    BOOST_TEST(check::check_table(textbook, again).claim.exceeded > 0, name);
  }
}

BOOST_AUTO_TEST_CASE(exactly_at_the_singular_places) {
  constexpr double pi = 0x1.921fb54442d18p+1;
  const double root_half = std::sqrt(0.5);
  check_at("quat_angle", {0.1, 0.2, 0.3, 0.4, -0.2, -0.4, -0.6, -0.8}, {0});
  check_at("quat_angle", {0, 0, 0, 0, 0, 3, 0, 0}, {pi});
  check_at("quat_log", {-0.3, 0, 0, 0}, {0, 0, 0});
  check_at("quat_log", {0, 0, 0.7, 0}, {0, pi, 0});
  check_at("quat_exp", {0, 0, 0}, {1, 0, 0, 0});
  check_at("quat_between", {0.1, 0.2, 0.3, 0.2, 0.4, 0.6}, {1, 0, 0, 0});
  check_at("quat_between", {0.1, 0, 0, -0.7, 0, 0}, {0, 0, 1, 0});
  check_at("quat_between", {0, 0, 0, 1, 2, 3}, {1, 0, 0, 0});
  check_at("quat_slerp", {0.1, 0.1, 0.1, 0.1, -0.3, -0.3, -0.3, -0.3, 0.3}, {0.5, 0.5, 0.5, 0.5});
  check_at("quat_slerp", {0.3, 0, 0, 0, 0, 0.7, 0, 0, 0.5}, {root_half, root_half, 0, 0});
  check_at("quat_slerp", {0.1, 0.2, 0.3, 0.7, -0.3, 0.7, 0.1, -0.2, 0.5}, {});
  check_at("quat_to_euler", {0.3, -0.3, 0.3, 0.3}, {pi / 2, pi / 2, 0});
  check_at("quat_to_euler", {0.3, 0, -0.3, 0}, {0, -pi / 2, 0});
  check_at("quat_to_euler", {0, 0, 0, -0.3}, {pi, 0, 0});
  check_at("quat_to_euler", {0, 0, 0, 0}, {0, 0, 0});
  check_at("quat_to_mrp", {-0.3, 0, 0, 0}, {0, 0, 0});
  check_at("quat_to_mrp", {0, 0, 0, -0.3}, {0, 0, -1});
  check_at("matrix_to_quat", {0, 1, 0, 1, 0, 0, 0, 0, -1}, {0, root_half, root_half, 0});
  check_at("matrix_to_quat", {0, 0, 1, 1, 0, 0, 0, 1, 0}, {0.5, 0.5, 0.5, 0.5});
}

BOOST_AUTO_TEST_CASE(stable_forms_hold_on_hard_cases_in_any_format_and_at_any_scale) {
  for (const std::string& name : with_cases) {
    for (const Format& format : {Format::binary32(), Format::binary64(), Format::mpfr(12)}) {
      check::Request request = own_request(name);
      request.format = format;
      check::RowJudge judge(request);
      std::size_t count = 0;
      const auto try_row = [&](const std::string& kind, std::span<const Real> inputs) {
        const auto scales = name == "quat_exp" ? std::array{0, -60, -120}
                                               : std::array{0, format.emax - 16, format.emin + 2};
        std::vector<Real> row(inputs.begin(), inputs.end());
        const int scale = scales.at(count++ % 3);
        for (std::size_t k = 0; k < request.kernel->inputs[0].columns.size(); ++k) {
          mpfr_mul_2si(row[k].get(), row[k].get(), scale, MPFR_RNDN);
          row[k] = round_to(row[k], format);
        }
        const SampleError error = judge(row);
        BOOST_TEST((error.status == SampleStatus::counted && error.hi <= 8),
                   fmt::format("{} {} {} {}: {}", name, format.name(), kind, count, error.hi));
      };
      check::make_samples(*request.kernel, {.format = format, .rows = 200}, try_row);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_header_in_doubles_gives_the_bits_of_the_tape) {
  const Kernel& kernel = find_kernel("quat_between");
  RoundedMachine machine(kernel.subject.tape(), Format::binary64());
  check::make_samples(kernel, {.rows = 100}, [&](const std::string&, std::span<const Real> row) {
    const auto vector_at = [&](std::size_t k) {
      return Vec3<double>{row[k].to_double(), row[k + 1].to_double(), row[k + 2].to_double()};
    };
    machine.run(row);
    const Vec4<double> q = rotation::quat_between(vector_at(0), vector_at(3));
    BOOST_TEST((machine.outputs() == std::vector<Real>(q.begin(), q.end())));
  });
}

BOOST_AUTO_TEST_CASE(each_experiment_refutes_the_textbook_form_and_not_the_stable_one) {
  const Scratch scratch;
  for (const auto& file :
       std::filesystem::directory_iterator(source_path("experiments/rotations"))) {
    if (file.path().stem().string().ends_with("-bound")) {
      continue; // It has one kernel, and expects a proof.
    }
    BOOST_REQUIRE_EQUAL(scratch.shell("ulpgauge run --out . " + file.path().string()).code, 0);
    const Results results = read_results(scratch, file.path().stem().string() + ".json");
    BOOST_REQUIRE_EQUAL(results.claims.size(), 2);
    BOOST_TEST(name_of(results.claims[0].verdict) == "refuted", results.claims[0].kernel);
    BOOST_TEST(name_of(results.claims[1].verdict) == "held", results.claims[1].kernel);
  }
}

BOOST_AUTO_TEST_CASE(three_builds_give_three_dot_products) {
  const Numbers a{0x1.cd0768p-1, 0x1.dc285cp-4, 0x1.dc285cp-3, 0x1.651e46p-2};
  std::vector<Real> row(16);
  std::copy(a.begin(), a.end(), row.begin());
  row.insert(row.end(), {-0x1.03f662p-2, -0x1.5f5742p-3, -0x1.ada724p-5, 0x1.e6a256p-1});
  for (const auto& [name, value] : {std::pair{"mat4_column", 0.0707372129F},
                                    {"mat4_column_pairwise", 0.0707372278F},
                                    {"mat4_column_fma", 0.070737198F}}) {
    RoundedMachine machine(find_kernel(name).subject.tape(), Format::binary32());
    machine.run(row);
    BOOST_TEST(machine.outputs()[0].to_double() == double{value});
  }
}

BOOST_AUTO_TEST_SUITE_END()
