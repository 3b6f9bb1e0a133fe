#include "ulpgauge/prove/analyser/scaling.hpp"

#include "ulpgauge/prove/analyser/identity.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge::analyser {
namespace {

/// A node has degree d if scaling the marked inputs by t > 0 scales it by t^d.
using Degree = std::optional<int>;
using Degrees = std::vector<Degree>;

/// Higher degrees are given up, which keeps repeated squaring within an int.
constexpr int max_degree = 64;

/// Of an operation whose operands all have a degree.
Degree derive(const Tape& tape, const Instruction& instruction, const Degrees& degrees) {
  // A literal zero has every degree.
  const auto is_zero = [&](Node node) {
    return tape.code[node].op == Op::constant && tape.literals[tape.code[node].index] == "0";
  };
  const auto common = [&](Node a, Node b) {
    if (is_zero(a)) {
      return degrees[b];
    }
    return is_zero(b) || degrees[a] == degrees[b] ? degrees[a] : Degree();
  };
  const auto [a, b, c] = instruction.operands;
  const int first = *degrees[a];
  switch (instruction.op) {
  case Op::convert:
  case Op::neg:
  case Op::abs: return first;
  case Op::sqrt: return first % 2 == 0 ? Degree(first / 2) : Degree();
  case Op::add:
  case Op::sub:
  case Op::min:
  case Op::max: return common(a, b);
  case Op::mul: return first + *degrees[b];
  case Op::div: return first - *degrees[b];
  case Op::fma: return degrees[c] == first + *degrees[b] ? degrees[c] : Degree();
  case Op::select: return first == 0 ? common(b, c) : Degree();
  default: return {};
  }
}

/// Of each node. `allowed(instruction, degree)` is asked of each operation that reads a degree
/// other than 0.
Degrees degrees_of(const Tape& tape, const std::vector<bool>& inputs,
                   bool (*allowed)(const Instruction&, int)) {
  Degrees degrees;
  for (const Instruction& instruction : tape.code) {
    bool known = true;
    bool varies = false;
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      known = known && degrees[instruction.operands[k]].has_value();
      varies = varies || degrees[instruction.operands[k]] != 0;
    }
    Degree degree = instruction.op == Op::input && inputs[instruction.index] ? 1 : 0;
    if (varies) {
      degree = known ? derive(tape, instruction, degrees) : Degree();
      if (degree && (std::abs(*degree) > max_degree || !allowed(instruction, *degree))) {
        degree.reset();
      }
    }
    degrees.push_back(degree);
  }
  return degrees;
}

/// With operands of degree 0 or 1 and a result of degree 1, these operations are linear.
bool is_linear(const Instruction& instruction, int degree) {
  constexpr std::array linear{Op::neg, Op::add, Op::sub, Op::mul, Op::div, Op::fma, Op::select};
  return degree == 1 && instruction.rounding == Rounding::subject &&
         std::find(linear.begin(), linear.end(), instruction.op) != linear.end();
}

bool is_norm(const Tape& base, Node node, const std::vector<bool>& inputs) {
  TapeBuilder builder;
  const std::vector<Node> arguments = builder.inputs(inputs.size());
  Tape whole = base;
  whole.outputs = {node};
  const Tape term = builder.finish(builder.splice(whole, arguments));
  Node sum = builder.constant(0, Rounding::exact);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i]) {
      const Node square = builder.apply(Op::mul, Rounding::exact, arguments[i], arguments[i]);
      sum = builder.apply(Op::add, Rounding::exact, sum, square);
    }
  }
  const Node norm = builder.apply(Op::sqrt, Rounding::exact, sum);
  // Real arithmetic says nothing of a rounded operation, and a longer tape is not worth expanding.
  const auto rounds = [](const Instruction& instruction) {
    return instruction.op != Op::input && instruction.rounding != Rounding::exact;
  };
  return term.code.size() <= 5 * inputs.size() + 2 &&
         std::none_of(term.code.begin(), term.code.end(), rounds) &&
         provably_equal(term, builder.finish({&norm, 1}), std::array<std::size_t, 1>{});
}

std::vector<Node> split_base(const Tape& base, Node unit, const std::vector<bool>& inputs) {
  // Rounding is not homogeneous.
  const Degrees degrees =
      degrees_of(base, inputs, [](const Instruction& instruction, int /*degree*/) {
        return instruction.rounding == Rounding::exact;
      });
  if (degrees[unit] == 1) {
    return {unit};
  }
  const Instruction& sum = base.code[unit];
  if (sum.op == Op::add && sum.rounding == Rounding::exact) {
    for (std::size_t k = 0; k < 2; ++k) {
      if (degrees[sum.operands[k]] == 1 && degrees[sum.operands[1 - k]] == 0) {
        return {sum.operands[k], sum.operands[1 - k]};
      }
    }
  }
  return {};
}

/// The face on which input `lead` is the largest, with a size in `size` and the sign given.
Box face(const std::vector<bool>& inputs, Box box, std::size_t lead, DoubleInterval size,
         double sign) {
  for (std::size_t i = 0; i < box.size(); ++i) {
    if (inputs[i]) {
      DoubleInterval ratio{box[i].lo < 0 ? -1.0 : 0.0, box[i].hi > 0 ? 1.0 : 0.0};
      if (size.lo > 0 && (box[i] / size).is_finite()) {
        ratio = max(min(box[i] / size, {1, 1}), {-1, -1});
      }
      box[i] = ratio;
    }
  }
  box[lead] = {sign, sign};
  return box;
}

} // namespace

std::optional<Scaling> find_scaling(const Tape& subject, Node output, const Tape& base, Node unit,
                                    const std::vector<bool>& inputs, const Box& domain) {
  Scaling scaling{inputs, {}, split_base(base, unit, inputs)};
  if (scaling.base_terms.empty()) {
    return {};
  }
  const Degrees degrees = degrees_of(subject, inputs, is_linear);
  bool varies = false;
  for (std::size_t i = 0; i < domain.size(); ++i) {
    if (inputs[i]) {
      varies = varies || !domain[i].is_point();
      scaling.subject.reach = add_up(scaling.subject.reach, domain[i].magnitude());
    }
  }
  // The model of a sum needs terms of the subject's format.
  const auto has_own_format = [&](const Instruction& instruction) {
    return instruction.op == Op::input && inputs[instruction.index] &&
           instruction.rounding != Rounding::subject;
  };
  if (degrees[output] != 1 || !varies || std::ranges::any_of(subject.code, has_own_format)) {
    return {};
  }
  for (Node n = 0; n < subject.code.size(); ++n) {
    scaling.subject.nodes.push_back(degrees[n] == 1);
  }
  scaling.is_norm = is_norm(base, scaling.base_terms[0], inputs);
  return scaling;
}

std::vector<Box> unit_faces(const std::vector<bool>& inputs, const Box& domain) {
  double least = 0; // of max|f_i|
  for (std::size_t i = 0; i < domain.size(); ++i) {
    least = std::max(least, inputs[i] ? domain[i].mignitude() : 0);
  }
  std::vector<Box> faces;
  for (std::size_t i = 0; i < domain.size(); ++i) {
    for (const double sign : {1.0, -1.0}) {
      const double most = sign > 0 ? domain[i].hi : -domain[i].lo;
      if (inputs[i] && most > 0 && most >= least) {
        faces.push_back(face(inputs, domain, i, {least, most}, sign));
      }
    }
  }
  return faces;
}

} // namespace ulpgauge::analyser
