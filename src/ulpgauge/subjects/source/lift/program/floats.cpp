// Terms as floating-point numbers.
#include <algorithm>
#include <cmath>

#include "ulpgauge/subjects/source/lift/program/values.hpp"

namespace ulpgauge::lifter {

Term Values::opaque(unsigned width, const std::string& cause) {
  return make({Kind::opaque, width, graph.add_cause(cause)});
}

Term Values::unknown(unsigned width, std::initializer_list<Term> operands) {
  std::optional<std::uint64_t> cause;
  bool is_unset = false;
  bool has_float = false;
  for (const Term operand : operands) {
    for (const Term piece : pieces(operand)) {
      const TermData data = (*this)[piece];
      if (data.kind == Kind::opaque && (!cause || graph.causes[data.value].is_missing)) {
        cause = data.value;
      }
      is_unset = is_unset || data.kind == Kind::undefined;
      const Term source = data.kind == Kind::slice ? data.first : piece;
      has_float = has_float || is(source, Kind::real);
    }
  }
  if (cause || is_unset) {
    return cause ? make({Kind::opaque, width, *cause}) : undefined(width);
  }
  return opaque(width, has_float ? "integer arithmetic on the bits of a floating-point number"
                                 : "integer arithmetic that is undefined or cannot be followed");
}

void Values::check_given(Term leaf) const {
  if (is(leaf, Kind::opaque) && graph.causes[(*this)[leaf].value].is_missing) {
    graph.refuse(graph.causes[(*this)[leaf].value].what);
  }
}

Term Values::used(Term term) {
  if (is(term, Kind::pair)) {
    std::vector<Term> parts = pieces(term);
    std::ranges::transform(parts, parts.begin(), [&](Term part) { return used(part); });
    return join(parts);
  }
  if (!is(term, Kind::choice)) {
    return term;
  }
  const Term is_set =
      transform(term, [&](Term leaf) { return is(leaf, Kind::undefined) ? no : yes; });
  require(is_set, "this uses a value before it is set");
  return simplified(term, is_set);
}

std::optional<double> Values::known(Term leaf) const {
  const TermData data = (*this)[leaf];
  if (data.kind == Kind::integer) {
    return decoded(data.value, data.width);
  }
  return data.kind == Kind::real ? graph[static_cast<Node>(data.value)].known : std::nullopt;
}

Term Values::real(Node node) {
  const Operation& operation = graph[node];
  const bool is_constant =
      operation.known && (operation.op == Op::constant || !std::isfinite(*operation.known));
  return is_constant && (operation.type == 32 || operation.type == 64)
             ? integer(operation.type, encoded(*operation.known, operation.type))
             : make({Kind::real, operation.type, node});
}

/// A pair as a diagram of pairs, none of whose pieces is a choice.
Term Values::distributed(Term pair, const Unary& prepare) {
  Term result = undefined(0);
  for (const Term piece : pieces(pair)) {
    result = transform(result, prepare(piece), [&](Term x, Term y) { return join(x, y); });
  }
  return result;
}

/// The number with the magnitude of `size` and this sign bit.
Node Values::with_sign(Node size, Term sign_bit) {
  const unsigned type = graph[size].type;
  const TermData bit = (*this)[sign_bit];
  if (bit.kind == Kind::slice && is(bit.first, Kind::real) && bit.value + 1 == width(bit.first)) {
    return graph.apply(Op::copysign, type, {size, node(bit.first)});
  }
  Term negates = condition(sign_bit);
  const Term flips =
      is(negates, Kind::choice) ? bitwise(IntegerOp::bit_xor, negates, sign(real(size))) : negates;
  if (reachable(flips).size() < reachable(negates).size()) {
    negates = flips;
  } else {
    size = graph.apply(Op::abs, type, {size});
  }
  return select(negates, graph.apply(Op::neg, type, {size}), size);
}

Node Values::node(Term term) {
  term = used(term);
  const TermData data = (*this)[term];
  switch (data.kind) {
  case Kind::real: return static_cast<Node>(data.value);
  case Kind::integer: return graph.constant(*known(term), data.width);
  case Kind::choice: return select_among(cases(term), [&](Term leaf) { return node(leaf); });
  case Kind::undefined:
    return graph.opaque(data.width, graph.add_cause("a value that is used before it is set"));
  case Kind::opaque: check_given(term); return graph.opaque(data.width, data.value);
  default: break;
  }
  if (term == integer(data.width, 0)) {
    return graph.constant(0, data.width);
  }
  const Term low = extract(term, 0, data.width - 1);
  const TermData size = (*this)[low];
  const Term sign_bit = extract(term, data.width - 1, 1);
  if (size.kind == Kind::integer) {
    return with_sign(graph.constant(decoded(size.value, data.width), data.width), sign_bit);
  }
  if (size.kind == Kind::slice && size.value == 0 && is(size.first, Kind::real) &&
      width(size.first) == data.width) {
    return with_sign(node(size.first), sign_bit);
  }
  const Term spread = distributed(term, [](Term piece) { return piece; });
  if (spread != term) {
    return node(spread);
  }
  return node(
      data.kind == Kind::whole
          ? opaque(data.width, "a floating-point number that is made from an integer's bits")
          : unknown(data.width, {term}));
}

Term Values::apply(Op op, unsigned width, const std::vector<Term>& operands) {
  std::vector<Node> nodes;
  for (const Term operand : operands) {
    nodes.push_back(node(operand));
  }
  return real(graph.apply(op, width, nodes));
}

} // namespace ulpgauge::lifter
