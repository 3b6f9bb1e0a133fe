#include "ulpgauge/study/finder/homogeneity.hpp"

#include <algorithm>
#include <cmath>

#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::finder {
namespace {

/// Degrees are small fractions, held in doubles.
constexpr double negligible = 1e-9;
/// The analysis takes time and memory in proportion to families times operations.
constexpr std::size_t most_entries = 4'000'000;

/// The name without its last digits, or without the letter of an axis; nothing if it has neither.
std::optional<std::string> stem_of(const Group& group) {
  const std::string& name = group.name;
  if (group.columns.size() != 1 || group.role != Role::plain) {
    return std::nullopt;
  }
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  if (digits < name.size()) {
    return name.substr(0, digits) + '0';
  }
  const bool is_axis = name.find_last_of("wxyz") == name.size() - 1;
  return is_axis ? std::optional(name.substr(0, name.size() - 1) + 'x') : std::nullopt;
}

std::vector<Family> families_of(std::span<const Group> groups) {
  std::vector<Family> families;
  for (std::size_t k = 0, first = 0; k < groups.size(); first = families.back().end()) {
    const Group& group = groups[k];
    std::vector<std::string> names{group.name};
    while (++k < groups.size() && stem_of(group) && stem_of(groups[k]) == stem_of(group)) {
      names.push_back(groups[k].name);
    }
    families.push_back(names.size() == 1
                           ? Family{group.name, group.shape, group.role, first}
                           : Family{'[' + join(names, ", ") + ']', {names.size(), 1}, {}, first});
  }
  return families;
}

Degree combined(Degree a, double factor, const Degree& b) {
  for (std::size_t s = 0; s < a.size(); ++s) {
    a[s] += factor * b[s];
  }
  return a;
}

/// The degrees of a tape's inputs and nodes. Where two must be equal and are not, one symmetry is
/// given up by a step of Gaussian elimination, and is zero from then on.
class Degrees {
public:
  Degrees(const Tape& tape, std::vector<Degree> inputs, std::size_t symmetries)
      : tape_(&tape), degrees_(std::move(inputs)), none_(symmetries), is_lost_(symmetries) {
    for (const Instruction& instruction : tape.code) {
      degrees_.push_back(derive(instruction));
      is_zero_.push_back(vanishes(instruction));
    }
  }

  [[nodiscard]] const Degree& of_input(std::size_t input) const { return degrees_[input]; }
  [[nodiscard]] const Degree& of(Node node) const { return degrees_[tape_->input_count + node]; }
  [[nodiscard]] const std::vector<bool>& is_lost() const { return is_lost_; }
  /// A literal zero has every degree, and so has a product with one.
  [[nodiscard]] bool is_zero(Node node) const { return is_zero_[node]; }

  void require_equal(const Degree& a, const Degree& b) {
    const Degree gap = combined(a, -1, b);
    const auto pivot = static_cast<std::size_t>(
        std::ranges::find_if(gap, [](double x) { return std::abs(x) > negligible; }) - gap.begin());
    if (pivot < gap.size()) {
      is_lost_[pivot] = true;
      for (Degree& degree : degrees_) {
        degree = combined(degree, -degree[pivot] / gap[pivot], gap);
      }
    }
  }

private:
  [[nodiscard]] bool vanishes(const Instruction& instruction) const {
    const auto [a, b, c] = instruction.operands;
    switch (instruction.op) {
    case Op::constant: return tape_->literals[instruction.index] == "0";
    case Op::neg:
    case Op::div: return is_zero(a);
    case Op::mul: return is_zero(a) || is_zero(b);
    case Op::add:
    case Op::sub: return is_zero(a) && is_zero(b);
    default: return false;
    }
  }

  Degree common(Node a, Node b) {
    if (!is_zero(a) && !is_zero(b)) {
      require_equal(of(a), of(b));
    }
    return of(is_zero(a) ? b : a);
  }

  Degree derive(const Instruction& instruction) {
    const auto [a, b, c] = instruction.operands;
    switch (instruction.op) {
    case Op::input: return degrees_[instruction.index];
    case Op::convert:
    case Op::neg:
    case Op::abs:
    case Op::ulp_base:
    case Op::copysign: return of(a);
    case Op::sqrt: return combined(none_, 1.0 / 2, of(a));
    case Op::cbrt: return combined(none_, 1.0 / 3, of(a));
    case Op::mul: return combined(of(a), 1, of(b));
    case Op::div: return combined(of(a), -1, of(b));
    case Op::fma:
      if (!is_zero(c)) {
        require_equal(combined(of(a), 1, of(b)), of(c));
      }
      return combined(of(a), 1, of(b));
    case Op::add:
    case Op::sub:
    case Op::min:
    case Op::max:
    case Op::hypot:
    case Op::fdim:
    case Op::fmod:
    case Op::remainder: return common(a, b);
    case Op::select: return common(b, c);
    case Op::less:
    case Op::less_equal:
    case Op::equal:
    case Op::atan2: common(a, b); return none_;
    case Op::is_finite: return none_;
    default: break;
    }
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      require_equal(of(instruction.operands[k]), none_);
    }
    return none_;
  }

