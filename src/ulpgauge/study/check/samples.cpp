#include "ulpgauge/study/check/samples.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/study/check/conventions.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::check {
namespace {

using Number = SoftFloat;
using Rotation = Quaternion<Number>;

/// Moves an ordinary rotation to within about `gap` of one at which some formulas are singular.
struct Singularity {
  const char* name;
  Rotation (*near)(const Rotation& q, const Number& gap);
};

constexpr std::array<Singularity, 4> singularities{
    {{"near_identity",
      [](const Rotation& q, const Number& g) {
        return Rotation{1, g * q.x, g * q.y, g * q.z};
      }},
     {"near_full_turn",
      [](const Rotation& q, const Number& g) {
        return Rotation{-1, g * q.x, g * q.y, g * q.z};
      }},
     {"near_half_turn",
      [](const Rotation& q, const Number& g) {
        return Rotation{g * q.w, q.x, q.y, q.z};
      }},
     {"near_gimbal_lock", [](const Rotation& q, const Number& g) {
        return Rotation{q.w, q.x, q.w + g * q.y, g * q.z - q.x};
      }}}};

/// Turns the cells of an ordinary row into a hard case, at a given distance from a singularity.
using Perturbation = std::function<void(std::span<Number>, const Number&)>;

/// The rows that share a label.
struct RowKind {
  std::string name;
  Domain domain;
  /// Empty if rows are used as they are drawn.
  Perturbation perturb;
};

bool is_time_step(const Group& group) { return group.name == "dt"; }

DomainBuilder ordinary(const Kernel& kernel, const Format& format) {
  DomainBuilder builder(kernel, format);
  for (const Group& group : kernel.inputs) {
    const OrdinaryInput input = ordinary_input(group);
    input.population.empty() ? builder.range(group.name, input.range.lo, input.range.hi)
                             : builder.population(group.name, {input.population});
  }
  return builder;
}

void add_populations(std::vector<RowKind>& kinds, const Kernel& kernel, const Format& format) {
  // Fourth powers stay in range.
  const auto at_most = [&](double size) {
    return std::min(size, std::ldexp(1.0, std::min(format.emax / 4, 64)));
  };
  const std::vector<PopulationChoice> choices{
      {"mrp_outside", {{"norm", at_most(1e6)}}},
      {"inertia", {{"cond", {at_most(100), at_most(format.precision < 53 ? 1e3 : 1e8)}}}},
      {"inverse_pair",
       {{"scale", {1 / at_most(1e3), at_most(1e3)}}, {"translation", {1, at_most(1e5)}}}},
      {"cancelling"}};
  // A thin body under an ordinary torque would spin too fast for any ordinary step.
  const bool integrates = std::any_of(kernel.inputs.begin(), kernel.inputs.end(), is_time_step);
  for (const PopulationChoice& choice : choices) {
    if (!find_population(choice.name).pick(slots_of(kernel.inputs)).empty() && !integrates) {
      kinds.push_back({choice.name, ordinary(kernel, format).population(choice).build()});
    }
  }
  DomainBuilder spread = ordinary(kernel, format);
  for (const Group& group : kernel.inputs) {
    const bool is_free = group.role != Role::inertia && group.role != Role::rotation_matrix;
    if (is_free && group.shape.size() > 1) {
      spread.binades(group.name, 1 / at_most(1e4), integrates ? 1 : at_most(1e4), true);
    }
  }
  kinds.push_back({"spread", spread.build()});
}

/// The cells of a group of this role for the rotation q, which has unit length.
std::vector<Number> cells_of(const Rotation& q, Role role) {
  const Vec3<Number> v{q.x, q.y, q.z};
  if (role == Role::quaternion || role == Role::rotation_matrix) {
    return role == Role::quaternion ? flatten(q) : flatten(to_matrix(q));
  }
  const Number sine = norm(v);
  const Number scale = role == Role::mrp ? 1 / (1 + abs(q.w))
                       : sine > 0        ? 2 * atan2(sine, q.w) / sine
                                         : Number(0);
  return {scale * v[0], scale * v[1], scale * v[2]};
}

void add_near_singularities(std::vector<RowKind>& kinds, const Kernel& kernel) {
  const Domain domain = kinds.front().domain;
  const auto slots = slots_of(kernel.inputs);
  const auto rotation =
      std::ranges::find_if(slots, [](const auto& slot) { return is_rotation(*slot.group); });
  for (const Singularity& singularity :
       std::span(singularities).first(rotation == slots.end() ? 0 : singularities.size())) {
    const auto perturb = [singularity, slot = *rotation](std::span<Number> row, const Number& gap) {
      const auto own = row.subspan(slot.first, slot.group->columns.size());
      const Rotation any{own[0], own[1], own[2], own.size() > 3 ? own[3] : own[0] - own[1]};
      const std::vector<Number> cells =
          cells_of(normalise(singularity.near(any, gap)), slot.group->role);
      std::copy(cells.begin(), cells.end(), own.begin());
    };
    kinds.push_back({singularity.name, domain, perturb});
  }

  const std::vector<Group>& groups = kernel.inputs;
  if (groups.size() < 2 || groups[0].shape != groups[1].shape || groups[0].shape.columns > 1 ||
      groups[0].role != groups[1].role) {
    return;
  }
  for (const double sign : {1, -1}) {
    const auto perturb = [sign, size = groups[0].shape.rows](std::span<Number> row,
                                                             const Number& gap) {
      for (std::size_t k = 0; k < size; ++k) {
        row[size + k] = sign * row[k] + gap * row[size + k];
      }
    };
    kinds.push_back({sign > 0 ? "nearly_equal" : "nearly_opposite", domain, perturb});
  }
}

/// Zero, and then powers of two down to a little below eps, in a scattered order.
Number gap_of(std::uint64_t index, const Format& format) {
  const auto span = static_cast<std::uint64_t>(format.precision) + 8;
  const auto depth = static_cast<long>(index % span * 23 % span);
  return depth == 0 ? Number(0) : Number(Real::power_of_two(-depth));
}

} // namespace

