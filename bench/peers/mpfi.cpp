// A kernel's meaning in MPFI at 128 bits, with every interval allocated beforehand.
#include <stdexcept>

#include <mpfi.h>

#include "../workloads.hpp"
#include "ulpgauge/number/rational.hpp"

namespace ulpgauge::bench {
namespace {

class MpfiReference {
public:
  explicit MpfiReference(const Tape& tape) : tape_(&tape), values_(tape.code.size()) {
    for (std::size_t n = 0; n < values_.size(); ++n) {
      mpfi_init2(&values_[n], 128);
      if (tape.code[n].op == Op::constant) {
        mpfi_set_q(&values_[n], Rational(tape.literals[tape.code[n].index]).get_mpq_t());
      }
    }
  }
  ~MpfiReference() {
    for (__mpfi_struct& value : values_) {
      mpfi_clear(&value);
    }
  }
  MpfiReference(const MpfiReference&) = delete;
  MpfiReference& operator=(const MpfiReference&) = delete;

  void run(const std::vector<double>& inputs) {
    for (std::size_t n = 0; n < values_.size(); ++n) {
      const Instruction& instruction = tape_->code[n];
      mpfi_ptr result = &values_[n];
      mpfi_srcptr a = &values_[instruction.operands[0]];
      mpfi_srcptr b = &values_[instruction.operands[1]];
      mpfi_srcptr c = &values_[instruction.operands[2]];
      switch (instruction.op) {
      case Op::constant: break;
      case Op::input: mpfi_set_d(result, inputs[instruction.index]); break;
      case Op::neg: mpfi_neg(result, a); break;
      case Op::sqrt: mpfi_sqrt(result, a); break;
      case Op::add: mpfi_add(result, a, b); break;
      case Op::sub: mpfi_sub(result, a, b); break;
      case Op::mul: a == b ? mpfi_sqr(result, a) : mpfi_mul(result, a, b); break;
      case Op::div: mpfi_div(result, a, b); break;
      case Op::equal: mpfi_set_ui(result, mpfi_cmp(a, b) == 0 ? 1 : 0); break;
      case Op::select: mpfi_set(result, mpfi_is_zero(a) != 0 ? c : b); break;
      default: throw std::logic_error("no workload has this operation");
      }
    }
  }

private:
  const Tape* tape_;
  std::vector<__mpfi_struct> values_;
};

const bool added = add_row("mpfi", sample_by_sample<MpfiReference>());

} // namespace
} // namespace ulpgauge::bench
