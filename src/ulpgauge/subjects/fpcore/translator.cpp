#include "ulpgauge/subjects/fpcore/translator.hpp"

#include <algorithm>
#include <charconv>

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

int whole_number(const Datum& datum) {
  int value = 0;
  const char* const end = datum.text.data() + datum.text.size();
  return std::from_chars(datum.text.data(), end, value).ptr == end ? value : 0;
}

Format read_precision(const Datum& datum) {
  if (datum.is("binary32") || datum.is("binary64")) {
    return Format::parse(datum.text);
  }
  if (datum.items.size() == 3 && datum.items[0].is("float")) {
    const int exponent_bits = whole_number(datum.items[1]);
    const long bits = static_cast<long>(whole_number(datum.items[2])) - exponent_bits;
    if (exponent_bits == 8 && bits == 24) {
      return Format::binary32();
    }
    if (is_among(datum.items[1].text, {"11", "15"}) && bits >= Format::min_precision &&
        bits <= Format::max_precision) {
      const int emax = (1 << (exponent_bits - 1)) - 1;
      return {static_cast<int>(bits), 1 - emax, emax, exponent_bits != 11 || bits != 53};
    }
  }
  throw Unsupported{datum.is_list() ? "this :precision" : "the precision " + quote(datum.text)};
}

/// The X of (! :precision real (pow 2 (floor (log2 (fmax (fabs X) TINY))))), which is how an export
/// spells the power of two at or below X; null for anything else.
const Datum* binade_operand(const Annotated& annotated, const Format& format) {
  const Datum* const precision = annotated.find(":precision");
  const Datum* at = precision != nullptr && precision->is("real") ? annotated.body : nullptr;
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

Annotated::Annotated(const Datum& list, std::size_t first) {
  const auto rest = std::span(list.items).subspan(first);
  std::size_t k = 0;
  for (; k < rest.size() && rest[k].kind == Datum::Kind::atom && rest[k].text[0] == ':'; k += 2) {
    if (k + 1 == rest.size()) {
      throw Malformed(rest[k], "the property " + quote(rest[k].text) + " has no value");
    }
  }
  if (k == rest.size()) {
    throw Malformed(list, "the expression is missing");
  }
  if (k + 1 < rest.size()) {
    throw Malformed(rest[k + 1], "nothing may follow the expression");
  }
  properties = rest.first(k);
  body = &rest[k];
}

const Datum* Annotated::find(std::string_view key) const {
  for (std::size_t k = 0; k < properties.size(); k += 2) {
    if (properties[k].is(key)) {
      return &properties[k + 1];
    }
  }
  return nullptr;
}

std::optional<Format> Annotated::format() const {
  if (const Datum* mode = find(":round"); mode != nullptr && !mode->is("nearestEven")) {
    throw Unsupported{"the rounding mode " + quote(mode->text)};
  }
  const Datum* precision = find(":precision");
  return precision != nullptr ? std::optional(read_precision(*precision)) : std::nullopt;
}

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

Tape Translator::body(const Datum& expression) {
  is_real_ = false;
  const Value result = translate(expression, Rounding::subject);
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
  return {unrounded(Op::select, condition, yes.node, no), yes.is_condition};
}

Translator::Value Translator::annotation(const Datum& form, Rounding rounding) {
  const Annotated annotated(form, 1);
  if (const Datum* operand = binade_operand(annotated, format_)) {
    return {builder_.apply(Op::ulp_base, rounding, expect(false, *operand, rounding))};
  }
  const std::optional<Format> format = annotated.format();
  if (format && !is_real_) {
    if (*format != format_ && *format != format_.wide()) {
      throw Unsupported{"this mix of precisions"};
    }
    rounding = *format == format_ ? Rounding::subject : Rounding::wide;
  }
  return translate(*annotated.body, rounding);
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
  std::array<Node, 3> in{};
  for (std::size_t k = 0; k < arity(op); ++k) {
    in[k] = expect(false, operands(form)[k], rounding);
    if (op != Op::convert && !includes(rounding, builder_.at(in[k]).rounding)) {
      throw Unsupported{"an operand that is wider than its operation"};
    }
  }
  return builder_.apply(op, rounding, in[0], in[1], in[2]);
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
    const Node link = descends ? unrounded(op, right, left) : unrounded(op, left, right);
    all = all ? unrounded(Op::min, *all, link) : link;
    left = right;
  }
  return name == "!=" ? negation(*all) : *all;
}

Node Translator::logic(const Datum& form, Rounding rounding) {
  const std::string& name = head(form);
  if (name == "not" || name == "isfinite") {
    require_operands(form, 1);
    const Node operand = expect(name == "not", form.items[1], rounding);
    return name == "not" ? negation(operand) : builder_.apply(Op::is_finite, rounding, operand);
  }
  std::optional<Node> all;
  for (const Datum& operand : operands(form)) {
    const Node next = expect(true, operand, rounding);
    all = all ? unrounded(name == "and" ? Op::min : Op::max, *all, next) : next;
  }
  return all ? *all : builder_.constant(name == "and" ? 1 : 0, rounding);
}

Node Translator::negation(Node condition) {
  return unrounded(Op::sub, builder_.constant(1, builder_.at(condition).rounding), condition);
}

/// An operation that is exact in the format of its widest operand.
Node Translator::unrounded(Op op, Node a, Node b, std::optional<Node> c) {
  const Rounding widest = std::max(
      {builder_.at(a).rounding, builder_.at(b).rounding, builder_.at(c.value_or(a)).rounding},
      [](Rounding x, Rounding y) { return !includes(x, y); });
  return builder_.apply(op, is_real_ ? Rounding::exact : widest, a, b, c.value_or(0));
}

} // namespace ulpgauge::fpcore
