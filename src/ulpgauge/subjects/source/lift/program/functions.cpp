#include "ulpgauge/subjects/source/lift/program/functions.hpp"

#include <algorithm>
#include <cmath>

namespace ulpgauge::lifter {
namespace {

/// llvm.is.fpclass. From the lowest, the mask's bits are two kinds of NaN, and then the negative
/// infinite, normal, subnormal and zero numbers, and the positive ones in the reverse order.
Term has_class(Values& values, Term x, std::uint64_t mask) {
  const unsigned type = values.width(x);
  const auto has = [&](unsigned bit) { return (mask >> bit & 1U) != 0; };
  if (has(0) != has(1) || (type != 32 && type != 64 && (mask & 0x1f8U) % 0x1f8U != 0)) {
    return values.opaque(1, "a test of a floating-point number's encoding");
  }
  Term finite = has(3) ? yes : no;
  if ((mask & 0x1f8U) % 0x1f8U != 0) {
    const Term size = values.apply(Op::abs, type, {x});
    const Term tiny = values.number(type == 32 ? 0x1p-126 : 0x1p-1022, type);
    const Term is_small = values.compare(Op::less, size, tiny);
    const Term is_zero = values.compare(Op::equal, x, values.number(0, type));
    const auto among = [&](unsigned normal, unsigned subnormal, unsigned zero) {
      const Term small = values.choose(is_zero, Term{has(zero)}, Term{has(subnormal)});
      return values.choose(is_small, small, Term{has(normal)});
    };
    const Term is_negative = values.sign(x);
    const Term negative = among(3, 4, 5);
    finite = values.choose(is_negative, negative, among(8, 7, 6));
  }
  return values.classify(
      x, finite, [&](double value) { return std::isnan(value) ? has(0) : has(value < 0 ? 2 : 9); });
}

/// By squaring, in the order of compiler-rt's and libgcc's __powisf2.
Term power(Values& values, Term x, Term exponent) {
  const unsigned type = values.width(x);
  return values.transform(values.concrete(exponent), [&](Term leaf) {
    if (!values.is(leaf, Kind::integer)) {
      return values.unknown(type, {leaf});
    }
    const std::int64_t count = signed_value(values[leaf]);
    std::optional<Term> product;
    Term square = x;
    for (std::int64_t rest = std::abs(count); rest > 0; rest /= 2) {
      if (rest % 2 == 1) {
        product = product ? values.apply(Op::mul, type, {*product, square}) : square;
      }
      square = values.apply(Op::mul, type, {square, square});
    }
    const Term one = values.number(1, type);
    return count < 0 ? values.apply(Op::div, type, {one, *product}) : product.value_or(one);
  });
}

/// Of a floating-point number and an integer.
std::optional<Term> mixed(Values& values, std::string_view name, Term x, Term n) {
  if (name == "ldexp" || name == "scalbn") {
    const unsigned type = values.width(x);
    const auto exponent = values.whole_node(n, true);
    return exponent ? values.real(values.graph.apply(Op::ldexp, type, {values.node(x), *exponent}))
                    : values.unknown(type, {n});
  }
  if (name == "is.fpclass") {
    return has_class(values, x, values[n].value);
  }
  return name == "powi" ? std::optional(power(values, x, n)) : std::nullopt;
}

/// From a floating-point number to an integer.
std::optional<Term> rounded(Values& values, std::string_view name, Term x, unsigned width) {
  if (name == "fptosi.sat" || name == "fptoui.sat") {
    return values.to_integer(x, width, name == "fptosi.sat", true);
  }
  const bool is_round = name == "lround" || name == "llround";
  if (!is_round && name != "lrint" && name != "llrint") {
    return std::nullopt;
  }
  const Term whole = values.apply(is_round ? Op::round : Op::nearbyint, values.width(x), {x});
  return values.to_integer(whole, width, true, false);
}

std::optional<Term> of_integers(Values& values, std::string_view name, std::vector<Term> x) {
  if (name == "abs" || name == "labs" || name == "llabs") {
    const Term zero = values.integer(values.width(x[0]), 0);
    x = {x[0], values.arithmetic(IntegerOp::sub, zero, x[0])};
    name = "smax";
  }
  if (x.size() != 2 || (name != "smin" && name != "smax" && name != "umin" && name != "umax")) {
    return std::nullopt;
  }
  const Relation order = name[0] == 's' ? Relation::signed_less : Relation::unsigned_less;
  const Term is_less = values.condition(values.compare(order, x[0], x[1]));
  return name.ends_with("min") ? values.merge(is_less, x[0], x[1])
                               : values.merge(is_less, x[1], x[0]);
}

std::optional<Term> one_lane(Values& values, const Libm& libm, const Call& call,
                             std::string_view name, std::size_t lane) {
  std::vector<Term> x;
  std::size_t floats = 0;
  for (const Operand& operand : call.operands) {
    x.push_back(operand.lanes.at(std::min(lane, operand.lanes.size() - 1)));
    floats += operand.is_float ? 1 : 0;
  }
  if (floats == 0) {
    return x.empty() || call.gives_float ? std::nullopt : of_integers(values, name, x);
  }
  if (floats < x.size()) {
    return x.size() == 2 && call.operands[0].is_float ? mixed(values, name, x[0], x[1])
                                                      : std::nullopt;
  }
  if (!call.gives_float) {
    return x.size() == 1 ? rounded(values, name, x[0], call.lane_width) : std::nullopt;
  }
  const auto row = libm.find(name == "rint" || name == "roundeven" ? "nearbyint" : name);
  if (row == libm.end() || row->second.second != x.size()) {
    return std::nullopt;
  }
  return values.apply(row->second.first, call.lane_width, x);
}

/// The names that a function may have without its types: "sin" for llvm.sin.f32 and for sinf.
std::vector<std::string_view> plain_names(std::string_view name) {
  if (name.starts_with("llvm.")) {
    name.remove_prefix(5);
    const std::size_t dot = name.find('.');
    return {name.substr(0, dot), name.substr(0, name.find('.', dot + 1))};
  }
  if (name.ends_with('f') || name.ends_with('l')) {
    return {name, name.substr(0, name.size() - 1)};
  }
  return {name};
}

} // namespace

std::optional<Term> call_math(Values& values, const Libm& libm, const Call& call) {
  for (const std::string_view name : plain_names(call.name)) {
    std::vector<Term> lanes;
    while (lanes.size() < call.lane_count) {
      const auto lane = one_lane(values, libm, call, name, lanes.size());
      if (!lane) {
        break;
      }
      lanes.push_back(*lane);
    }
    if (!lanes.empty()) {
      return values.join(lanes);
    }
  }
  return std::nullopt;
}

} // namespace ulpgauge::lifter