  const Tape* tape_;
  std::vector<Degree> degrees_;
  Degree none_;
  std::vector<bool> is_lost_;
  std::vector<bool> is_zero_;
};

/// Each family of numbers starts with a symmetry of its own.
std::vector<Degree> free_degrees(const Kernel& kernel, const std::vector<Family>& families) {
  std::vector<Degree> degrees(columns_of(kernel.inputs).size(), Degree(families.size()));
  for (std::size_t f = 0; f < families.size(); ++f) {
    for (std::size_t column = families[f].first; column < families[f].end(); ++column) {
      degrees[column][f] = families[f].role == Role::count ? 0 : 1;
    }
  }
  return degrees;
}

/// As Homogeneity::columns, but with the symmetries that were given up. Those of an iteration are
/// its step's, under which the state comes back as it went in and the measurements stay as they
/// are.
std::vector<Degree> column_degrees(const Kernel& kernel) {
  const Iteration* const iteration = kernel.subject.as_iteration();
  const Kernel& step = iteration != nullptr ? iteration->step : kernel;
  const std::vector<Family> families = input_families(step);
  if (!step.reference.has_tape() ||
      step.reference.tape().code.size() * families.size() > most_entries) {
    return {};
  }
  const Tape& tape = step.reference.tape();
  Degrees degrees(tape, free_degrees(step, families), families.size());
  std::vector<Node> outputs;
  for (const Family& family : output_families(step)) {
    const auto own = std::span(tape.outputs).subspan(family.first, family.shape.size());
    const Node lead = std::ranges::min(own, {}, [&](Node node) { return degrees.is_zero(node); });
    for (const Node node : own) {
      degrees.require_equal(degrees.of(degrees.is_zero(node) ? lead : node), degrees.of(lead));
      outputs.push_back(lead);
    }
  }
  for (std::size_t k = 0; iteration != nullptr && k < outputs.size(); ++k) {
    if (const auto fed = iteration->feeds[k]) {
      degrees.require_equal(degrees.of(outputs[k]), degrees.of_input(*fed));
    }
  }
  const Degree none(families.size());
  for (std::size_t k = 0; iteration != nullptr && k < iteration->measurements.size(); ++k) {
    degrees.require_equal(degrees.of_input(iteration->measurements[k]), none);
  }
  const std::vector<std::string> names = columns_of(step.inputs);
  std::vector<Degree> columns;
  for (const std::string& name : columns_of(kernel.inputs)) {
    const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    columns.push_back(place < names.size() ? degrees.of_input(place) : none);
  }
  for (const Node node : outputs) {
    columns.push_back(degrees.of(node));
  }
  return columns;
}

} // namespace

std::vector<Family> input_families(const Signature& kernel) {
  return families_of(
      std::span(kernel.inputs).first(kernel.inputs.size() - kernel.uncertainties.size()));
}

std::vector<Family> output_families(const Signature& kernel) { return families_of(kernel.outputs); }

bool is_same_degree(const Degree& a, const Degree& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) < negligible; });
}

Homogeneity::Homogeneity(const Kernel& kernel)
    : columns_(columns_of(kernel.inputs).size() + columns_of(kernel.outputs).size()) {
  const std::vector<Degree> all = column_degrees(kernel);
  for (std::size_t s = 0; all.size() == columns_.size() && s < all.front().size(); ++s) {
    if (std::ranges::any_of(all, [&](const Degree& d) { return std::abs(d[s]) > negligible; })) {
      ++symmetries_;
      for (std::size_t column = 0; column < all.size(); ++column) {
        columns_[column].push_back(all[column][s]);
      }
    }
  }
}

std::optional<Degree> Homogeneity::degree_of(const Tape& expression) const {
  Degrees degrees(expression, columns_, symmetries_);
  for (const Node output : expression.outputs) {
    degrees.require_equal(degrees.of(output), degrees.of(expression.outputs[0]));
  }
  return std::ranges::count(degrees.is_lost(), true) == 0
             ? std::optional(degrees.of(expression.outputs[0]))
             : std::nullopt;
}

} // namespace ulpgauge::finder
