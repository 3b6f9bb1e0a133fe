// A kernel's meaning in Arb at 128 bits, with every ball allocated beforehand. The row `arb` makes
// one call for each operation. The row `arb_dot` hands each sum of products to arb_dot, which
// rounds once. It multiplies by a divisor's inverse where several quotients share it, and takes the
// sine and the cosine of one angle together.
#include <algorithm>
#include <optional>
#include <stdexcept>

#include "../workloads.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

#include <arb.h> // Last, since FLINT defines macros with common names.

namespace ulpgauge::bench {
namespace {

void set(arb_ptr x, double value) { arb_set_d(x, value); }

void set(arb_ptr x, const Real& value) {
  arf_set_mpfr(arb_midref(x), value.get());
  mag_zero(arb_radref(x));
}

class ArbReference {
public:
  ArbReference(const Tape& tape, bool fuse, slong bits = 128)
      : tape_(&tape), bits_(bits), values_(_arb_vec_init(2 * std::ssize(tape.code) + 1)),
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
      pair_with_sine(node);
    }
  }
  ~ArbReference() { _arb_vec_clear(values_, 2 * std::ssize(nodes_) + 1); }
  ArbReference(const ArbReference&) = delete;
  ArbReference& operator=(const ArbReference&) = delete;

  template <class T> void run(const std::vector<T>& inputs) {
    for (Node node = 0; node < nodes_.size(); ++node) {
      const State& state = nodes_[node];
      if (state.is_merged) {
        continue;
      }
      state.terms.size() > 1 ? dot(values_ + node, state.terms) : apply(node, inputs);
      if (state.quotients > 1) {
        arb_inv(inverses_ + node, values_ + node, bits_);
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
    /// Of an angle, if both are wanted. The first of them computes both.
    std::optional<std::pair<Node, Node>> sine_and_cosine;
  };

  void pair_with_sine(Node cosine) {
    const Node angle = tape_->code[cosine].operands[0];
    for (Node sine = 0; tape_->code[cosine].op == Op::cos && sine < nodes_.size(); ++sine) {
      if (tape_->code[sine].op == Op::sin && tape_->code[sine].operands[0] == angle) {
        nodes_[angle].sine_and_cosine = {sine, cosine};
        nodes_[std::max(sine, cosine)].is_merged = true;
      }
    }
  }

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
    arb_dot(result, nullptr, 0, left_.data(), 1, right_.data(), 1, std::ssize(terms), bits_);
  }

  template <class T> void apply(Node node, const std::vector<T>& inputs) {
    const Instruction& instruction = tape_->code[node];
    const Node second = instruction.operands[1];
    arb_ptr result = values_ + node;
    arb_srcptr a = values_ + instruction.operands[0];
    arb_srcptr b = values_ + second;
    arb_srcptr c = values_ + instruction.operands[2];
    switch (instruction.op) {
    case Op::constant: return;
    case Op::input: return set(result, inputs[instruction.index]);
    case Op::neg: return arb_neg(result, a);
    case Op::sqrt: return arb_sqrt(result, a, bits_);
    case Op::add: return arb_add(result, a, b, bits_);
    case Op::sub: return arb_sub(result, a, b, bits_);
    case Op::mul: return arb_mul(result, a, b, bits_);
    case Op::div:
      return nodes_[second].quotients > 1 ? arb_mul(result, a, inverses_ + second, bits_)
                                          : arb_div(result, a, b, bits_);
    case Op::sin:
    case Op::cos:
      if (const auto& both = nodes_[instruction.operands[0]].sine_and_cosine) {
        return arb_sin_cos(values_ + both->first, values_ + both->second, a, bits_);
      }
      return (instruction.op == Op::sin ? arb_sin : arb_cos)(result, a, bits_);
    case Op::atan2: return arb_atan2(result, a, b, bits_);
    case Op::abs: return arb_abs(result, a);
    case Op::max: return arb_max(result, a, b, bits_);
    case Op::less: return arb_set_si(result, arb_lt(a, b));
    case Op::equal: return arb_set_si(result, arb_eq(a, b));
    case Op::select: return arb_set(result, arb_is_zero(a) != 0 ? c : b);
    default: throw std::logic_error("no workload has this operation");
    }
  }

  const Tape* tape_;
  slong bits_;
  arb_ptr values_;
  arb_ptr inverses_;
  arb_ptr one_;
  std::vector<State> nodes_;
  std::vector<arb_struct> left_;
  std::vector<arb_struct> right_;
};

/// `arb_dot` at the precision that our own reference starts from, and the subject in MPFR.
Batch arb_and_subject(const Workload& workload) {
  const Problem& problem = workload.problem;
  const Block block = workload.blocks().front();
  std::vector<std::vector<Real>> samples(block.size());
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    block.get(lane, samples[lane]);
  }
  return [samples, subject = RoundedMachine(problem.kernel.subject.tape(), problem.format),
          reference = std::make_shared<ArbReference>(problem.kernel.reference.tape(), true,
                                                     ladder_for(problem.format).first)]() mutable {
    for (const std::vector<Real>& sample : samples) {
      subject.run(sample);
      reference->run(sample);
    }
    return samples.size();
  };
}

const bool added = add_row("arb", sample_by_sample<ArbReference>(false)) &&
                   add_row("arb_dot", sample_by_sample<ArbReference>(true)) &&
                   add_engine("arb_and_subject", arb_and_subject);

} // namespace
} // namespace ulpgauge::bench