OrdinaryInput ordinary_input(const Group& group) {
  switch (group.role) {
  case Role::count: return {.range = {0, 100}};
  case Role::inertia: return {"inertia"};
  case Role::transform:
  case Role::point: return {"rigid"};
  case Role::quaternion:
  case Role::mrp:
  case Role::rotation_matrix: return {"rotations"};
  default: break;
  }
  // A lone number is a duration or a fraction of the way.
  return {.range = is_time_step(group) ? DoubleInterval{1e-3, 1e-2}
                                       : DoubleInterval{group.shape.size() == 1 ? 0. : -1., 1}};
}

double normalise_quaternions(const Kernel& kernel, const Format& format, std::span<Real> inputs) {
  const PrecisionScope fine(format.precision + 64);
  double excess = 0;
  for (const Population::Slot& slot : slots_of(kernel.inputs)) {
    const auto cells = inputs.subspan(slot.first, slot.group->role == Role::quaternion ? 4 : 0);
    Interval sum;
    for (const Real& cell : cells) {
      sum = sum + square(Interval(cell));
    }
    if (certainly(sum > 0)) {
      excess = std::max(excess, abs(sum - 1).upper().to_double());
      for (Real& cell : cells) {
        cell =
            round_to((Interval(cell) / sqrt(sum)).midpoint(), slot.group->format.value_or(format));
      }
    }
  }
  return excess;
}

void make_samples(const Kernel& kernel, const SamplePlan& plan, const SampleSink& sink) {
  std::vector<RowKind> kinds{
      {"ordinary", plan.domain ? *plan.domain : ordinary(kernel, plan.format).build()}};
  if (plan.has_hard_cases && !plan.domain) {
    add_populations(kinds, kernel, plan.format);
    add_near_singularities(kinds, kernel);
  }
  std::deque<Problem> problems;
  std::deque<Sampler> samplers;
  for (const RowKind& kind : kinds) {
    samplers.emplace_back(problems.emplace_back(Problem{kernel, plan.format, kind.domain}));
  }

  // Hard cases are worked out where nothing underflows or overflows on the way.
  const FormatScope roomy(plan.format.emax < Format::binary32().emax
                              ? Format::mpfr(plan.format.precision)
                              : plan.format.gradual());
  const std::size_t hard_kinds = kinds.size() - 1;
  constexpr std::uint64_t most_misses = 100'000;
  std::uint64_t misses = 0;
  for (std::uint64_t n = 0, kept = 0; kept < plan.rows; ++n) {
    const std::size_t k = n % 2 == 0 || hard_kinds == 0 ? 0 : 1 + n / 2 % hard_kinds;
    Block points(kinds[k].domain.coordinates.size(), Format::binary64());
    points.resize(1);
    draw(kinds[k].domain.coordinates, plan.seed, n, points);
    std::vector<Real> row;
    samplers[k].inputs(points).get(0, row);
    if (!meets_precondition(kernel, plan.format, row)) {
      if (++misses == most_misses) {
        throw InputError(
            quote(kernel.name),
            std::to_string(most_misses) +
                " draws in a row from the box of :pre failed the rest of it; narrow the box");
      }
      continue;
    }
    misses = 0;
    ++kept;
    if (kinds[k].perturb) {
      std::vector<Number> cells = convert_all<Number>(row);
      kinds[k].perturb(cells, gap_of(n / 2 / hard_kinds, plan.format));
      row = map_vector(cells,
                       [&](const Number& cell) { return round_to(cell.value(), plan.format); });
    }
    if (plan.has_unit_quaternions) {
      normalise_quaternions(kernel, plan.format, row);
    }
    sink(kinds[k].name, row);
  }
}

} // namespace ulpgauge::check
