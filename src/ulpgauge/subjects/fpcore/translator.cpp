#include "ulpgauge/subjects/fpcore/translator.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::fpcore {
namespace {

/// A literal such as 1e-20000 is short to write and long to hold.
constexpr std::size_t max_literal_bytes = 8U << 20U;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

const std::string& head(const Datum& form) { return form.items[0].text; }
std::span<const Datum> operands(const Datum& form) { return std::span(form.items).subspan(1); }

void require_operands(const Datum& form, std::size_t count) {
  if (operands(form).size() != count) {
    throw Malformed(form, fmt::format("{} takes {} operand{}, but has {}", quote(head(form)), count,
                                      count == 1 ? "" : "s", operands(form).size()));
  }
}

const std::string& name_in(const Datum& datum) {
  if (datum.kind != Datum::Kind::atom || datum.is_numeral()) {
    throw Malformed(datum, "a name is expected here");
  }
  return datum.text;
}

/// The X of (! :precision real (pow 2 (floor (log2 (fmax (fabs X) TINY))))), which is how an export
/// spells the power of two at or below X; null for anything else.
const Datum* binade_operand(const Annotated& annotated, const Format& format) {
  const Datum* at = annotated.is_real() ? annotated.body : nullptr;
  // Each form's items, with an empty one where the next form stands.
  const std::vector<std::vector<std::string>> forms{
      {"pow", "2", ""},
      {"floor", ""},
      {"log2", ""},
      {"fmax", "", fmt::format("0x1p{}", format.emin)},
      {"fabs", ""}};
  const auto matches = [](const std::string& word, const Datum& item) {
    return word.empty() || item.is(word);
  };
  for (const std::vector<std::string>& form : forms) {
    if (at == nullptr ||
        !std::equal(form.begin(), form.end(), at->items.begin(), at->items.end(), matches)) {
      return nullptr;
    }
    at = &*(at->items.begin() + (std::find(form.begin(), form.end(), "") - form.begin()));
  }
  return at;
}

} // namespace

Translator::Translator(std::span<const Datum> arguments, const Format& format,
                       std::size_t& literal_bytes)
    : format_(format), literal_bytes_(&literal_bytes) {
  for (const Datum& argument : arguments) {
    if (argument.is_list()) {
      throw Unsupported{"an argument that is an array or has an annotation"};
    }
    if (!scope_.try_emplace(name_in(argument), std::vector<Value>{{builder_.input()}}).second) {
      throw Malformed(argument, "the argument " + quote(argument.text) + " is repeated");
    }
  }
}

Tape Translator::number(const Datum& expression, Rounding rounding) {
  is_real_ = rounding == Rounding::exact;
  const Value result = translate(expression, rounding);
  if (result.is_condition) {
    throw Unsupported{"a result that is a condition"};
  }
  return builder_.finish({&result.node, 1});
}

Tape Translator::precondition(const Datum& expression) {
  is_real_ = true;
  const Node result = expect(true, expression, Rounding::exact);
  return builder_.finish({&result, 1});
}

Translator::Value Translator::translate(const Datum& datum, Rounding rounding) {
  if (datum.kind == Datum::Kind::atom) {
    return atom(datum, rounding);
  }
  if (datum.items.empty()) {
    throw Malformed(datum, "an expression is expected here");
  }
  const std::string& name = name_in(datum.items[0]);
  if (name == "let" || name == "let*") {
    return let(datum, rounding);
  }
  if (name == "if") {
    return branch(datum, rounding);
  }
  if (name == "!") {
    return annotation(datum, rounding);
  }
  if (is_among(name, {"<", "<=", ">", ">=", "==", "!="})) {
    return {comparison(datum, rounding), true};
  }
  if (is_among(name, {"and", "or", "not", "isfinite"})) {
    return {logic(datum, rounding), true};
  }
  return {arithmetic(datum, rounding)};
}

Node Translator::expect(bool is_condition, const Datum& datum, Rounding rounding) {
  const Value value = translate(datum, rounding);
  if (value.is_condition != is_condition) {
    throw Malformed(datum, is_condition ? "a condition is expected here, and not a number"
                                        : "a number is expected here, and not a condition");
  }
  return value.node;
}

