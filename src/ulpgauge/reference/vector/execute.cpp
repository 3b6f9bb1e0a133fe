#include "ulpgauge/reference/vector/plan.hpp"

#include "ulpgauge/support/compiled_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ulpgauge/reference/vector/execute.cpp"
#include <hwy/foreach_target.h>

#include "ulpgauge/reference/vector/ball_steps-inl.hpp"
#include "ulpgauge/reference/vector/fine_steps-inl.hpp"
#include "ulpgauge/reference/vector/rounded_steps-inl.hpp"
#include "ulpgauge/reference/vector/sum_steps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

void run_steps(const Plan& plan, std::span<const Plan::Step> steps, double* const* planes,
               std::size_t size) {
  for (const Plan::Step& step : steps) {
    switch (step.kind) {
    case Plan::Kind::rounded: run_step(plan.rounded_steps[step.index], plan, planes, size); break;
    case Plan::Kind::ball: run_step(plan.ball_steps[step.index], plan.format, planes, size); break;
    case Plan::Kind::fine: run_step(plan.fine_steps[step.index], planes); break;
    case Plan::Kind::sum: run_step(plan.sum_steps[step.index], planes); break;
    case Plan::Kind::dot: run_step(plan.dot_steps[step.index], planes); break;
    }
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgauge::lanes {

HWY_EXPORT(run_steps);

void execute(const Plan& plan, std::span<const Plan::Step> steps, double* const* planes,
             std::size_t size) {
  HWY_DYNAMIC_DISPATCH(run_steps)(plan, steps, planes, size);
}

} // namespace ulpgauge::lanes
#endif
