#include "ulpgauge/report/paste/function.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::paste {
namespace {

constexpr std::size_t most_statements = 2000;
/// A longer value gets a name, even if it is read only once.
constexpr std::size_t longest_operand = 56;

/// What a language puts around the statements. Each pair is for a scalar and for an array.
struct Frame {
  std::array<std::string_view, 2> type;
  std::string_view parameter;
  std::string_view head;
  /// For each parameter.
  std::string_view opening;
  std::array<std::string_view, 2> result;
};

// A Python float throws on division by zero, and NumPy's does not.
constexpr std::array<Frame, languages.size()> frames{{
    {{"double", "Eigen::Matrix<double, {m}, {n}>"},
     "const {type}& {name}",
     "const auto {name} = []({list}) -> {type} {{\n",
     "",
     {"    return {list};\n}};", "    return ({type}() << {list}).finished();\n}};"}},
    {{"", "{m}, {n}"},
     "{name}",
     "@np.errstate(all='ignore')\ndef {name}({list}):\n",
     "    {name} = np.float64({name})\n",
     {"    return {list}", "    return np.reshape([{list}], ({type})).squeeze()"}},
    {{"f64", "[f64; {s}]"},
     "{name}: {type}",
     "#[allow(unused_parens, non_snake_case)]\nfn {name}({list}) -> {type} {{\n",
     "",
     {"    {list}\n}}", "    [{list}]\n}}"}},
}};

std::string framed(std::string_view form, const Frame& frame, const Shape& shape,
                   const std::string& name, const std::string& list = "") {
  const std::string type =
      fmt::format(fmt::runtime(frame.type.at(shape.size() == 1 ? 0 : 1)), fmt::arg("m", shape.rows),
                  fmt::arg("n", shape.columns), fmt::arg("s", shape.size()));
  return fmt::format(fmt::runtime(form), fmt::arg("type", type), fmt::arg("name", name),
                     fmt::arg("list", list));
}

std::string identifier_of(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '_');
  return name.empty() || std::isdigit(name[0]) != 0 ? 'x' + name : name;
}

/// A tape with its constants worked out, and without the operations that they make idle.
struct FoldedTape {
  FoldedTape(Tape whole, const Format& format)
      : tape(std::move(whole)), constants(tape.code.size()), readers(tape.code.size()) {
    fold(format);
    for (const Node output : tape.outputs) {
      ++readers[output];
    }
    for (auto n = static_cast<Node>(readers.size()); n-- > 0;) {
      for (const Node operand : readers[n] > 0 && !constants[n] ? operands(n) : Operands()) {
        ++readers[operand];
      }
    }
  }

  using Operands = std::span<const Node>;
  [[nodiscard]] Operands operands(Node node) const {
    return Operands(tape.code[node].operands).first(arity(tape.code[node].op));
  }

  /// The operand that an instruction only passes on, or else `node`.
  [[nodiscard]] Node passed_on(Node node) const {
    const auto [a, b, c] = tape.code[node].operands;
    switch (tape.code[node].op) {
    case Op::convert: return a;
    case Op::add: return constants[a] == 0.0 ? b : constants[b] == 0.0 ? a : node;
    case Op::mul:
      return constants[a] == 1.0 || constants[b] == 0.0   ? b
             : constants[b] == 1.0 || constants[a] == 0.0 ? a
                                                          : node;
    case Op::select: return !constants[a] ? node : *constants[a] != 0 ? b : c;
    default: return node;
    }
  }

  void fold(const Format& format) {
    const PrecisionScope precision(256);
    Tape every_node = tape;
    every_node.outputs.resize(tape.code.size());
    std::iota(every_node.outputs.begin(), every_node.outputs.end(), 0);
    IntervalMachine machine(every_node, format);
    machine.load(std::vector<Real>(tape.input_count));
    machine.enclose();
    std::vector<Node> same(tape.code.size());
    for (Node n = 0; n < same.size(); ++n) {
      Instruction& instruction = tape.code[n];
      for (Node& operand : instruction.operands) {
        operand = same[operand];
      }
      const auto is_constant = [&](Node operand) { return constants[operand].has_value(); };
      if (instruction.op == Op::is_finite ||
          (instruction.op != Op::input && std::ranges::all_of(operands(n), is_constant))) {
        const Interval& value = machine.enclosure(n);
        const bool is_true = instruction.op == Op::is_finite && !is_constant(operands(n)[0]);
        constants[n] = is_true ? 1 : value.is_bounded() ? static_cast<double>(value) : NAN;
      }
      same[n] = constants[n] ? n : passed_on(n);
    }
    for (Node& output : tape.outputs) {
      output = same[output];
    }
  }

  Tape tape;
  std::vector<std::optional<double>> constants;
  /// 0 for a node that nothing needs.
  std::vector<std::size_t> readers;
};

