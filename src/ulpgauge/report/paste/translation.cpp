#include "ulpgauge/report/paste/translation.hpp"

#include <algorithm>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/tape/expression_syntax.hpp"
#include "ulpgauge/tape/tensor_algebra.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge::paste {
namespace {

using expression::Step;

struct Value {
  Shape shape;
  Code code;
};

Code everywhere(const std::string& text) { return {text, text, text}; }

std::string kind_of(const Shape& shape) { return shape.size() == 1 ? "s" : "m"; }

/// The engine's own algebra, run on placeholders, gives each result's shape and refuses wrong ones.
Tensor placeholder(const Shape& shape) {
  return {shape, TraceScope::builder().inputs(shape.size(), Rounding::exact)};
}

/// In decimal and with a point, as all three languages read a double.
Value number(const std::string& text) {
  const auto value = parse_number(text, Format::binary64());
  if (!value || !value->is_finite()) {
    throw InputError("no double holds " + text);
  }
  const std::string digits = report::exactly(value->to_double());
  return {{}, everywhere(digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits)};
}

Value sliced(const Value& whole, const std::string& slices) {
  const Tensor tensor = placeholder(whole.shape);
  const Tensor part = expression::index(tensor, slices);
  const auto place_of = [&](Node node) {
    const auto at = static_cast<std::size_t>(
        std::find(tensor.nodes.begin(), tensor.nodes.end(), node) - tensor.nodes.begin());
    return std::pair(at / whole.shape.columns, at % whole.shape.columns);
  };
  const auto [row, column] = place_of(part.nodes.front());
  const std::size_t rows = place_of(part.nodes.back()).first - row + 1;
  const std::size_t columns = part.nodes.size() / rows;
  if (part.shape == whole.shape) {
    return whole;
  }
  constexpr std::array of_matrix{"entry of matrix", "row of matrix", "column of matrix",
                                 "block of matrix"};
  const char* const of_vector = rows == 1 ? "entry of vector" : "rows of vector";
  const char* const key = whole.shape.columns == 1
                              ? of_vector
                              : of_matrix.at((rows > 1 ? 2U : 0U) + (columns > 1 ? 1U : 0U));
  return {part.shape,
          render(key, whole.code, {}, {rows, columns, whole.shape.columns, row, column})};
}

Code listed(std::span<const Value> items, std::size_t size) {
  if (items.size() == 1) {
    return items.front().code;
  }
  const bool all_scalars = items.size() == size;
  Code list;
  for (const Value& item : items) {
    const Code part = all_scalars ? item.code : render("part " + kind_of(item.shape), item.code);
    list = &item == items.data() ? part : render("comma", list, part);
  }
  return render(all_scalars ? "list of scalars" : "list of parts", list, {}, {size});
}

Value call(const std::string& function, std::span<const Value> operands) {
  std::vector<Tensor> tensors;
  std::string key = function + " ";
  for (const Value& operand : operands) {
    tensors.push_back(placeholder(operand.shape));
    key += kind_of(operand.shape);
  }
  const Shape shape = expression::call(function, tensors).shape;
  if (function == "[]") {
    return {shape, listed(operands, shape.size())};
  }
  if (function == "inv" && shape.rows != 3) {
    throw InputError("only a 3x3 inverse has a translation");
  }
  if (function == "cond") {
    const std::array inverse{call("inv", operands)};
    return call("*", std::array{call("norm", operands), call("norm", inverse)});
  }
  if (operands.size() > 2) {
    const Value others = call(function, operands.first(2));
    std::vector<Value> fewer(operands.begin() + 1, operands.end());
    fewer.front() = others;
    return call(function, fewer);
  }
  return {shape, render(key, operands.front().code, operands.back().code,
                        {shape.rows, shape.columns, operands.front().shape.columns})};
}

class Translator {
public:
  explicit Translator(Vocabulary vocabulary) : vocabulary_(std::move(vocabulary)) {}

  Translation define(const std::string& name) {
    result_.shape = look_up(name).shape;
    return std::move(result_);
  }

private:
  Value evaluate(const std::string& text) {
    std::vector<Value> stack;
    for (const Step& step : expression::parse(text)) {
      Value value;
      std::size_t used = 1;
      switch (step.kind) {
      case Step::Kind::number: value = number(step.text), used = 0; break;
      case Step::Kind::name: value = look_up(step.text), used = 0; break;
      case Step::Kind::index: value = sliced(stack.back(), step.text); break;
      case Step::Kind::power:
        value.code =
            render("^ " + kind_of(stack.back().shape), stack.back().code,
                   everywhere(std::to_string(std::strtol(step.text.c_str(), nullptr, 10))));
        break;
      case Step::Kind::call:
        used = step.operands;
        value = call(step.text, std::span(stack).last(used));
      }
      result_.uses_arrays = result_.uses_arrays || value.shape.size() > 1;
      stack.resize(stack.size() - used);
      stack.push_back(std::move(value));
    }
    return stack.back();
  }

  Value look_up(const std::string& name) {
    if (!known_.contains(name)) {
      const Value value = introduce(name);
      known_[name] = value;
    }
    return known_[name];
  }

  Value introduce(const std::string& name) {
    if (const auto given = vocabulary_.given.find(name); given != vocabulary_.given.end()) {
      const std::string theirs = name.starts_with("out") ? "exact" + name.substr(3) : name;
      result_.takes.emplace_back(theirs, given->second);
      return {given->second, everywhere(theirs)};
    }
    Value value;
    if (vocabulary_.powers_of_two.contains(name)) {
      value.code =
          render("two to the", everywhere(std::to_string(vocabulary_.powers_of_two[name])));
    } else if (const auto definition = vocabulary_.definitions.extract(name)) {
      // Taken out, so that a name defined through itself is unknown the second time.
      value = evaluate(definition.mapped());
    } else {
      throw InputError(name + " has no translation");
    }
    result_.statements.push_back(render("let " + kind_of(value.shape), value.code, everywhere(name),
                                        {value.shape.rows, value.shape.columns}));
    return {value.shape, everywhere(name)};
  }

  Vocabulary vocabulary_;
  std::map<std::string, Value> known_;
  Translation result_;
};

} // namespace

Translation translate(const std::string& name, Vocabulary vocabulary) {
  TapeBuilder builder;
  const TraceScope tracing(builder);
  return Translator(std::move(vocabulary)).define(name);
}

} // namespace ulpgauge::paste