Translator::Value Translator::atom(const Datum& datum, Rounding rounding) {
  if (datum.is_numeral()) {
    return {literal(datum, rounding)};
  }
  if (const auto bound = scope_.find(datum.text); bound != scope_.end() && !bound->second.empty()) {
    return bound->second.back();
  }
  if (datum.is("TRUE") || datum.is("FALSE")) {
    return {builder_.constant(datum.is("TRUE") ? 1 : 0, rounding), true};
  }
  for (const Operation& row : all_operations()) {
    if (row.arity == 0 && datum.is(row.fpcore)) {
      return {builder_.apply(row.id, rounding)};
    }
  }
  if (is_among(datum.text, {"E", "LOG2E", "LOG10E", "LN2", "LN10", "PI_2", "PI_4", "M_1_PI",
                            "M_2_PI", "M_2_SQRTPI", "SQRT2", "SQRT1_2", "INFINITY", "NAN"})) {
    throw Unsupported{"the constant " + quote(datum.text)};
  }
  throw Malformed(datum, quote(datum.text) + " is not defined");
}

Node Translator::literal(const Datum& datum, Rounding rounding) {
  Node node = 0;
  try {
    node = builder_.literal(datum.text, rounding);
  } catch (const InputError& error) {
    throw Malformed(datum, error.what());
  }
  *literal_bytes_ += builder_.literal_at(node).size();
  if (*literal_bytes_ > max_literal_bytes) {
    throw Malformed(datum, fmt::format("written out, the file's numbers have over {} digits",
                                       max_literal_bytes));
  }
  return node;
}

Translator::Value Translator::let(const Datum& form, Rounding rounding) {
  require_operands(form, 2);
  const Datum& bindings = form.items[1];
  if (!bindings.is_list()) {
    throw Malformed(bindings, "a list of bindings is expected here");
  }
  const bool in_turn = head(form) == "let*";
  std::vector<Value> values;
  for (const Datum& binding : bindings.items) {
    if (binding.items.size() != 2) {
      throw Malformed(binding, "a binding is written [NAME EXPRESSION]");
    }
    const std::string& name = name_in(binding.items[0]);
    values.push_back(translate(binding.items[1], rounding));
    if (in_turn) {
      scope_[name].push_back(values.back());
    }
  }
  for (std::size_t k = 0; !in_turn && k < values.size(); ++k) {
    scope_[head(bindings.items[k])].push_back(values[k]);
  }
  const Value result = translate(form.items[2], rounding);
  for (const Datum& binding : bindings.items) {
    scope_[head(binding)].pop_back();
  }
  return result;
}

Translator::Value Translator::branch(const Datum& form, Rounding rounding) {
  require_operands(form, 3);
  const Node condition = expect(true, form.items[1], rounding);
  const Value yes = translate(form.items[2], rounding);
  const Node no = expect(yes.is_condition, form.items[3], rounding);
  return {unrounded(Op::select, {condition, yes.node, no}), yes.is_condition};
}

Translator::Value Translator::annotation(const Datum& form, Rounding rounding) {
  const Annotated annotated(form, 1);
  if (const Datum* operand = binade_operand(annotated, format_)) {
    const Node size = expect(false, *operand, rounding);
    if (is_fixed(builder_.at(size).rounding)) {
      throw Unsupported{"the precision 'real'"};
    }
    return {unrounded(Op::ulp_base, {size})};
  }
  if (is_real_ && annotated.is_real()) {
    return translate(*annotated.body, Rounding::exact);
  }
  // The format is fixed even if it is the core's own, since --format replaces only that.
  const std::optional<Format> format = annotated.format();
  return translate(*annotated.body, format ? fixed_rounding(*format) : rounding);
}

Node Translator::arithmetic(const Datum& form, Rounding rounding) {
  // Of the rows with this name, such as the two of "-", the one with that arity, or else the last.
  const Operation* found = nullptr;
  for (const Operation& row : all_operations()) {
    if (row.fpcore == head(form) && row.arity > 0 &&
        (found == nullptr || found->arity != operands(form).size())) {
      found = &row;
    }
  }
  if (found == nullptr) {
    throw Unsupported{quote(head(form))};
  }
  const Op op = found->id;
  require_operands(form, arity(op));
  std::vector<Node> in;
  for (const Datum& operand : operands(form)) {
    in.push_back(expect(false, operand, rounding));
  }
  if (can_round(op)) {
    return rounded(op, rounding, in);
  }
  const Node result =
      op == Op::min || op == Op::max ? extreme(op, in[0], in[1]) : unrounded(op, in);
  return includes(rounding, builder_.at(result).rounding)
             ? result
             : rounded(Op::convert, rounding, {&result, 1});
}

