// Comparisons as the variables of decision diagrams, and diagrams as selects on the tape.
#include <algorithm>
#include <cmath>
#include <utility>

#include "ulpgauge/subjects/source/lift/program/values.hpp"

namespace ulpgauge::lifter {

/// A diagram tests its older variables first, and so tests a comparison only where the code made
/// it. That keeps an operand with no real value, in an arm not taken, out of the meaning. It is why
/// a comparison that is repeated outside its first guard becomes another variable.
Term Values::holds(Node comparison) {
  const auto [begin, end] = variables_of_.equal_range(comparison);
  for (auto entry = begin; entry != end; ++entry) {
    if (choose(variables_[entry->second].guard, no, guard) == no) {
      return variable(entry->second);
    }
  }
  variables_of_.emplace(comparison, variables_.size());
  variables_.push_back({comparison, guard});
  return variable(variables_.size() - 1);
}

/// The outcome of a test of finite constants, as a condition.
Term Values::decided(bool outcome, Op op, const std::vector<Term>& operands) {
  if (changes_format) {
    const Term test = holds(node(apply(op, width(operands[0]), operands)));
    require(outcome ? test : negation(test), "");
  }
  return outcome ? yes : no;
}

Term Values::condition(Term bit) {
  return transform(used(bit), [&](Term leaf) {
    const TermData data = (*this)[leaf];
    if (data.kind == Kind::integer) {
      return leaf;
    }
    if (data.kind == Kind::whole) {
      return negation(whole_compare(Relation::equal, leaf, no));
    }
    if (data.kind != Kind::slice || !is(data.first, Kind::real) ||
        data.value + 1 != width(data.first)) {
      return holds(node(unknown(32, {leaf})));
    }
    if (const auto value = known(data.first); value && !changes_format) {
      return std::signbit(*value) ? yes : no;
    }
    const unsigned type = width(data.first);
    const Term unit = apply(Op::copysign, type, {number(1, type), data.first});
    return compare(Op::less, unit, number(0, type));
  });
}

/// The variable to test first. That is the oldest, unless its operands may have no value and the
/// next is its guard, as in `big = sqrt(x) > 1; if (x > 0 && big)`.
Term Values::first_test(Term condition) {
  const TermData data = (*this)[condition];
  const Variable oldest = variables_[data.value];
  for (const Term arm : {data.first, data.second}) {
    if (graph[oldest.node].is_total || !is(arm, Kind::choice)) {
      continue;
    }
    const Variable next = variables_[(*this)[arm].value];
    if (!graph[next.node].is_total || choose(next.guard, no, oldest.guard) != no) {
      continue;
    }
    const Term test = variable((*this)[arm].value);
    for (const Term side : {test, negation(test)}) {
      const Term rest = simplified(condition, side);
      if (!is(rest, Kind::choice) || (*this)[rest].value != data.value) {
        return test;
      }
    }
  }
  return variable(data.value);
}

Node Values::truth(Term condition) {
  if (const auto found = truths_.find(condition); found != truths_.end()) {
    return found->second;
  }
  const Term first = first_test(condition);
  const Node test = variables_[(*this)[first].value].node;
  if (condition == first) {
    return test;
  }
  const unsigned type = graph[test].type;
  const auto side = [&](Term arm) {
    return is(arm, Kind::choice) ? graph.apply(Op::convert, type, {truth(arm)})
                                 : graph.constant(arm == yes ? 1 : 0, type);
  };
  const Place outer = std::exchange(graph.place, graph[test].place);
  const Node result = graph.apply(
      Op::select, type,
      {test, side(simplified(condition, first)), side(simplified(condition, negation(first)))});
  graph.place = outer;
  return truths_[condition] = result;
}

Node Values::select(Term condition, Node a, Node b) {
  if (a == b || !is(condition, Kind::choice)) {
    return condition == no ? b : a;
  }
  if ((*this)[condition].first == no && (*this)[condition].second == yes) {
    return select(negation(condition), b, a);
  }
  const Node test = truth(condition);
  const unsigned type = graph[a].type;
  const Operation comparison = graph[test];
  const Place outer = std::exchange(graph.place, comparison.place);
  Node result = 0;
  // A clamp is continuous, which a prover can see only if it is a min or a max.
  if (comparison.op == Op::less && comparison.operands == std::vector{a, b}) {
    result = graph.apply(Op::min, type, {b, a});
  } else if (comparison.op == Op::less && comparison.operands == std::vector{b, a}) {
    result = graph.apply(Op::max, type, {b, a});
  } else {
    result = graph.apply(Op::select, type, {test, a, b});
  }
  graph.place = outer;
  return result;
}

Node Values::select_among(const std::vector<Case>& cases,
                          const std::function<Node(Term)>& node_of) {
  Node result = node_of(cases.back().leaf);
  for (std::size_t k = cases.size() - 1; k-- > 0;) {
    result = select(cases[k].given_others_fail, node_of(cases[k].leaf), result);
  }
  return result;
}

void Values::require(Term condition, const std::string& otherwise) {
  const Term met = choose(guard, condition, yes);
  if (met == no) {
    graph.refuse(otherwise);
  }
  if (met == yes) {
    return;
  }
  const Node test = truth(met);
  const unsigned type = graph[test].type;
  // An earlier failure hides a later test, whose operands may then have no value.
  termination = termination
                    ? graph.apply(Op::select, type, {*termination, test, graph.constant(0, type)})
                    : test;
}

/// Makes all the floating-point leaves one, so that the diagram stays small. Other leaves stay
/// apart: masks must keep their bits, and an infinity can be compared but has no real value.
Term Values::gather_reals(Term diagram) {
  const auto is_real = [&](Term leaf) { return is(leaf, Kind::real); };
  if (std::ranges::count_if(reachable(diagram), is_real) < 2) {
    return diagram;
  }
  const Term care = transform(diagram, [&](Term leaf) { return is_real(leaf) ? yes : no; });
  const Term one = real(select_among(cases(diagram, care), [&](Term leaf) { return node(leaf); }));
  return transform(diagram, [&](Term leaf) { return is_real(leaf) ? one : leaf; });
}

Term Values::merge(Term condition, Term a, Term b) {
  if (a == b || !is(condition, Kind::choice)) {
    return condition == no ? b : a;
  }
  if (is(a, Kind::pair) || is(b, Kind::pair)) {
    return zip(a, b, [&](Term x, Term y) { return merge(condition, x, y); });
  }
  if (is(a, Kind::undefined) || is(b, Kind::undefined)) {
    return choose(condition, a, b);
  }
  if (is(a, Kind::whole) || is(b, Kind::whole)) {
    return whole_merge(condition, a, b);
  }
  const auto is_ordinary = [&](Term term) {
    return is(term, Kind::real) || (is(term, Kind::integer) && std::isfinite(*known(term)));
  };
  if ((is(a, Kind::real) || is(b, Kind::real)) && is_ordinary(a) && is_ordinary(b)) {
    const Node first = node(a);
    return real(select(condition, first, node(b)));
  }
  return gather_reals(choose(condition, a, b));
}

Term Values::classify(Term term, Term finite, const std::function<bool(double)>& special) {
  return transform(term, [&](Term leaf) {
    const auto answer = [&](double value) { return special(value) ? yes : no; };
    if (const auto value = known(leaf)) {
      return std::isfinite(*value) ? both(decided(true, Op::is_finite, {leaf}), finite)
                                   : answer(*value);
    }
    // A real number is finite, so the meaning never reaches the comparisons with zero.
    const Node x = node(leaf);
    const unsigned type = width(leaf);
    const Term is_finite = holds(graph.apply(Op::is_finite, type, {x}));
    const Node zero = graph.constant(0, type);
    const Term outer = std::exchange(guard, choose(is_finite, no, guard));
    const Term is_positive = holds(graph.apply(Op::less, type, {zero, x}));
    const Term is_negative = holds(graph.apply(Op::less, type, {x, zero}));
    guard = outer;
    const Term rest = choose(is_negative, answer(-HUGE_VAL), answer(std::nan("")));
    return choose(is_finite, finite, choose(is_positive, answer(HUGE_VAL), rest));
  });
}

Term Values::is_number(Term term) {
  return classify(term, yes, [](double value) { return !std::isnan(value); });
}

Term Values::compare_leaves(Op op, Term a, Term b) {
  const auto test = [&](double x, double y) {
    return (op != Op::equal && x < y) || (op != Op::less && x == y);
  };
  const auto x = known(a);
  const auto y = known(b);
  if (y && !std::isfinite(*y)) {
    return classify(a, test(0, *y) ? yes : no, [&](double value) { return test(value, *y); });
  }
  if (x && !std::isfinite(*x)) {
    return classify(b, test(*x, 0) ? yes : no, [&](double value) { return test(*x, value); });
  }
  if (x && y) {
    return decided(test(*x, *y), op, {a, b});
  }
  if (a == b && is(a, Kind::real)) {
    return op == Op::less ? no : is_number(a);
  }
  return holds(graph.apply(op, width(a), {node(a), node(b)}));
}

Term Values::compare(Op op, Term a, Term b) {
  // Constants are compared one by one, since that decides some comparisons. But many would make
  // many variables, so a choice among finite numbers that meets a computed one becomes a select.
  const auto prepared = [&](Term term, Term other) {
    const auto is_real = [&](Term leaf) { return is(leaf, Kind::real); };
    const auto is_special = [&](Term leaf) { return !std::isfinite(known(leaf).value_or(0)); };
    const bool becomes_select = is(term, Kind::choice) &&
                                std::ranges::any_of(reachable(other), is_real) &&
                                std::ranges::none_of(reachable(term), is_special);
    return becomes_select ? real(node(term)) : term;
  };
  a = prepared(a, b);
  return transform(a, prepared(b, a), [&](Term x, Term y) { return compare_leaves(op, x, y); });
}

Term Values::compare(unsigned predicate, Term a, Term b) {
  if (predicate >= 8) {
    return negation(compare(15 - predicate, a, b));
  }
  if (predicate >= 6) {
    const Term first = predicate == 6 ? compare(Op::less, a, b) : is_number(a);
    return predicate == 6 ? either(first, compare(Op::less, b, a)) : both(first, is_number(b));
  }
  if (predicate <= 1) {
    return predicate == 0 ? no : compare(Op::equal, a, b);
  }
  const Op op = predicate % 2 == 0 ? Op::less : Op::less_equal;
  return predicate >= 4 ? compare(op, a, b) : compare(op, b, a);
}

} // namespace ulpgauge::lifter
