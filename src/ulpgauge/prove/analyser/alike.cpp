// Products that round alike, as x * x and (2 * x) * x do.
//
// Let the two factors of one product be those of an earlier one, but for signs and powers of two
// that were applied without error. Its result before rounding is then c times the other's, in both
// runs, where c is a signed power of two. Rounding commutes with c unless one of the two results is
// subnormal. So its error is c times the other's, plus a rest that only underflow causes, and the
// backward pass can hand its weight on. The two roundings then cancel as far as their weights do.
#include <map>

#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {
namespace {

/// Keeps the products and quotients of factors exact.
constexpr double largest_factor = 0x1p100;

/// A node that is `factor` times `core`, as computed and exactly, unless it has an obstacle.
struct Multiple {
  double factor;
  Node core;
};

} // namespace

void ErrorGraph::find_alike_products() {
  std::vector<Multiple> multiples;
  std::map<std::array<Node, 3>, Multiple> products;
  for (Node n = 0; n < steps_.size(); ++n) {
    Step& step = steps_[n];
    Multiple& own = multiples.emplace_back(Multiple{1, n});
    if ((step.op != Op::mul && step.op != Op::neg) || step.flushes || step.scaled) {
      continue;
    }
    const std::array in{multiples[step.operands[0]], multiples[step.operands[1]]};
    if (step.op == Op::neg) {
      own = {-in[0].factor, in[0].core};
      continue;
    }
    for (std::size_t k = 0; k < 2; ++k) {
      const NodeBounds& scale = operand(step, k);
      const double factor = scale.value.lo * in[1 - k].factor;
      if (steps_[step.operands[k]].op == Op::constant && scale.error_free && step.operands_fit &&
          is_power_of_two(scale.value) && scale.value.magnitude() >= 1 &&
          std::abs(factor) <= largest_factor) {
        own = {factor, in[1 - k].core};
      }
    }
    if (own.core == n && step.rounds) {
      const double factor = in[0].factor * in[1].factor;
      const auto [low, high] = std::minmax(in[0].core, in[1].core);
      const auto [first, is_new] = products.try_emplace({step.format, low, high}, factor, n);
      step.alike = first->second.core;
      step.times_alike = is_new ? 0 : factor / first->second.factor;
    }
  }
}

std::optional<double> ErrorGraph::error_beyond_alike(std::size_t node) const {
  const Step& step = steps_[node];
  const NodeBounds& own = bounds_[node];
  const NodeBounds& other = bounds_[step.alike];
  if (other.obstacle != Obstacle::none) {
    return {};
  }
  // If the smaller result is subnormal, each rounding is within half a subnormal at its scale.
  const Binades& format = binades(step);
  const double rest = mul_up(2 * std::max(1.0, std::abs(step.times_alike)),
                             std::max(format.underflow(own.value), format.underflow(other.value)));
  // A product whose rounding is still to come has no local error, and so keeps the usual rule.
  return 16 * rest < own.local_error ? std::optional(rest) : std::nullopt;
}

} // namespace ulpgauge::analyser
