// Numbers, constants and arithmetic.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/subjects/fpcore/translator.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::fpcore {
namespace {

/// A literal such as 1e-20000 is short to write and long to hold. Only long ones are counted, so a
/// core that passes the limit leaves ordinary cores alone.
constexpr std::size_t max_literal_bytes = 8U << 20U;
constexpr unsigned long max_power_bits = 70'000;

/// Every whole number below this in size is one of binary64.
constexpr double integer_limit = 0x1p53;

bool is_small_integer(const Rational& x) { return x.get_den() == 1 && abs(x) < integer_limit; }

template <class Item> bool is_among(const Item& item, std::initializer_list<Item> items) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

/// Of the rows with that name in FPCore or in <math.h>, such as the two of "-", the one with that
/// arity, or else the last.
const Operation* row_named(std::string_view name, std::size_t operands) {
  const Operation* found = nullptr;
  for (const Operation& row : all_operations()) {
    if ((row.fpcore == name || row.libm == name) &&
        (found == nullptr || found->arity != operands)) {
      found = &row;
    }
  }
  return found;
}

/// Whether it is a `digits` form, or has an exponent of over three digits.
bool may_be_long(const Datum& literal) {
  const std::size_t mark = literal.text.find_last_not_of("0123456789");
  return literal.is_list() ||
         (mark != std::string::npos && mark > 0 &&
          std::string_view("eEpP+-").find(literal.text[mark]) != std::string::npos &&
          literal.text.size() - mark > 4);
}

/// The value of (digits M E B), which is M * B^E.
std::string digits_value(const Datum& form) {
  form.require_operands(3);
  std::vector<mpz_class> parts;
  for (const Datum& part : form.operands()) {
    const std::optional<Rational> value = parse_rational(part.text);
    if (!value || value->get_den() != 1) {
      throw Malformed(part, "a whole number is expected here");
    }
    parts.push_back(value->get_num());
  }
  const mpz_class size = abs(parts[1]);
  if (parts[2] < 2 || size * mpz_sizeinbase(parts[2].get_mpz_t(), 2) > max_power_bits) {
    throw Malformed(form, parts[2] < 2 ? "the base is less than 2" : "the exponent is too large");
  }
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), parts[2].get_mpz_t(), size.get_ui());
  return parts[1] < 0 ? parts[0].get_str() + '/' + power.get_str()
                      : mpz_class(parts[0] * power).get_str();
}

} // namespace

bool Translator::is_function(std::string_view name) {
  const Operation* const row = name.empty() ? nullptr : row_named(name, 0);
  return row != nullptr && row->arity > 0;
}

Translator::Value Translator::atom(const Datum& datum, Context context) {
  if (datum.is_numeral()) {
    return {literal(datum, context)};
  }
  if (const auto bound = scope_.find(datum.text); bound != scope_.end() && !bound->second.empty()) {
    return bound->second.back();
  }
  if (datum.is("TRUE") || datum.is("FALSE")) {
    return {writer_.builder.constant(datum.is("TRUE") ? 1 : 0, context.rounding), true};
  }
  if (datum.is("INFINITY") || datum.is("NAN")) {
    return {writer_.nonfinite(datum.is("NAN") ? std::nan("") : HUGE_VAL, context.rounding)};
  }
  if (const Operation* row = row_named(datum.text, 0); row != nullptr && row->arity == 0) {
    const Node node = writer_.builder.apply(row->id, context.rounding);
    return {context.is_integer ? integer(node, false) : node};
  }
  throw Malformed(datum, quote(datum.text) + " is not defined");
}

Node Translator::literal(const Datum& datum, Context context) {
  const auto [place, is_new] =
      literals_.try_emplace({&datum, static_cast<std::uint64_t>(context.rounding)});
  Node& node = place->second;
  if (is_new) {
    // Once the limit is passed, a literal that may be long is refused before it is written out.
    std::size_t& total = request_.file->literal_bytes;
    if (total > max_literal_bytes && may_be_long(datum)) {
      throw Malformed(datum, fmt::format("written out, the file's numbers have over {} digits",
                                         max_literal_bytes));
    }
    try {
      node = writer_.builder.literal(datum.is_list() ? digits_value(datum) : datum.text,
                                     context.rounding);
    } catch (const InputError& error) {
      throw Malformed(datum, error.what());
    }
    total += may_be_long(datum) ? writer_.builder.literal_at(node).size() : 0;
  }
  return context.is_integer ? integer(node, false) : node;
}

