#include "ulpgauge/reference/vector/lane_machine.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>

#include "ulpgauge/reference/vector/format_rounding.hpp"

namespace ulpgauge::lanes {
namespace {

constexpr int range_flags = FE_UNDERFLOW | FE_OVERFLOW;

/// The planes that a step reads or writes.
std::vector<Plane> planes_of(const Plan& plan, const Plan::Step& step) {
  std::vector<Plane> planes;
  const auto add = [&](const auto& value) {
    planes.insert(planes.end(), {value.high, value.low, value.spread});
  };
  if (step.kind == Plan::Kind::rounded) {
    const RoundedStep& rounded = plan.rounded_steps[step.index];
    planes.assign(rounded.operands.begin(), rounded.operands.end());
    planes.insert(planes.end(), rounded.factors.begin(), rounded.factors.end());
    planes.insert(planes.end(), {rounded.result, rounded.partner});
  } else if (step.kind == Plan::Kind::dot) {
    const DotStep& dot = plan.dot_steps[step.index];
    planes = {dot.least, dot.computed, dot.base, dot.error};
    planes.insert(planes.end(), dot.a.begin(), dot.a.end());
    planes.insert(planes.end(), dot.b.begin(), dot.b.end());
  } else if (step.kind == Plan::Kind::ball) {
    std::ranges::for_each(plan.ball_steps[step.index].operands, add);
    add(plan.ball_steps[step.index].result);
    add(plan.ball_steps[step.index].partner.value_or(Value()));
  } else if (step.kind == Plan::Kind::fine) {
    for (const FineStep::Term& term : plan.fine_steps[step.index].terms) {
      add(term.a);
      add(term.b);
    }
    add(plan.fine_steps[step.index].result);
  } else {
    for (const SumStep::Term& term : plan.sum_steps[step.index].terms) {
      add(term.a);
      add(term.b);
    }
    for (const SumStep::Size& size : plan.sum_steps[step.index].sizes) {
      planes.insert(planes.end(), {size.a, size.b});
    }
    add(plan.sum_steps[step.index].result);
  }
  std::ranges::sort(planes);
  planes.erase(std::unique(planes.begin(), planes.end()), planes.end());
  return planes;
}

constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

/// Drops the conversions to doubles that nothing reads, since a DotStep reads the floats instead.
void drop_unread_conversions(Plan& plan) {
  std::vector<std::size_t> uses(plan.plane_count);
  for (const Plan::Step& step : plan.steps) {
    for (const Plane plane : planes_of(plan, step)) {
      ++uses[plane];
    }
  }
  for (const Value& result : plan.results) {
    ++uses[result.high];
  }
  const auto is_unread = [&](const Plan::Step& step) {
    return step.kind == Plan::Kind::rounded &&
           plan.rounded_steps[step.index].instruction.op == Op::convert &&
           uses[plan.rounded_steps[step.index].result] == 1;
  };
  plan.first_exact_step -= static_cast<std::size_t>(
      std::ranges::count_if(std::span(plan.steps).first(plan.first_exact_step), is_unread));
  std::erase_if(plan.steps, is_unread);
}

/// Moves exact steps up behind each of the subject's divisions, where they run while the divider
/// is busy. An underflow or overflow in the subject then fails the block too. Little is lost, since
/// in binary64 the estimates would leave the range as well.
void overlap_divisions(Plan& plan) {
  const std::vector<Plan::Step> steps = std::exchange(plan.steps, {});
  const std::size_t rounded_count = plan.first_exact_step;
  std::vector<bool> is_awaited(plan.plane_count);
  for (std::size_t s = 0; s < rounded_count; ++s) {
    const RoundedStep& rounded = plan.rounded_steps[steps[s].index];
    is_awaited[rounded.result] = true;
    is_awaited[rounded.partner] = rounded.partner != zeros;
  }
  std::size_t next = rounded_count;
  const auto is_ready = [&](const Plan::Step& step) {
    return std::ranges::none_of(planes_of(plan, step), [&](Plane p) { return is_awaited[p]; });
  };
  for (std::size_t s = 0; s < rounded_count; ++s) {
    const RoundedStep& rounded = plan.rounded_steps[steps[s].index];
    plan.steps.push_back(steps[s]);
    is_awaited[rounded.result] = is_awaited[rounded.partner] = false;
    bool is_idle = rounded.instruction.op == Op::div;
    while (is_idle && next < steps.size() && is_ready(steps[next])) {
      plan.first_exact_step = std::min(plan.first_exact_step, plan.steps.size());
      is_idle = steps[next].kind == Plan::Kind::rounded; // Too short to fill the time.
      plan.steps.push_back(steps[next++]);
    }
  }
  std::ranges::copy(std::span(steps).subspan(next), std::back_inserter(plan.steps));
}

/// For each plane, the step after which its storage is free.
std::vector<std::size_t> last_uses(const Plan& plan) {
  std::vector<std::size_t> last(plan.plane_count, never);
  for (std::size_t s = 0; s < plan.steps.size(); ++s) {
    for (const Plane plane : planes_of(plan, plan.steps[s])) {
      last[plane] = s;
    }
  }
  for (const Value& result : plan.results) {
    last[result.high] = last[result.low] = last[result.spread] = never;
  }
  for (const auto& constant : plan.constants) {
    last[constant.first] = never;
  }
  for (const auto& input : plan.inputs) {
    last[input.first] = never;
  }
  return last;
}

} // namespace

RangeFlags::RangeFlags() {
  if (are_raised()) { // Testing is much quicker than clearing.
    std::feclearexcept(range_flags);
  }
}

bool RangeFlags::are_raised() const { return std::fetestexcept(range_flags) != 0; }

bool RangeFlags::works() {
  return std::ranges::all_of(std::array{0x1p-600, 0x1p600}, [](double extreme) {
    const RangeFlags flags;
    volatile double x = extreme;
    x = x * x;
    return flags.are_raised();
  });
}

ScalarBall BallLanes::at(std::size_t lane) const {
  return {high[lane], low == nullptr ? 0 : low[lane], radius_factor * std::abs(spread[lane])};
}

bool LaneMachine::supports(const Format& format) { return computes_in_lanes(format); }

LaneMachine::LaneMachine(const Tape& tape, const Format& format, const Request& request)
    : plan_(make_plan(tape, format, request)), quick_(request.quick), requested_(request.nodes),
      planes_(plan_.plane_count) {
  drop_unread_conversions(plan_);
  // Estimates that are scaled into range must outlast the subject's underflow.
  const bool is_scaled = std::ranges::count(plan_.ball_steps, Op::ldexp, &BallStep::op) != 0;
  if (quick_ && format == Format::binary64() && plan_.unsafe_lanes == zeros && !is_scaled) {
    overlap_divisions(plan_);
  }
  place_planes();
  find_results();
}

/// The storage freed last is used first, since it is still in the cache.
void LaneMachine::place_planes() {
  const std::vector<std::size_t> last = last_uses(plan_);
  std::vector<std::size_t> slot(plan_.plane_count, never);
  std::size_t slots = 0;
  for (const auto& constant : plan_.constants) {
    slot[constant.first] = slots++;
  }
  for (const auto& input : plan_.inputs) {
    slot[input.first] = 0; // Until `point_at` points it at its column.
  }
  std::vector<std::size_t> free;
  for (std::size_t s = 0; s < plan_.steps.size(); ++s) {
    const std::vector<Plane> planes = planes_of(plan_, plan_.steps[s]);
    for (const Plane plane : planes) {
      if (slot[plane] == never) {
        if (free.empty()) {
          free.push_back(slots++);
        }
        slot[plane] = free.back();
        free.pop_back();
      }
    }
    for (const Plane plane : planes) {
      if (last[plane] == s) {
        free.push_back(slot[plane]);
      }
    }
  }
  storage_.resize(slots);
  std::ranges::transform(slot, planes_.begin(), [&](std::size_t k) {
    return storage_[k == never ? 0 : k].data(); // A plane that lost its step needs no place.
  });
  for (const auto& [plane, value] : plan_.constants) {
    storage_[slot[plane]].fill(value);
  }
}

void LaneMachine::find_results() {
  results_.resize(plan_.results.size());
  for (const Node node : requested_) {
    const Value& value = plan_.results[node];
    results_[node] = {planes_[value.high], value.low == zeros ? nullptr : planes_[value.low],
                      planes_[value.spread], value.radius_factor()};
  }
}

/// A block's columns follow one another, so if one is where it was then all are.
void LaneMachine::point_at(const Block& inputs) {
  if (plan_.inputs.empty() ||
      planes_[plan_.inputs[0].first] == inputs.column(plan_.inputs[0].second).data()) {
    return;
  }
  for (const auto& [plane, column] : plan_.inputs) {
    planes_[plane] = const_cast<double*>(inputs.column(column).data()); // No step writes to it.
  }
  find_results();
}

std::uint64_t LaneMachine::run(const Block& inputs) {
  constexpr std::uint64_t all_lanes = ~std::uint64_t{0};
  point_at(inputs);
  if (plan_.all_lanes_unsafe) {
    return all_lanes;
  }
  const std::span<const Plan::Step> steps(plan_.steps);
  execute(plan_, steps.first(plan_.first_exact_step), planes_.data(), inputs.size());

  std::uint64_t failed = 0;
  for (std::size_t lane = 0; plan_.unsafe_lanes != zeros && lane < block_lanes; ++lane) {
    failed |= std::uint64_t{std::exchange(planes_[plan_.unsafe_lanes][lane], 0) != 0} << lane;
  }
  if (steps.size() == plan_.first_exact_step) {
    return failed;
  }
  const RangeFlags flags;
  execute(plan_, steps.subspan(plan_.first_exact_step), planes_.data(), inputs.size());
  return quick_ && flags.are_raised() ? all_lanes : failed;
}

} // namespace ulpgauge::lanes
