// Terms as integers, and what integer operations can do to a float: move it, mask it, sign it.
#include "ulpgauge/subjects/source/lift/program/values.hpp"

namespace ulpgauge::lifter {
namespace {

using enum IntegerOp;

/// Nothing where the behaviour is undefined.
std::optional<std::uint64_t> computed(IntegerOp op, const TermData& a, const TermData& b) {
  const std::uint64_t x = a.value;
  const std::uint64_t y = b.value;
  if ((op >= udiv && op <= srem && y == 0) || (op >= shl && op <= ashr && y >= a.width)) {
    return std::nullopt;
  }
  const std::int64_t s = signed_value(a);
  const std::int64_t t = signed_value(b);
  switch (op) {
    // clang-format off
  case add: return x + y;
  case sub: return x - y;
  case mul: return x * y;
  case udiv: return x / y;
  case sdiv: return t == -1 ? 0 - x : static_cast<std::uint64_t>(s / t);
  case urem: return x % y;
  case srem: return t == -1 ? 0 : static_cast<std::uint64_t>(s % t);
  case shl: return x << y;
  case lshr: return x >> y;
  case ashr: return static_cast<std::uint64_t>(s >> y);
  case bit_and: return x & y;
  case bit_or: return x | y;
  default: return x ^ y;
    // clang-format on
  }
}

} // namespace

Term Values::concrete(Term term) {
  return transform(term, [&](Term leaf) {
    const TermData data = (*this)[leaf];
    if (data.kind == Kind::pair) {
      return distributed(leaf, [&](Term piece) { return concrete(piece); });
    }
    if (data.kind == Kind::real && known(leaf) && (data.width == 32 || data.width == 64)) {
      return integer(data.width, encoded(*known(leaf), data.width));
    }
    return data.kind == Kind::slice && data.width == 1 ? condition(leaf) : leaf;
  });
}

/// Makes each float's magnitude, with the bit above it, a float again.
Term Values::with_whole_floats(Term term) {
  unsigned offset = 0;
  for (const Term piece : pieces(term)) {
    const TermData data = (*this)[piece];
    if (data.kind == Kind::slice && data.value == 0 && is(data.first, Kind::real) &&
        data.width + 1 == width(data.first) && offset + data.width < width(term)) {
      term = insert(term, offset, real(node(extract(term, offset, data.width + 1))));
    }
    offset += data.width;
  }
  return term;
}

Term Values::masked(IntegerOp op, Term a, Term mask) {
  const unsigned bits = width(a);
  const std::uint64_t pattern = (*this)[mask].value;
  if (pattern == 0) {
    return op == bit_and ? mask : a;
  }
  if (pattern == low_bits(bits) && op != bit_xor) {
    return op == bit_and ? a : mask;
  }
  if (bits == 1) {
    return is(a, Kind::slice) ? negation(condition(a)) : unknown(1, {a});
  }
  if (pattern != low_bits(bits - 1) && pattern != low_bits(bits - 1) + 1) {
    return unknown(bits, {a});
  }
  const Term low = masked(op, extract(a, 0, bits - 1), extract(mask, 0, bits - 1));
  return with_whole_floats(
      join(low, masked(op, extract(a, bits - 1, 1), extract(mask, bits - 1, 1))));
}

Term Values::bitwise(IntegerOp op, Term a, Term b) {
  const auto again = [&](Term x, Term y) { return bitwise(op, x, y); };
  if (is(a, Kind::pair) || is(b, Kind::pair)) {
    return with_whole_floats(zip(a, b, again));
  }
  if (is(a, Kind::choice) || is(b, Kind::choice)) {
    return transform(a, b, again);
  }
  if (is(a, Kind::integer) && is(b, Kind::integer)) {
    return integer(width(a), *computed(op, (*this)[a], (*this)[b]));
  }
  if (is(a, Kind::integer) || is(b, Kind::integer)) {
    return is(b, Kind::integer) ? masked(op, a, b) : masked(op, b, a);
  }
  if (a == b && !is(a, Kind::opaque)) {
    return op == bit_xor ? integer(width(a), 0) : a;
  }
  if (width(a) == 1 && is(a, Kind::slice) && is(b, Kind::slice)) {
    const Term first = condition(a);
    return bitwise(op, first, condition(b));
  }
  return unknown(width(a), {a, b});
}

Term Values::shifted(IntegerOp op, Term a, unsigned count) {
  const unsigned bits = width(a);
  return op == shl ? join(integer(count, 0), extract(a, 0, bits - count))
                   : resize(extract(a, count, bits - count), bits, op == ashr);
}

Term Values::arithmetic(IntegerOp op, Term a, Term b) {
  if (is(a, Kind::whole) || is(b, Kind::whole)) {
    return whole_arithmetic(op, a, b);
  }
  if (op >= bit_and) {
    return bitwise(op, a, b);
  }
  const unsigned bits = width(a);
  if (op >= shl && !is(a, Kind::integer)) {
    const TermData count = (*this)[pieces(b).front()];
    if (count.kind == Kind::integer && count.value < bits && b == integer(bits, count.value)) {
      return transform(
          a, [&](Term leaf) { return shifted(op, leaf, static_cast<unsigned>(count.value)); });
    }
  }
  a = concrete(a);
  return transform(a, concrete(b), [&](Term x, Term y) {
    const auto result = is(x, Kind::integer) && is(y, Kind::integer)
                            ? computed(op, (*this)[x], (*this)[y])
                            : std::nullopt;
    return result ? integer(bits, *result) : unknown(bits, {x, y});
  });
}

Term Values::compare(Relation relation, Term a, Term b) {
  if (is(a, Kind::whole) || is(b, Kind::whole)) {
    return whole_compare(relation, a, b);
  }
  const unsigned bits = width(a);
  a = concrete(a);
  return transform(a, concrete(b), [&](Term x, Term y) {
    const TermData p = (*this)[x];
    const TermData q = (*this)[y];
    if (p.kind == Kind::integer && q.kind == Kind::integer) {
      const bool is_less =
          relation == Relation::signed_less ? signed_value(p) < signed_value(q) : p.value < q.value;
      return integer(1, (relation == Relation::equal ? x == y : is_less) ? 1 : 0);
    }
    if (relation == Relation::signed_less && p.kind == Kind::real && y == integer(bits, 0)) {
      return sign(x);
    }
    if (relation == Relation::signed_less && q.kind == Kind::real &&
        x == integer(bits, low_bits(bits))) {
      return negation(sign(y));
    }
    return unknown(1, {x, y});
  });
}

Term Values::resize(Term term, unsigned width, bool is_signed) {
  const unsigned own = (*this)[term].width;
  if (is(term, Kind::whole)) {
    const auto value =
        width <= own ? static_cast<Node>((*this)[term].value) : whole_node(term, is_signed);
    return value ? whole(*value, width) : unknown(width, {term});
  }
  if (width <= own) {
    return extract(term, 0, width);
  }
  return transform(term, [&](Term leaf) {
    if (is(leaf, Kind::opaque) || is(leaf, Kind::undefined)) {
      return unknown(width, {leaf});
    }
    if (const TermData data = (*this)[leaf]; data.kind == Kind::integer && width <= 64) {
      return integer(width, is_signed ? std::uint64_t(signed_value(data)) : data.value);
    }
    const Term zeros = integer(width - own, 0);
    if (!is_signed) {
      return join(leaf, zeros);
    }
    const Term ones = join(std::vector(width - own, yes));
    return transform(sign(leaf), [&](Term negative) {
      // One bit that is extended is a mask, which must be an integer on both sides.
      return join(own == 1 ? negative : leaf, negative == yes ? ones : zeros);
    });
  });
}

} // namespace ulpgauge::lifter
