// Integers that come from floating-point numbers. Each is a node with bounds, on which every
// operation is exact in binary64.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ulpgauge/subjects/source/lift/program/values.hpp"

namespace ulpgauge::lifter {
namespace {

using enum IntegerOp;

/// Below this, sums, products and the halves between whole numbers are exact.
constexpr double exact_range = 0x1p51;
/// A float that is converted to a wider integer than this must still fit it.
constexpr int widest_conversion = 48;

bool is_exact(const Operation& node) {
  return -exact_range < node.least && node.most < exact_range;
}

} // namespace

Term Values::whole(Node node, unsigned width) {
  const Operation& operation = graph[node];
  if (!is_exact(operation) || width > 64) {
    return opaque(width, "an integer from a floating-point number that may grow past 2^51");
  }
  if (operation.known) {
    return integer(width, static_cast<std::uint64_t>(static_cast<std::int64_t>(*operation.known)));
  }
  return make({Kind::whole, width, node});
}

Node Values::combine(Op op, Node a, Node b) {
  const Operation x = graph[a];
  const Operation y = graph[b];
  const Node result = graph.apply(op, whole_type, {a, b});
  if (op == Op::mul) {
    const auto [least, most] =
        std::minmax({x.least * y.least, x.least * y.most, x.most * y.least, x.most * y.most});
    return graph.bounded(result, least, most);
  }
  return op == Op::add ? graph.bounded(result, x.least + y.least, x.most + y.most)
                       : graph.bounded(result, x.least - y.most, x.most - y.least);
}

/// The divisor is positive. A quotient that is not whole is too far from a whole number to round to
/// one.
Node Values::quotient(Node a, double divisor, Op rounding) {
  const Node ratio = graph.apply(Op::div, whole_type, {a, graph.constant(divisor, whole_type)});
  const Node result = graph.apply(rounding, whole_type, {ratio});
  return graph.bounded(result, std::floor(graph[a].least / divisor),
                       std::ceil(graph[a].most / divisor));
}

Node Values::modulo(Node a, double modulus, Op rounding) {
  if (graph[a].least >= 0 && graph[a].most < modulus) {
    return a;
  }
  const Node times = quotient(a, modulus, rounding);
  const Node multiple = combine(Op::mul, times, graph.constant(modulus, whole_type));
  const bool keeps_sign = rounding == Op::trunc && graph[a].least < 0;
  return graph.bounded(combine(Op::sub, a, multiple), keeps_sign ? 1 - modulus : 0, modulus - 1);
}

/// Compares with a half, which a whole number never equals, so that enclosures can decide it.
Term Values::below(Node a, double bound) {
  if (graph[a].most < bound || graph[a].least >= bound) {
    return graph[a].most < bound ? yes : no;
  }
  return holds(graph.apply(Op::less, whole_type, {a, graph.constant(bound - 0.5, whole_type)}));
}

std::optional<Node> Values::whole_node(Term term, bool is_signed) {
  if (!is(term, Kind::whole)) {
    const auto value_of = [&](Term leaf) {
      const TermData data = (*this)[leaf];
      return is_signed ? static_cast<double>(signed_value(data)) : static_cast<double>(data.value);
    };
    const std::vector<Case> list = cases(concrete(term));
    double least = exact_range;
    double most = -exact_range;
    for (const Case& each : list) {
      check_given(each.leaf);
      if (!is(each.leaf, Kind::integer) || std::abs(value_of(each.leaf)) >= exact_range) {
        return std::nullopt;
      }
      least = std::min(least, value_of(each.leaf));
      most = std::max(most, value_of(each.leaf));
    }
    const auto constant = [&](Term leaf) { return graph.constant(value_of(leaf), whole_type); };
    return graph.bounded(select_among(list, constant), least, most);
  }
  const auto value = static_cast<Node>((*this)[term].value);
  const double modulus = std::ldexp(1, static_cast<int>(width(term)));
  const double least = is_signed ? -modulus / 2 : 0;
  if (graph[value].least >= least && graph[value].most < least + modulus) {
    return value;
  }
  if (modulus >= exact_range) {
    return std::nullopt;
  }
  const Node start = graph.constant(least, whole_type);
  return is_signed ? combine(Op::add, modulo(combine(Op::sub, value, start), modulus), start)
                   : modulo(value, modulus);
}

std::optional<Node> Values::by_constant(IntegerOp op, Node a, const TermData& constant) {
  const std::uint64_t bits = constant.value;
  const auto value = static_cast<double>(bits);
  if (signed_value(constant) <= 0 || value >= exact_range) {
    return std::nullopt;
  }
  if (op >= shl && op <= ashr && bits < 51) {
    const double scale = std::ldexp(1, static_cast<int>(bits));
    return op == shl ? combine(Op::mul, a, graph.constant(scale, whole_type))
                     : quotient(a, scale, Op::floor);
  }
  if (op >= udiv && op <= srem) {
    return op <= sdiv ? quotient(a, value, Op::trunc) : modulo(a, value, Op::trunc);
  }
  const std::uint64_t lowest = bits & (0 - bits);
  if (op != bit_and || !std::has_single_bit(bits + lowest)) {
    return std::nullopt;
  }
  const Node low = modulo(a, static_cast<double>(bits + lowest));
  return lowest == 1 ? low : combine(Op::sub, low, modulo(a, static_cast<double>(lowest)));
}

Term Values::whole_arithmetic(IntegerOp op, Term a, Term b) {
  const unsigned bits = width(a);
  if (op >= bit_and && is(a, Kind::integer)) {
    std::swap(a, b);
  }
  const bool is_signed = op != udiv && op != urem && op != lshr;
  const bool is_modular = op <= mul || op == shl || op == bit_and;
  const auto operand = [&](Term term) {
    return is_modular && is(term, Kind::whole) ? static_cast<Node>((*this)[term].value)
                                               : whole_node(term, is_signed);
  };
  const auto x = operand(a);
  const auto y = operand(b);
  if (!x || !y) {
    return unknown(bits, {a, b});
  }
  if (op <= mul) {
    return whole(combine(std::array{Op::add, Op::sub, Op::mul}.at(std::size_t(op)), *x, *y), bits);
  }
  if (const auto result = is(b, Kind::integer) ? by_constant(op, *x, (*this)[b]) : std::nullopt) {
    return whole(*result, bits);
  }
  // Any other operation is done value by value, if there are few.
  const auto listed = [&](Term term) {
    return is(term, Kind::whole) ? enumerated(term, -32, 64, unknown(bits, {term})) : term;
  };
  a = listed(a);
  return arithmetic(op, a, listed(b));
}

Term Values::whole_compare(Relation relation, Term a, Term b) {
  const auto x = whole_node(a, relation != Relation::unsigned_less);
  const auto y = whole_node(b, relation != Relation::unsigned_less);
  if (!x || !y) {
    return unknown(1, {a, b});
  }
  const auto constant = graph[*y].known;
  const Node left = constant ? *x : combine(Op::sub, *x, *y);
  const Term is_less = below(left, constant.value_or(0));
  return relation == Relation::equal ? choose(is_less, no, below(left, constant.value_or(0) + 1))
                                     : is_less;
}

Term Values::whole_merge(Term condition, Term a, Term b) {
  const auto operand = [&](Term term) -> std::optional<Node> {
    if (is(term, Kind::whole)) {
      return static_cast<Node>((*this)[term].value);
    }
    return is(term, Kind::opaque) ? std::nullopt : whole_node(term, true);
  };
  const auto x = operand(a);
  const auto y = operand(b);
  if (!x || !y) {
    return choose(condition, a, b);
  }
  const Node result = select(condition, *x, *y);
  return whole(graph.bounded(result, std::min(graph[*x].least, graph[*y].least),
                             std::max(graph[*x].most, graph[*y].most)),
               width(a));
}

Term Values::enumerated(Term term, std::int64_t least, std::int64_t most, Term outside) {
  const auto value = whole_node(term, true);
  if (!value) {
    return outside;
  }
  least = std::max(least, static_cast<std::int64_t>(graph[*value].least));
  most = std::min(most, static_cast<std::int64_t>(graph[*value].most));
  std::vector<Term> tests;
  for (std::int64_t k = least; k <= most + 1; ++k) {
    tests.push_back(below(*value, static_cast<double>(k)));
  }
  Term result = outside;
  for (std::size_t k = tests.size(); k-- > 0;) {
    const Term leaf = integer(width(term), static_cast<std::uint64_t>(least) + k - 1);
    result = choose(tests[k], k == 0 ? outside : leaf, result);
  }
  return result;
}

Term Values::to_integer(Term term, unsigned width, bool is_signed, bool saturates) {
  const int bits = static_cast<int>(width) - (is_signed ? 1 : 0);
  const double end = std::ldexp(1, std::min(bits, widest_conversion));
  const double least = is_signed ? -end : 0;
  const Node cut = graph.apply(Op::trunc, (*this)[term].width, {node(term)});
  const Node value = graph.apply(Op::convert, whole_type, {cut});
  if (const auto known = graph[value].known; known && least <= *known && *known < end) {
    if (changes_format) {
      require(
          holds(graph.apply(Op::equal, whole_type, {value, graph.constant(*known, whole_type)})),
          "");
    }
    return whole(graph.bounded(value, *known, *known), width);
  }
  const Node bottom = graph.constant(least - 0.5, whole_type);
  const Node top = graph.constant(end - 0.5, whole_type);
  const Term is_high_enough = holds(graph.apply(Op::less, whole_type, {bottom, value}));
  const Term is_too_high = holds(graph.apply(Op::less, whole_type, {top, value}));
  // Each conversion gets a node of its own, because the bounds are those of its type.
  const Node upper = graph.apply(Op::min, whole_type, {value, graph.constant(end - 1, whole_type)});
  const Node clamped = graph.apply(Op::max, whole_type, {upper, graph.constant(least, whole_type)});
  const std::string otherwise = "this number is too large for the integer that it is converted to";
  if (!saturates || (bits > widest_conversion && is_signed)) {
    require(choose(is_too_high, no, is_high_enough), otherwise);
    return whole(graph.bounded(clamped, least, end - 1), width);
  }
  require(bits > widest_conversion ? negation(is_too_high) : yes, otherwise);
  const Node result = select(is_number(term), clamped, graph.constant(0, whole_type));
  return whole(graph.bounded(result, least, end - 1), width);
}

Term Values::to_real(Term term, unsigned width, bool is_signed) {
  return transform(concrete(term), [&](Term leaf) {
    const TermData data = (*this)[leaf];
    if (data.kind == Kind::integer && (width == 32 || width == 64)) {
      const auto rounded = [&](auto value) {
        return width == 32 ? static_cast<float>(value) : static_cast<double>(value);
      };
      const double result = is_signed ? rounded(signed_value(data)) : rounded(data.value);
      // A conversion that rounds stays on the tape, where its error counts, if the integer can.
      const double own = is_signed ? double(signed_value(data)) : double(data.value);
      if (result == own || std::abs(own) >= exact_range) {
        return number(result, width);
      }
    }
    const auto value = whole_node(leaf, is_signed);
    if (!value) {
      return unknown(width, {leaf});
    }
    // An integer has no negative zero.
    const Node sum = graph.apply(Op::add, whole_type, {*value, graph.constant(0, whole_type)});
    return real(graph.apply(Op::convert, width, {sum}));
  });
}

} // namespace ulpgauge::lifter
