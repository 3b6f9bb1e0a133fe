#include "ulpgauge/subjects/fpcore/translator.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

/// What an exception costs, in steps, for each level of nesting that it leaves.
constexpr std::size_t steps_to_unwind = 32;

enum class Kind : std::uint8_t {
  let,
  branch,
  annotation,
  digits,
  comparison,
  logic,
  classification,
  // From here on, the forms that need constants decided.
  while_loop,
  for_loop,
  tensor,
  array,
};

/// Of a form that is neither a function nor a call.
std::optional<Kind> kind_of(std::string_view name) {
  static const auto kinds = [] {
    std::map<std::string_view, Kind> all;
    const auto add = [&](Kind kind, std::initializer_list<std::string_view> names) {
      for (const std::string_view one : names) {
        all.emplace(one, kind);
      }
    };
    add(Kind::let, {"let", "let*"});
    add(Kind::branch, {"if"});
    add(Kind::annotation, {"!", "#"});
    add(Kind::digits, {"digits"});
    add(Kind::comparison, {"<", "<=", ">", ">=", "==", "!="});
    add(Kind::logic, {"and", "or", "not"});
    add(Kind::classification, {"isfinite", "isinf", "isnan", "isnormal", "signbit"});
    add(Kind::while_loop, {"while", "while*"});
    add(Kind::for_loop, {"for", "for*"});
    add(Kind::tensor, {"tensor", "tensor*"});
    add(Kind::array, {"array", "ref", "dim", "size"});
    return all;
  }();
  const auto found = kinds.find(name);
  return found != kinds.end() ? std::optional(found->second) : std::nullopt;
}

/// The X of (pow 2 (floor (log2 (fmax (fabs X) TINY)))), which in real precision is how an export
/// spells the power of two at or below X; null for anything else.
const Datum* binade_operand(const Datum& body, const Format& format) {
  const Datum* at = &body;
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
    if (!std::equal(form.begin(), form.end(), at->items.begin(), at->items.end(), matches)) {
      return nullptr;
    }
    at = &*(at->items.begin() + (std::find(form.begin(), form.end(), "") - form.begin()));
  }
  return at;
}

} // namespace

Translator::Translator(const Request& request, Purpose purpose)
    : request_(request), purpose_(purpose),
      writer_(request.format, purpose == Purpose::meaning, purpose == Purpose::property) {
  const Definition& core = *request.core;
  const std::vector<Group> groups = core.inputs();
  for (std::size_t k = 0; k < groups.size(); ++k) {
    const Argument& argument = core.arguments[k];
    bind_argument(argument, inputs(core.sizes_of(argument), groups[k]), *argument.name);
  }
}

Translation Translator::run(const Datum& expression) try {
  decides_ = is_structured(expression);
  const Precision& own = request_.core->own_precision;
  const Context body =
      own.kind == Precision::Kind::floating ? Context{Rounding::subject} : context_of(own);
  const Value value = translate(expression, purpose_ == Purpose::property ? Context() : body);
  Translation result{.is_condition = value.is_condition,
                     .has_decisions = writer_.constants.was_consulted(),
                     .has_open_loop = has_open_loop_,
                     .has_rounding_context = has_rounding_context_};
  const auto tape_of = [&](std::optional<Node> node) {
    return node ? std::optional(writer_.builder.finish({&*node, 1})) : std::nullopt;
  };
  result.tape = writer_.builder.finish(flatten(value, result.sizes));
  result.termination = tape_of(required_);
  result.validity = tape_of(writer_.constants.validity(writer_.builder));
  request_.file->steps += steps_ > 0 ? writer_.builder.size() : 0;
  return result;
} catch (...) {
  request_.file->steps += steps_ > 0 ? steps_to_unwind * nesting_ : 0;
  throw;
}

Translator::Value Translator::translate(const Datum& datum, Context context) {
  if (loops_and_calls_ > 0) {
    spend(1);
  }
  const std::size_t outer_line = go_to_line(datum.line);
  if (datum.kind == Datum::Kind::atom) {
    Value value = atom(datum, context);
    go_to_line(outer_line);
    return value;
  }
  if (datum.items.empty()) {
    throw Malformed(datum, "an expression is expected here");
  }
  if (++nesting_ > max_nesting) {
    throw Unsupported{fmt::format("calls that nest expressions over {} deep", max_nesting)};
  }
  Value value = compound(datum, context);
  --nesting_;
  go_to_line(outer_line);
  return value;
}

std::size_t Translator::go_to_line(std::size_t line) {
  if (!request_.file->origin.empty()) {
    writer_.builder.set_origin(request_.file->origin, static_cast<std::uint32_t>(line));
  }
  return std::exchange(line_, line);
}