Node Translator::comparison(const Datum& form, Rounding rounding) {
  const std::string& name = head(form);
  if (operands(form).size() < 2) {
    require_operands(form, 2);
  }
  if (name == "!=" && operands(form).size() > 2) {
    throw Unsupported{"'!=' on more than two numbers"};
  }
  const bool descends = name[0] == '>';
  const Op order = name.size() == 1 ? Op::less : Op::less_equal;
  const Op op = descends || name[0] == '<' ? order : Op::equal;
  std::optional<Node> all;
  Node left = expect(false, form.items[1], rounding);
  for (const Datum& operand : operands(form).subspan(1)) {
    const Node right = expect(false, operand, rounding);
    const Node link = descends ? unrounded(op, {right, left}) : unrounded(op, {left, right});
    all = all ? unrounded(Op::min, {*all, link}) : link;
    left = right;
  }
  return name == "!=" ? negation(*all) : *all;
}

Node Translator::logic(const Datum& form, Rounding rounding) {
  const std::string& name = head(form);
  if (name == "not" || name == "isfinite") {
    require_operands(form, 1);
    const Node operand = expect(name == "not", form.items[1], rounding);
    return name == "not" ? negation(operand) : unrounded(Op::is_finite, {operand});
  }
  std::optional<Node> all;
  for (const Datum& operand : operands(form)) {
    const Node next = expect(true, operand, rounding);
    // A select, so that an operand which is not reached need have no value.
    const bool is_and = name == "and";
    all = all ? unrounded(Op::select, {*all, is_and ? next : *all, is_and ? *all : next}) : next;
  }
  return all ? *all : builder_.constant(name == "and" ? 1 : 0, rounding);
}

Node Translator::negation(Node condition) {
  return unrounded(Op::sub, {builder_.constant(1, builder_.at(condition).rounding), condition});
}

/// C's fmin or fmax, which ignore a NaN. Ours ignore only one in `b`, so a NaN in `a` is replaced.
Node Translator::extreme(Op op, Node a, Node b) {
  if (builder_.at(a).op != Op::constant && builder_.at(a).rounding != Rounding::exact) {
    // The analyser cannot decide a == a, but it knows that a is finite, and so never asks.
    const Node unless_nan = unrounded(Op::select, {unrounded(Op::equal, {a, a}), a, b});
    a = unrounded(Op::select, {unrounded(Op::is_finite, {a}), a, unless_nan});
  }
  return unrounded(op, {a, b});
}

Node Translator::rounded(Op op, Rounding rounding, std::span<const Node> operands) {
  std::array<Node, 3> in{};
  for (std::size_t k = 0; k < operands.size(); ++k) {
    in[k] = operands[k];
    if (rounding != Rounding::exact && builder_.at(in[k]).rounding == Rounding::exact) {
      throw Unsupported{"a rounding context around a real operand"};
    }
  }
  return builder_.apply(op, rounding, in[0], in[1], in[2]);
}

/// An operation that is exact in a format that holds its operands, whatever the core's format is.
Node Translator::unrounded(Op op, std::vector<Node> operands) {
  constexpr Rounding widest = fixed_rounding(Format::mpfr(Format::max_precision).wide());
  // A rounded select can read its condition in any format.
  const bool skips_condition =
      op == Op::select && builder_.at(operands[0]).rounding != Rounding::exact;
  const auto held = std::span(operands).subspan(skips_condition ? 1 : 0);
  Rounding common = builder_.at(held[0]).rounding;
  for (const Node node : held) {
    const Rounding own = builder_.at(node).rounding;
    const std::array choices{common, own, Rounding::wide};
    const auto* const holds_both = std::ranges::find_if(choices, [&](Rounding choice) {
      return includes(choice, common) && includes(choice, own);
    });
    common = holds_both != choices.end() ? *holds_both : widest;
  }
  for (Node& node : held) {
    if (operation_of(op).result != Operation::truth &&
        !includes(common, builder_.at(node).rounding)) {
      node = builder_.apply(Op::convert, common, node);
    }
  }
  return rounded(op, common, operands);
}

} // namespace ulpgauge::fpcore
