#include "ulpgauge/tape/builder.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge {

Node TapeBuilder::input(Rounding rounding) {
  return intern({Op::input, rounding, {}, static_cast<std::uint32_t>(tape_.input_count++)});
}

std::vector<Node> TapeBuilder::inputs(std::size_t count, Rounding rounding) {
  std::vector<Node> nodes(count);
  for (Node& node : nodes) {
    node = input(rounding);
  }
  return nodes;
}

void TapeBuilder::set_origin(std::string_view file, std::uint32_t line) {
  std::vector<std::string>& files = tape_.files;
  origin_ = {static_cast<std::uint32_t>(std::ranges::find(files, file) - files.begin()), line};
  if (origin_.file == files.size()) {
    files.emplace_back(file);
  }
}

Node TapeBuilder::constant(double value, Rounding rounding) {
  if (!std::isfinite(value)) {
    throw InputError("a constant must be finite");
  }
  const Node size = intern_literal(Rational(value).get_str(), rounding);
  return value == 0 && std::signbit(value) ? apply(Op::neg, rounding, size) : size;
}

Node TapeBuilder::literal(std::string_view text, Rounding rounding) {
  const std::size_t slash = text.find('/');
  const auto numerator = parse_rational(text.substr(0, slash));
  const auto denominator =
      parse_rational(slash == std::string_view::npos ? "1" : text.substr(slash + 1));
  if (!numerator || !denominator || *denominator == 0) {
    throw InputError(quote(text) + " is not a number, or its exponent is too large");
  }
  return intern_literal(Rational(*numerator / *denominator).get_str(), rounding);
}

Node TapeBuilder::apply(Op op, Rounding rounding, Node a, Node b, Node c) {
  if (op == Op::convert && at(a).rounding == rounding) {
    return a;
  }
  if ((op == Op::add || op == Op::mul) && fingerprints_.at(b) < fingerprints_.at(a)) {
    std::swap(a, b);
  }
  const std::array<Node, 3> operands{a, b, c};
  const bool passes_on = operation_of(op).result == Operation::representable;
  Instruction instruction{op, rounding, {}, 0};
  for (std::size_t k = 0; k < arity(op); ++k) {
    const Rounding read = at(operands[k]).rounding;
    const bool must_fit = read == Rounding::exact || (passes_on && (op != Op::select || k > 0));
    if (must_fit && !includes(rounding, read)) {
      throw std::logic_error("a rounded " + std::string(name_of(op)) + " reads a wider operand");
    }
    instruction.operands[k] = operands[k];
  }
  return intern(instruction);
}

std::vector<Node>
TapeBuilder::splice(const Tape& tape, std::span<const Node> arguments,
                    std::optional<Rounding> rounding,
                    const std::function<std::optional<Node>(const Instruction&)>& rewrite) {
  if (arguments.size() != tape.input_count) {
    throw std::logic_error("a tape is spliced with the wrong number of arguments");
  }
  std::vector<Node> copy(tape.code.size());
  const Origin outer = origin_;
  for (std::size_t n = 0; n < copy.size(); ++n) {
    if (!tape.origins.empty()) {
      set_origin(tape.files[tape.origins[n].file], tape.origins[n].line);
    }
    const Instruction& instruction = tape.code[n];
    const Rounding applied = rounding.value_or(instruction.rounding);
    const auto [a, b, c] = instruction.operands;
    if (instruction.op == Op::input) {
      copy[n] = arguments[instruction.index];
    } else if (instruction.op == Op::constant) {
      copy[n] = intern_literal(tape.literals[instruction.index], applied);
    } else {
      const auto other =
          rewrite ? rewrite({instruction.op, applied, {copy[a], copy[b], copy[c]}}) : std::nullopt;
      copy[n] = other ? *other : apply(instruction.op, applied, copy[a], copy[b], copy[c]);
    }
  }
  origin_ = outer;
  return map_vector(tape.outputs, [&](Node output) { return copy[output]; });
}

Tape TapeBuilder::finish(std::span<const Node> outputs) const {
  constexpr Node unplaced = ~Node{0};
  Tape tape{.input_count = tape_.input_count, .files = tape_.files};
  std::vector<Node> moved_to(size(), unplaced);
  // Depth first, on a stack of its own: a tape can be deeper than the call stack.
  std::vector<Node> pending(outputs.rbegin(), outputs.rend());
  while (!pending.empty()) {
    const Node node = pending.back();
    Instruction instruction = at(node);
    for (std::size_t k = arity(instruction.op); k-- > 0;) {
      Node& operand = instruction.operands[k];
      if (moved_to[operand] == unplaced) {
        pending.push_back(operand);
      }
      operand = moved_to[operand];
    }
    if (pending.back() != node) {
      continue;
    }
    pending.pop_back();
    if (moved_to[node] != unplaced) {
      continue;
    }
    if (instruction.op == Op::constant) {
      instruction.index = static_cast<std::uint32_t>(tape.literals.size());
      tape.literals.push_back(literal_at(node));
    }
    moved_to[node] = static_cast<Node>(tape.code.size());
    tape.code.push_back(instruction);
    if (!tape.files.empty()) {
      tape.origins.push_back(tape_.origins[node]);
    }
  }
  for (const Node output : outputs) {
    tape.outputs.push_back(moved_to[output]);
  }
  return tape;
}

std::uint64_t TapeBuilder::fingerprint(const Instruction& instruction) const {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t word) {
    hash = (hash + word + 1) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29U;
  };
  mix(static_cast<std::uint64_t>(instruction.op));
  if (instruction.op == Op::input) {
    mix(instruction.index);
  } else if (instruction.op == Op::constant) {
    for (const char digit : tape_.literals[instruction.index]) {
      mix(static_cast<unsigned char>(digit));
    }
  }
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    mix(fingerprints_[instruction.operands[k]]);
  }
  return hash;
}

Node TapeBuilder::intern(const Instruction& instruction) {
  const Op op = instruction.op;
  if (is_fixed(instruction.rounding) && (op == Op::eps || op == Op::tiny || op == Op::ulp_base)) {
    throw std::logic_error(std::string(name_of(op)) + " cannot have a fixed format");
  }
  const auto [place, is_new] = nodes_.try_emplace(instruction, static_cast<Node>(size()));
  if (is_new) {
    fingerprints_.push_back(fingerprint(instruction));
    tape_.code.push_back(instruction);
    tape_.origins.push_back(origin_);
  }
  return place->second;
}

Node TapeBuilder::intern_literal(const std::string& lowest_terms, Rounding rounding) {
  const auto [place, is_new] =
      literal_indices_.try_emplace(lowest_terms, static_cast<std::uint32_t>(tape_.literals.size()));
  if (is_new) {
    tape_.literals.push_back(lowest_terms);
  }
  return intern({Op::constant, rounding, {}, place->second});
}

std::string Tape::place_of(Node node) const {
  return origins.empty() || origins[node].line == 0
             ? ""
             : printable(files[origins[node].file]) + ':' + std::to_string(origins[node].line);
}

Tape without_rounding(const Tape& tape) {
  TapeBuilder builder;
  std::vector<Rounding> roundings(tape.input_count, Rounding::subject);
  for (const Instruction& instruction : tape.code) {
    if (instruction.op == Op::input && is_fixed(instruction.rounding)) {
      roundings[instruction.index] = instruction.rounding;
    }
  }
  const auto inputs = map_vector(roundings, [&](Rounding own) { return builder.input(own); });
  return builder.finish(builder.splice(tape, inputs, Rounding::exact));
}

} // namespace ulpgauge
