#include "ulpgauge/study/check/request.hpp"

#include "ulpgauge/measure/nearest_form.hpp"
#include "ulpgauge/model/running_error.hpp"
#include "ulpgauge/study/check/given.hpp"

namespace ulpgauge::check {
namespace {

Trial trial_of(const Request& request) {
  const Kernel& kernel = *request.kernel;
  Trial trial;
  Problem& problem = trial.problem;
  problem.kernel = request.own_outputs
                       ? kernel
                       : with_given_outputs(kernel, request.format, request.conventions);
  problem.format = request.format;
  CriterionText text = request.criterion;
  if (request.conventions.as_rotations && !request.conventions.has(ConventionKind::degrees)) {
    use_rotation_error(kernel, text);
  }
  if (!request.own_outputs &&
      (names_running_error(kernel, text.base) || names_running_error(kernel, text.error))) {
    Tape own = given_running_error(kernel, problem.kernel, request.conventions);
    problem.kernel.rounded_bases.push_back({std::string(running_error_name), std::move(own)});
  }
  problem.criteria.push_back(compile_criterion(problem.kernel, text));
  trial.claims.push_back({.name = "check", .unit = request.unit});
  return trial;
}

} // namespace

Request default_request(const Kernel& kernel) {
  return {.kernel = &kernel,
          .kernel_argument = kernel.name,
          .format = kernel.default_format,
          .criterion = {.base = kernel.default_base, .limit = kernel.default_ulps}};
}

RowJudge::RowJudge(const Request& request)
    : request_(request), trial_(trial_of(request)),
      arrangement_(*request.kernel, request.conventions),
      input_count_(columns_of(request.kernel->inputs).size()),
      evaluator_(trial_.problem.kernel, request.format, trial_.problem.criteria) {}

} // namespace ulpgauge::check
