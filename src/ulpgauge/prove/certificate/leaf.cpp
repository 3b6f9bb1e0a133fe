#include "ulpgauge/prove/certificate/leaf.hpp"

namespace ulpgauge::certificate {
namespace {

/// The checker walks a base as a tree, which sharing could make vast.
constexpr std::size_t most_visits = 2 * most_steps;

Range take(std::size_t index, Terms& terms) {
  const auto term = std::ranges::find(terms, index, &Term::index);
  if (term == terms.end()) {
    return zero;
  }
  const Range factor = size(term->factor);
  terms.erase(term);
  return factor;
}

} // namespace

LeafBound::LeafBound(const Output& output, const Format& format)
    : subject_(output.subject, format, true, output.scaled), base_(output.base, format, false, {}) {
}

double LeafBound::operator()(std::span<const Range> box) {
  ranges_.assign(1, subject_.limits().tiny);
  ranges_.insert(ranges_.end(), box.begin(), box.end());
  subject_.forward(ranges_);
  base_.forward(ranges_);
  const Range in_units_of_u = ratio(subject_.backward());
  return in_units_of_u.is_whole() ? infinity : mul_up(in_units_of_u.hi, 0.5);
}

Range LeafBound::ratio(Form error) {
  const auto root = static_cast<Node>(base_.steps().size() - 1);
  if (!(zero <= values(root))) {
    return {};
  }
  if (error.vanishes()) {
    return zero;
  }
  if (error.interval) {
    return size(*error.interval) / values(root);
  }
  visits_ = 0;
  const Range factor = cover(root, false, error.terms);
  return visits_ <= most_visits && error.range(ranges_).is_zero() ? factor : Range();
}

Range LeafBound::take_input(Node node, Terms& terms) const {
  const Step& step = base_.steps()[node];
  return step.op == Op::input ? take(step.input + 1, terms) : zero;
}

Range LeafBound::cover_both(const Step& step, bool by_root, Terms& terms) {
  const auto [a, b, unused] = step.operands;
  if (!(zero <= values(a) && zero <= values(b))) {
    return zero;
  }
  const Range p = cover(a, by_root, terms);
  const Range q = cover(b, by_root, terms);
  if (step.op == Op::max) {
    return p + q;
  }
  return by_root ? square_root(square(p) + square(q)) : maximum(p, q);
}

Range LeafBound::cover(Node node, bool by_root, Terms& terms) {
  const Step& step = base_.steps()[node];
  const auto [a, b, unused] = step.operands;
  if (++visits_ > most_visits) {
    return {};
  }
  if (step.op == Op::add || step.op == Op::max) {
    return cover_both(step, by_root, terms);
  }
  if (by_root) {
    return step.op == Op::mul && a == b ? take_input(a, terms) : zero;
  }
  switch (step.op) {
  case Op::mul: return zero < values(b) ? cover(a, false, terms) / values(b) : zero;
  case Op::div: return zero < values(b) ? cover(a, false, terms) * values(b) : zero;
  case Op::sqrt: return cover(a, true, terms);
  case Op::abs: return take_input(a, terms);
  case Op::input: return zero <= values(node) ? take_input(node, terms) : zero;
  case Op::tiny: return take(0, terms);
  default: return zero < values(node) ? take(0, terms) * (ranges_[0] / values(node)) : zero;
  }
}

void order_factors(Output& output) {
  std::vector<bool> scales;
  for (Step& step : output.base) {
    bool reads = step.op == Op::tiny || (step.op == Op::input && output.scaled.at(step.input));
    for (std::size_t k = 0; k < arity(step.op); ++k) {
      reads = reads || scales[step.operands[k]];
    }
    if (step.op == Op::mul && !scales[step.operands[0]] && reads) {
      std::swap(step.operands[0], step.operands[1]);
    }
    scales.push_back(reads);
  }
}

} // namespace ulpgauge::certificate
