#include "ulpgauge/study/check/request.hpp"

#include "ulpgauge/study/check/given.hpp"

namespace ulpgauge::check {
namespace {

/// Near gimbal lock one rotation has angles far apart, so no nearest form will do. Such a kernel
/// defines the distance itself, in radians.
bool compares_by_definition(const Request& request) {
  const Kernel& kernel = *request.kernel;
  return request.conventions.as_rotations && request.criterion.error.empty() &&
         request.criterion.outputs.empty() && request.criterion.rel == 0 &&
         kernel.definitions.contains("rotation_error") &&
         !request.conventions.has(ConventionKind::degrees);
}

Trial trial_of(const Request& request) {
  const Kernel& kernel = *request.kernel;
  Trial trial;
  Problem& problem = trial.problem;
  problem.kernel = request.own_outputs
                       ? kernel
                       : with_given_outputs(kernel, request.format, request.conventions);
  problem.format = request.format;
  CriterionText text = request.criterion;
  if (compares_by_definition(request)) {
    text.error = "rotation_error";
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
