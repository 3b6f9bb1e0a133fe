// A kernel's meaning in Arb at 128 bits, with every ball allocated beforehand. The row `arb` makes
// one call for each operation. The row `arb_dot` hands each sum of products to arb_dot, which
// rounds once, and multiplies by a divisor's inverse where several quotients share it.
#include <algorithm>
#include <stdexcept>

#include "../workloads.hpp"
#include "ulpgauge/number/rational.hpp"

#include <arb.h> // Last, since FLINT defines macros with common names.

namespace ulpgauge::bench {
namespace {

constexpr slong bits = 128;

class ArbReference {
public:
  ArbReference(const Tape& tape, bool fuse)
      : tape_(&tape), values_(_arb_vec_init(2 * std::ssize(tape.code) + 1)),
        inverses_(values_ + tape.code.size()), one_(inverses_ + tape.code.size()),
        nodes_(tape.code.size()) {
    arb_one(one_);
    for (const Node output : tape.outputs) {
      ++nodes_[output].readers;
    }
    for (Node node = 0; node < nodes_.size(); ++node) {
      const Instruction& instruction = tape.code[node];
      for (std::size_t k = 0; k < arity(instruction.op); ++k) {
        ++nodes_[instruction.operands[k]].readers;
      }
      nodes_[instruction.operands[1]].quotients += fuse && instruction.op == Op::div ? 1U : 0U;
      if (instruction.op == Op::constant) { // Those of the workloads are all doubles.
        arb_set_d(values_ + node, Rational(tape.literals[instruction.index]).get_d());
      }
    }
    for (Node node = 0; fuse && node < nodes_.size(); ++node) {
      gather(node);
    }
  }
  ~ArbReference() { _arb_vec_clear(values_, 2 * std::ssize(nodes_) + 1); }
  ArbReference(const ArbReference&) = delete;
  ArbReference& operator=(const ArbReference&) = delete;

  void run(const std::vector<double>& inputs) {
    for (Node node = 0; node < nodes_.size(); ++node) {
      const State& state = nodes_[node];
      if (state.is_merged) {
        continue;
      }
      state.terms.size() > 1 ? dot(values_ + node, state.terms) : apply(node, inputs);
      if (state.quotients > 1) {
        arb_inv(inverses_ + node, values_ + node, bits);
      }
    }
  }

private:
  struct Term {
    arb_srcptr a;
    arb_srcptr b;
    bool negative;
  };
  struct State {
    std::size_t readers = 0;
    /// How many divide by it.
    std::size_t quotients = 0;
    std::vector<Term> terms;
    bool is_merged = false;
  };

  void gather(Node node) {
    const Instruction& instruction = tape_->code[node];
    const auto [a, b, c] = instruction.operands;
    std::vector<Term>& terms = nodes_[node].terms;
    const auto is_mergeable = [&](Node x) {
      return nodes_[x].readers == 1 && !nodes_[x].terms.empty();
    };
    const auto add = [&](Node x, bool negative) {
      nodes_[x].is_merged = is_mergeable(x);
      for (Term term :
           is_mergeable(x) ? nodes_[x].terms : std::vector<Term>{{values_ + x, one_, false}}) {
        term.negative = term.negative != negative;
        terms.push_back(term);
      }
    };
    if (instruction.op == Op::mul) {
      terms = {{values_ + a, values_ + b, false}};
    } else if ((instruction.op == Op::add || instruction.op == Op::sub) &&
               (is_mergeable(a) || is_mergeable(b))) {
      add(a, false);
      add(b, instruction.op == Op::sub);
      left_.resize(std::max(left_.size(), terms.size()));
      right_.resize(left_.size());
    }
  }

  /// On shallow copies, which arb_dot only reads.
  void dot(arb_ptr result, const std::vector<Term>& terms) {
    for (std::size_t k = 0; k < terms.size(); ++k) {
      left_[k] = *terms[k].a;
      right_[k] = *terms[k].b;
      if (terms[k].negative) {
        arf_neg(arb_midref(&left_[k]), arb_midref(&left_[k]));
      }
    }
    arb_dot(result, nullptr, 0, left_.data(), 1, right_.data(), 1, std::ssize(terms), bits);
  }

  void apply(Node node, const std::vector<double>& inputs) {
    const Instruction& instruction = tape_->code[node];
    const Node second = instruction.operands[1];
    arb_ptr result = values_ + node;
    arb_srcptr a = values_ + instruction.operands[0];
    arb_srcptr b = values_ + second;
    arb_srcptr c = values_ + instruction.operands[2];
    switch (instruction.op) {
    case Op::constant: return;
    case Op::input: return arb_set_d(result, inputs[instruction.index]);
    case Op::neg: return arb_neg(result, a);
    case Op::sqrt: return arb_sqrt(result, a, bits);
    case Op::add: return arb_add(result, a, b, bits);
    case Op::sub: return arb_sub(result, a, b, bits);
    case Op::mul: return arb_mul(result, a, b, bits);
    case Op::div:
      return nodes_[second].quotients > 1 ? arb_mul(result, a, inverses_ + second, bits)
                                          : arb_div(result, a, b, bits);
    case Op::equal: return arb_set_si(result, arb_eq(a, b));
    case Op::select: return arb_set(result, arb_is_zero(a) != 0 ? c : b);
    default: throw std::logic_error("no workload has this operation");
    }
  }

  const Tape* tape_;
  arb_ptr values_;
  arb_ptr inverses_;
  arb_ptr one_;
  std::vector<State> nodes_;
  std::vector<arb_struct> left_;
  std::vector<arb_struct> right_;
};

const bool added = add_row("arb", sample_by_sample<ArbReference>(false)) &&
                   add_row("arb_dot", sample_by_sample<ArbReference>(true));

} // namespace
} // namespace ulpgauge::bench