class FunctionWriter {
public:
  FunctionWriter(const Tape& tape, std::span<const Group> inputs, const Format& format)
      : folded_(tape, format), tiny_(literal(std::ldexp(1.0, format.emin))),
        values_(tape.code.size()) {
    std::size_t first = 0;
    for (const Group& group : inputs) {
      take(group, first);
      first += group.columns.size();
    }
    for (Node n = 0; n < values_.size(); ++n) {
      if (folded_.readers[n] > 0 && tape.code[n].op != Op::input) {
        write(n);
      }
    }
  }

  Function finish(const std::string& name, const Shape& shape) && {
    std::vector<Code> results;
    for (const Node output : folded_.tape.outputs) {
      const Code result = render("infinite if nan", values_[output]);
      results.push_back(shape.size() == 1 ? result : named(result));
    }
    Function function{.takes = std::move(takes_), .shape = shape};
    for (std::size_t k = 0; k < frames.size(); ++k) {
      const Frame& frame = frames.at(k);
      std::vector<std::string> parameters;
      std::string body;
      for (const auto& [theirs, own_shape] : function.takes) {
        parameters.push_back(framed(frame.parameter, frame, own_shape, theirs + '_'));
        body += framed(frame.opening, frame, own_shape, theirs + '_');
      }
      for (const Code& statement : statements_) {
        body += "    " + statement.at(k) + '\n';
      }
      const auto list = map_vector(results, [&](const Code& result) { return result.at(k); });
      function.definition.at(k) =
          framed(frame.head, frame, shape, name, join(parameters, ", ")) + body +
          framed(frame.result.at(shape.size() == 1 ? 0 : 1), frame, shape, name, join(list, ", "));
    }
    const auto names = map_vector(function.takes, [](const auto& taken) { return taken.first; });
    function.call = fmt::format("{}({})", name, join(names, ", "));
    return function;
  }

private:
  /// A parameter ends in an underscore, so that it is no keyword and no name of the function's own.
  void take(const Group& group, std::size_t first) {
    const std::string name = identifier_of(group.name);
    const std::size_t width = group.shape.columns;
    bool is_read = false;
    for (Node n = 0; n < values_.size(); ++n) {
      const Instruction& instruction = folded_.tape.code[n];
      const std::size_t place = instruction.index - first;
      if (instruction.op == Op::input && folded_.readers[n] > 0 && place < group.columns.size()) {
        is_read = true;
        values_[n] =
            group.columns.size() == 1
                ? everywhere(name + '_')
                : render(width == 1 ? "entry of vector" : "entry of matrix", everywhere(name + '_'),
                         {}, {1, 1, width, place / width, place % width});
      }
    }
    if (!is_read) {
      return;
    }
    if (std::ranges::any_of(takes_, [&](const auto& taken) { return taken.first == name; })) {
      throw InputError(name + " would mean two things");
    }
    takes_.emplace_back(name, group.shape);
  }

  Code named(const Code& value) {
    if (statements_.size() == most_statements) {
      throw InputError("the translation is too long");
    }
    Code name = everywhere(fmt::format("t{}", statements_.size()));
    statements_.push_back(render("let s", value, name));
    return name;
  }

  [[nodiscard]] Code spelled(const Instruction& instruction) const {
    const Operation& row = operation_of(instruction.op);
    const auto [a, b, c] = instruction.operands;
    switch (row.id) {
    case Op::add: return render("+ ss", values_[a], render("term s", values_[b]));
    case Op::fma: return render("+ ss", values_[c], render("* ss", values_[a], values_[b]));
    case Op::select: return render("if", values_[a], render("arms", values_[b], values_[c]));
    case Op::ulp_base:
      return render("binade s", render("max ss", render("abs s", values_[a]), tiny_));
    default: break;
    }
    const bool is_operator = !row.fpcore.empty() && std::isalpha(row.fpcore[0]) == 0;
    return render(
        fmt::format("{} {}", is_operator ? row.fpcore : row.name, row.arity == 1 ? "s" : "ss"),
        values_[a], values_[b]);
  }

  void write(Node node) {
    if (const std::optional<double>& constant = folded_.constants[node]) {
      values_[node] = literal(*constant);
      return;
    }
    const Instruction& instruction = folded_.tape.code[node];
    const Code value = spelled(instruction);
    const bool needs_name = folded_.readers[node] > 1 || instruction.op == Op::select ||
                            value.front().size() > longest_operand;
    values_[node] = needs_name ? named(value) : value;
  }

  FoldedTape folded_;
  Code tiny_;
  /// How the code refers to each node.
  std::vector<Code> values_;
  std::vector<Code> statements_;
  std::vector<std::pair<std::string, Shape>> takes_;
};

} // namespace

Function function_of(const std::string& name, const Tape& tape, std::span<const Group> inputs,
                     const Shape& shape, const Format& format) {
  // No statement holds this many operations.
  if (tape.code.size() > longest_operand * most_statements) {
    throw InputError("the translation is too long");
  }
  return FunctionWriter(tape, inputs, format).finish(name, shape);
}

} // namespace ulpgauge::paste