Translator::Value Translator::compound(const Datum& form, Context context) {
  const std::optional<Kind> kind = kind_of(form.items[0].name());
  if (!kind) {
    const Definition* const callee = callee_of(form);
    return callee != nullptr ? call(form, *callee, context) : Value{arithmetic(form, context)};
  }
  switch (*kind) {
  case Kind::let: return let(form, context);
  case Kind::branch: return branch(form, context);
  case Kind::annotation: return annotation(form, context);
  case Kind::digits: return {literal(form, context)};
  case Kind::comparison: return {comparison(form, context), true};
  case Kind::logic: return {logic(form, context), true};
  case Kind::while_loop: return while_loop(form, context);
  case Kind::for_loop: return for_loop(form, context);
  case Kind::tensor: return tensor(form, context);
  case Kind::array: return array_form(form, context);
  case Kind::classification: break;
  }
  form.require_operands(1);
  return {writer_.classify(form.head(), expect(false, form.items[1], context)), true};
}

Node Translator::expect(bool is_condition, const Datum& datum, Context context) {
  const Value value = translate(datum, context);
  const auto word = [](bool condition) { return condition ? "a condition" : "a number"; };
  if (value.entries || value.is_condition != is_condition) {
    throw Malformed(datum, fmt::format("{} is expected here, and not {}", word(is_condition),
                                       value.entries ? "an array" : word(!is_condition)));
  }
  return value.node;
}

Translator::Value Translator::annotation(const Datum& form, Context context) {
  const Annotated annotated(form, 1);
  const std::optional<Precision> precision =
      form.head() == "#" ? Precision{Precision::Kind::integer} : annotated.precision();
  if (precision && precision->kind == Precision::Kind::real) {
    const Format& own = request_.core->own_precision.format;
    if (const Datum* operand = binade_operand(annotated.body(), own)) {
      const Node size = expect(false, *operand, context);
      if (is_fixed(writer_.builder.at(size).rounding)) {
        throw Unsupported{"the precision 'real'"};
      }
      return {writer_.unrounded(Op::ulp_base, {size})};
    }
  }
  return translate(annotated.body(), precision ? context_of(*precision) : context);
}

/// A format is fixed even if it is the core's own, since --format replaces only that.
Translator::Context Translator::context_of(const Precision& precision) {
  const bool is_integer = precision.kind == Precision::Kind::integer;
  if (is_all_real_ || precision.kind == Precision::Kind::real ||
      (is_integer && purpose_ == Purpose::property)) {
    return {};
  }
  has_rounding_context_ = true;
  return {fixed_rounding(precision.format), is_integer};
}

/// The last core of that identifier to start before the call, or else the first.
const Definition* Translator::callee_of(const Datum& form) {
  File& file = *request_.file;
  const auto named = file.named.find(form.head());
  if (named == file.named.end() || is_function(form.head())) {
    return nullptr;
  }
  const auto later = std::ranges::partition_point(named->second, [&](const Form* core) {
    return std::pair(core->datum.line, core->datum.column) < std::pair(form.line, form.column);
  });
  const Form* const core = *(later == named->second.begin() ? later : later - 1);
  if (core->fault) {
    throw Malformed(form, "the core " + quote(form.head()) + " that it calls is malformed");
  }
  return &file.definitions.try_emplace(core, core->datum).first->second;
}

Translator::Value Translator::call(const Datum& form, const Definition& callee, Context context) {
  form.require_operands(callee.arguments.size());
  const std::vector<Value> values =
      map_vector(form.operands(), [&](const Datum& one) { return translate(one, context); });
  const bool is_property = purpose_ == Purpose::property;
  const bool was_all_real =
      std::exchange(is_all_real_, is_property && context.rounding == Rounding::exact);
  const Precision& precision = callee.own_precision;
  const bool is_subject = !is_property && precision.kind == Precision::Kind::floating &&
                          precision.format == request_.core->own_precision.format;
  const Context own = is_subject ? Context{Rounding::subject} : context_of(precision);
  auto outer = std::exchange(scope_, {});
  ++loops_and_calls_;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Argument& argument = callee.arguments[k];
    const Context held = argument.precision ? context_of(*argument.precision) : own;
    bind_argument(argument, converted(values[k], held), form.operands()[k]);
  }
  Value result = translate(callee.body(), own);
  --loops_and_calls_;
  scope_ = std::move(outer);
  is_all_real_ = was_all_real;
  return result;
}

bool Translator::is_structured(const Datum& datum) const {
  if (datum.items.empty()) {
    return datum.is("INFINITY") && !scope_.contains(datum.text);
  }
  const std::optional<Kind> kind = kind_of(datum.head());
  if (kind ? *kind >= Kind::while_loop
           : request_.file->named.contains(datum.head()) && !is_function(datum.head())) {
    return true;
  }
  const auto any = [&](std::span<const Datum> data) {
    return std::ranges::any_of(data, [&](const Datum& one) { return is_structured(one); });
  };
  // The name in a binding is not an operator, nor is the value of a property an expression.
  if (kind == Kind::let && datum.items.size() == 3) {
    return is_structured(datum.items[2]) ||
           std::ranges::any_of(datum.items[1].items, [&](const Datum& binding) {
             return !binding.items.empty() && any(binding.operands());
           });
  }
  return kind == Kind::annotation ? is_structured(datum.items.back()) : any(datum.items);
}

} // namespace ulpgauge::fpcore
