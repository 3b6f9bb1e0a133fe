#include "ulpgauge/study/finder/vocabulary.hpp"

#include <fmt/core.h>

#include "ulpgauge/model/populations.hpp"
#include "ulpgauge/study/finder/bits.hpp"
#include "ulpgauge/study/finder/tape_terms.hpp"

namespace ulpgauge::finder {
namespace {

constexpr std::size_t most_products = 2000;
constexpr std::size_t most_ratios = 150;
constexpr std::size_t most_short_products = 400;
constexpr std::size_t most_shared_sizes = 4;
constexpr std::size_t most_sizes = 160;

/// A family, or the part of one that leaves out a homogeneous coordinate.
struct Part {
  std::string text;
  Shape shape;
  std::size_t family;
};

std::vector<Part> parts_of(const std::vector<Family>& families) {
  std::vector<Part> parts;
  for (std::size_t f = 0; f < families.size(); ++f) {
    const auto& [text, shape, role, first] = families[f];
    const std::size_t rows = shape.rows - (shape.rows >= shape.columns ? 1 : 0);
    const std::size_t last = shape.columns - 1;
    if (shape.size() > 1) {
      parts.push_back({text, shape, f});
    }
    if (shape.columns > 2) {
      parts.push_back({fmt::format("{}[0:{},0:{}]", text, rows, last), {rows, last}, f});
      parts.push_back({fmt::format("{}[0:{},{}]", text, rows, last), {rows, 1}, f});
    } else if (role == Role::point) {
      parts.push_back({fmt::format("{}[0:{}]", text, rows), {rows, 1}, f});
    }
  }
  return parts;
}

Shape shape_of(const Signature& kernel, Outputs outputs) {
  const bool is_whole =
      kernel.outputs.size() == 1 && outputs.count == kernel.outputs[0].shape.size();
  return is_whole ? kernel.outputs[0].shape : Shape{outputs.count, 1};
}

bool may_divide(const Kernel& kernel) {
  return !kernel.reference.has_tape() ||
         std::ranges::count(kernel.reference.tape().code, Op::div, &Instruction::op) != 0;
}

} // namespace

std::string name_of(const Signature& kernel, Outputs outputs) {
  const std::vector<std::string> columns = columns_of(kernel.outputs);
  if (outputs.count == columns.size()) {
    return "out";
  }
  for (const auto& [group, first] : slots_of(kernel.outputs)) {
    if (first == outputs.first && group->shape == Shape{outputs.count, 1}) {
      return group->name;
    }
  }
  return outputs.count == 1
             ? columns[outputs.first]
             : fmt::format("out[{}:{}]", outputs.first, outputs.first + outputs.count);
}

std::optional<Tape> base_tape(const Kernel& kernel, Outputs outputs, const std::string& base) try {
  const std::vector<std::string> columns = columns_of(kernel.outputs);
  const auto own = std::span(columns).subspan(outputs.first, outputs.count);
  Tape tape = compile_criterion(
                  kernel, {.base = base, .outputs = {own.begin(), own.end()}, .in_ulps = false})
                  .tape;
  tape.outputs.erase(tape.outputs.begin(), tape.outputs.begin() + std::ssize(own));
  // The criterion's inputs have the computed outputs before the exact ones, and extras at the end.
  TapeBuilder builder;
  std::vector<Node> arguments = builder.inputs(columns_of(kernel.inputs).size(), Rounding::exact);
  const std::vector<Node> exact = builder.inputs(columns.size(), Rounding::exact);
  arguments.insert(arguments.end(), exact.begin(), exact.end());
  arguments.insert(arguments.end(), exact.begin(), exact.end());
  arguments.resize(tape.input_count);
  return builder.finish(builder.splice(tape, arguments, Rounding::exact));
} catch (const InputError&) {
  return std::nullopt;
}

Explorer::Base base_function(const Tape& tape, Outputs outputs, const Format& format) {
  return [machine = PointMachine(tape, format), outputs](const Sample& sample) mutable {
    const Node result = machine.tape().outputs[sample.output - outputs.first];
    machine.run(sample.values, result);
    return machine.value(result);
  };
}

Vocabulary::Vocabulary(const Kernel& kernel, const Format& format, const Homogeneity& homogeneity,
                       Outputs outputs, const Tape* tape)
    : kernel_(&kernel), format_(format), homogeneity_(&homogeneity), outputs_(outputs),
      target_(homogeneity.columns()[columns_of(kernel.inputs).size() + outputs.first]),
      arguments_(builder_.inputs(homogeneity.columns().size(), Rounding::exact)) {
  if (tape == nullptr) {
    // An output's own size fails as a base where the output cancels, which only a climb would find.
    const std::string name = name_of(kernel, outputs);
    places_[outputs.count == 1 ? name : "abs(" + name + ')'] = std::nullopt;
  }
  add_scalar_sizes();
  if (outputs.count > 1) {
    add_entrywise_sizes();
  }
  if (tape != nullptr && outputs.count > 1) {
    add_shared_sizes(*tape);
  }
  std::vector<Factor> factors;
  for (std::size_t k = 0; k < sizes_.size(); ++k) {
    factors.push_back({k, 2});
    if (uses_[k] == Use::any && !sizes_[k].is_entrywise) {
      factors.push_back({k, -2});
    }
  }
  // Some tens of thousands of products are looked at.
  add_products(factors, {}, 0, factors.size() <= 48 ? 4 : factors.size() <= 80 ? 3 : 2);
  keep_shortest(terms_, sizes_, most_products);
  keep_shortest(ratios_, sizes_, most_ratios);
  keep_shortest(short_products_, sizes_, most_short_products);
  if (tape != nullptr && outputs.count == 1) {
    add_tape_terms(*tape);
  }
  machine_.emplace(builder_.finish(values_), format);
}

std::optional<std::size_t> Vocabulary::add(const Size& size, Use use) {
  const auto [place, is_new] = places_.try_emplace(size.text);
  const auto tape = is_new && sizes_.size() < most_sizes ? base_tape(*kernel_, outputs_, size.text)
                                                         : std::nullopt;
  if (const auto degree = tape ? homogeneity_->degree_of(*tape) : std::nullopt) {
    place->second = sizes_.size();
    sizes_.push_back(size);
    uses_.push_back(use);
    degrees_.push_back(*degree);
    std::ranges::copy(builder_.splice(*tape, arguments_), std::back_inserter(values_));
  }
  return place->second;
}

void Vocabulary::add_scalar_sizes() {
  const auto add_norms = [&](const std::string& text, const Shape& shape) {
    if (shape.size() == 1) {
      add({text, Size::Form::value}, Use::any);
      return;
    }
    add({"norm(" + text + ')'}, Use::any);
    add({"max(abs(" + text + "))"}, Use::short_numerators);
    add({"sum(abs(" + text + "))"}, Use::short_numerators);
  };
  const std::vector<Family> families = input_families(*kernel_);
  for (const auto& [text, shape, role, first] : families) {
    if (shape.columns > 1 && shape.rows == shape.columns && may_divide(*kernel_)) {
      add({"cond(" + text + ')'}, Use::any);
      add({"norm(inv(" + text + "))"}, Use::any);
      add({"det(" + text + ')', Size::Form::value}, Use::any);
    }
    add_norms(text, shape);
  }
  add_norms(name_of(*kernel_, outputs_), shape_of(*kernel_, outputs_));
  for (const Family& a : families) {
    for (const Family& b : families) {
      if (a.first < b.first && a.shape == b.shape && a.shape.size() > 1 && outputs_.count == 1) {
        add({fmt::format("dot(abs({}), abs({}))", a.text, b.text)}, Use::short_numerators);
      }
    }
  }
}

void Vocabulary::add_entrywise_sizes() {
  const Shape shape = shape_of(*kernel_, outputs_);
  const auto add_entrywise = [&](const std::string& text) {
    add({text, Size::Form::magnitude, true}, Use::any);
  };
  add_entrywise("abs(" + name_of(*kernel_, outputs_) + ')');
  const std::vector<Part> parts = parts_of(input_families(*kernel_));
  for (const Part& a : parts) {
    if (a.shape == shape) {
      add_entrywise("abs(" + a.text + ')');
    }
    for (const Part& b : parts) {
      if (a.family != b.family && a.shape.columns == b.shape.rows &&
          Shape{a.shape.rows, b.shape.columns} == shape) {
        add_entrywise(fmt::format("abs({}) * abs({})", a.text, b.text));
      }
    }
  }
}

void Vocabulary::add_tape_terms(const Tape& tape) {
  const TapeTerms found =
      tape_terms(tape, *kernel_, format_, outputs_.first, name_of(*kernel_, outputs_));
  for (const Monomial& monomial : found.monomials) {
    Monomial own;
    bool is_whole = true;
    for (const auto& [size, halves] : monomial) {
      const std::optional<std::size_t> place = add(found.sizes[size], Use::none);
      is_whole = is_whole && place;
      own = is_whole ? times(own, {{*place, halves}}) : own;
    }
    if (is_whole && is_same_degree(degree_of(own), target_) &&
        std::ranges::count(terms_, own) == 0) {
      terms_.push_back(own);
    }
  }
}

/// Subexpressions that the first and the last output both have, such as a distance or an angle. A
/// lone column is left out: it would stand for its group's scale only by accident of the domain.
void Vocabulary::add_shared_sizes(const Tape& tape) {
  const auto sizes_of = [&](std::size_t output) {
    const TapeTerms found = tape_terms(tape, *kernel_, format_, output, "");
    std::map<std::pair<std::size_t, std::string>, Size> by_length;
    for (const Monomial& monomial : found.monomials) {
      for (const Factor& factor : monomial) {
        const Size& size = found.sizes[factor.size];
        by_length[{size.text.size(), size.text}] = size;
      }
    }
    return by_length;
  };
  const std::vector<std::string> columns = columns_of(kernel_->inputs);
  const auto of_last = sizes_of(outputs_.first + outputs_.count - 1);
  const std::size_t most = sizes_.size() + most_shared_sizes;
  for (const auto& [key, size] : sizes_of(outputs_.first)) {
    if (sizes_.size() < most && of_last.contains(key) &&
        std::ranges::count(columns, size.text) == 0) {
      add(size, Use::any);
    }
  }
}

void Vocabulary::add_products(const std::vector<Factor>& factors, const Monomial& so_far,
                              std::size_t count, std::size_t most) {
  const auto has = [&](auto test) {
    return std::ranges::any_of(so_far, [&](const Factor& factor) { return test(factor.size); });
  };
  const bool is_entrywise = has([&](std::size_t k) { return sizes_[k].is_entrywise; });
  const bool is_short_only = has([&](std::size_t k) { return uses_[k] != Use::any; });
  const Degree degree = degree_of(so_far);
  if (is_same_degree(degree, target_)) {
    terms_.push_back(so_far);
  }
  if (count > 0 && !is_entrywise && !is_short_only) {
    if (is_same_degree(degree, Degree(degree.size()))) {
      ratios_.push_back(so_far);
    }
    if (count <= 2) {
      short_products_.push_back(so_far);
    }
  }
  for (const Factor& factor : count < most ? std::span(factors) : std::span<const Factor>()) {
    const bool is_in_order =
        so_far.empty() || factor.size > so_far.back().size ||
        (factor.size == so_far.back().size && factor.halves * so_far.back().halves > 0);
    if (is_in_order && !(is_entrywise && sizes_[factor.size].is_entrywise) &&
        (count < 2 || (!is_short_only && uses_[factor.size] == Use::any))) {
      add_products(factors, times(so_far, {factor}), count + 1, most);
    }
  }
}

Degree Vocabulary::degree_of(const Monomial& monomial) const {
  Degree degree(target_.size());
  for (const auto& [size, halves] : monomial) {
    for (std::size_t s = 0; s < degree.size(); ++s) {
      degree[s] += degrees_[size][s] * halves / 2;
    }
  }
  return degree;
}

std::vector<double> Vocabulary::bits_at(const Sample& sample) {
  machine_->run(sample.values);
  std::vector<double> bits(sizes_.size());
  for (std::size_t k = 0; k < bits.size(); ++k) {
    const std::size_t place = k * outputs_.count + sample.output - outputs_.first;
    bits[k] = bits_of(machine_->value(machine_->tape().outputs[place]));
  }
  return bits;
}

} // namespace ulpgauge::finder