/// `may_be_fraction` is for a quotient of integers that floor, ceil or trunc reads: rounding never
/// takes it to a whole number or past one.
Node Translator::arithmetic(const Datum& form, Context context, bool may_be_fraction) {
  const std::string& name = form.head();
  const std::size_t count = form.operands().size();
  // Herbie has sqr and cube, writes a constant as (PI), and gives + - * / any number of operands.
  const bool is_power = name == "sqr" || name == "cube";
  const Operation* const row = row_named(is_power ? std::string_view("*") : name, count);
  if (count == 0 && (row != nullptr ? row->arity == 0 : name == "INFINITY" || name == "NAN")) {
    return expect(false, form.items[0], context);
  }
  if (row == nullptr || row->arity == 0) {
    throw Unsupported{quote(name)};
  }
  const Op op = row->id;
  const bool is_variadic = !is_power && is_among(op, {Op::add, Op::sub, Op::mul, Op::div});
  form.require_operands(is_power || is_variadic ? 1 : row->arity, is_variadic);
  const bool takes_fraction = context.is_integer && is_among(op, {Op::floor, Op::ceil, Op::trunc});
  std::vector<Node> in;
  if (op == Op::div && count == 1) {
    in.push_back(writer_.builder.constant(1, context.rounding));
  }
  for (const Datum& operand : form.operands()) {
    in.push_back(takes_fraction && operand.is_form("/") ? arithmetic(operand, context, true)
                                                        : expect(false, operand, context));
  }
  if (is_power) {
    in.resize(name == "sqr" ? 2 : 3, Node{in[0]});
  } else if (!is_variadic) {
    return apply(op, context, in);
  }
  Node result = in[0];
  for (std::size_t k = 1; k < in.size(); ++k) {
    result = apply(op, context, {result, in[k]}, may_be_fraction && k + 1 == in.size());
  }
  return result;
}

Node Translator::apply(Op op, Context context, const std::vector<Node>& operands,
                       bool may_be_fraction) {
  const Node result = writer_.apply(op, context.rounding, operands);
  if (!context.is_integer) {
    return result;
  }
  const bool reads_whole = std::ranges::all_of(operands, [&](Node operand) {
    const std::optional<Rational> value = writer_.constants.value(operand);
    return value ? is_small_integer(*value) : whole_.contains(operand);
  });
  if (may_be_fraction && reads_whole) {
    return result;
  }
  const bool keeps_whole = is_among(op, {Op::convert, Op::neg, Op::abs, Op::add, Op::sub, Op::mul,
                                         Op::fma, Op::min, Op::max, Op::fmod, Op::fdim});
  return integer(result,
                 (reads_whole && keeps_whole) ||
                     is_among(op, {Op::floor, Op::ceil, Op::trunc, Op::round, Op::nearbyint}));
}

/// Integers never round, and binary64 stands for them only while they are small.
Node Translator::integer(Node node, bool is_whole) {
  if (purpose_ == Purpose::meaning) {
    return node;
  }
  const std::optional<Rational> value = writer_.constants.value(node);
  if (value && is_small_integer(*value)) {
    return node;
  }
  if (value && open_paths_ == 0) {
    throw Unsupported{value->get_den() == 1 ? "an integer of over 53 bits"
                                            : "a fraction in the precision 'integer'"};
  }
  const Rounding held = fixed_rounding(Format::binary64());
  require(writer_.compare(Op::less, writer_.unrounded(Op::abs, {node}),
                          writer_.builder.constant(integer_limit, held)));
  if (!is_whole) {
    require(writer_.compare(Op::equal, writer_.apply(Op::floor, held, {node}), node));
  }
  whole_.insert(node);
  return node;
}

} // namespace ulpgauge::fpcore
