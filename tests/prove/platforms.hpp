// What real platforms may compute from a tape, one operation at a time in MPFR.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "ulpgauge/model/proof_options.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/flushing.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::testing {

class Platform {
public:
  using Values = std::vector<Real>;

  /// Platform 0 has a libm that errs upward, and flushes as x86 does. Platform 1 errs downward, and
  /// flushes as ARM does. Platform 2 errs either way, and picks a minimum by a comparison.
  Platform(const Tape& tape, const Format& format, const ProofOptions& options, int number)
      : tape_(&tape), format_(format), options_(options), number_(number) {}

  /// The first output under every way to fuse. Each reader of a node has its own choice.
  Values run(const Values& inputs) {
    values_.assign(tape_->code.size(), {});
    products_ = values_;
    for (std::size_t n = 0; n < values_.size(); ++n) {
      const Instruction& instruction = tape_->code[n];
      if (instruction.op == Op::input) {
        values_[n] = {inputs[instruction.index]};
      } else if (instruction.op == Op::constant) {
        values_[n] = {round_to(Rational(tape_->literals[instruction.index]), format_)};
      } else {
        operate(n);
      }
    }
    return values_[tape_->outputs[0]];
  }

private:
  template <class Action>
  static void for_each(const Values& as, const Values& bs, const Values& cs, Action action) {
    for (const Real& a : as) {
      for (const Real& b : bs) {
        for (const Real& c : cs) {
          action(a, b, c);
        }
      }
    }
  }

  static void add(Values& values, const Real& x) {
    const auto is_same = [&](const Real& y) { return x.is_nan() ? y.is_nan() : x == y; };
    if (std::ranges::none_of(values, is_same)) {
      values.push_back(x);
    }
  }

  [[nodiscard]] Values read(const Instruction& instruction, std::size_t k) const {
    if (k >= arity(instruction.op)) {
      return {0};
    }
    Values values = values_[instruction.operands[k]];
    const bool picks = number_ == 2 && (instruction.op == Op::min || instruction.op == Op::max);
    for (Real& x : values) {
      x = reads_subnormals_as_zero(instruction.op) && !picks ? flushed(x, format_) : x;
    }
    return values;
  }

  void operate(std::size_t n) {
    const Instruction& instruction = tape_->code[n];
    const Op op = instruction.op;
    const auto [first, second, third] = instruction.operands;
    const std::array in{read(instruction, 0), read(instruction, 1), read(instruction, 2)};
    const auto round = [&](const Real& a, const Real& b, const Real& c) {
      add(values_[n], result(instruction, a, b, c));
    };
    const auto keep = [&](const Real& a, const Real& b, const Real& c) {
      add(products_[n], apply_rounded({op, fixed_rounding(Format::mpfr(300))}, format_, a, b, c));
    };
    for_each(in[0], in[1], in[2], round);
    if (op == Op::add || op == Op::sub) {
      for_each(products_[first], in[1], in[2], round);
      for_each(in[0], products_[second], in[2], round);
    } else if (op == Op::mul && options_.may_fuse) {
      for_each(in[0], in[1], in[2], keep);
    } else if (op == Op::neg) {
      for_each(products_[first], in[1], in[2], keep);
    } else if (op == Op::select) {
      for_each(in[0], products_[second], in[2], keep);
      for_each(in[0], in[1], products_[third], keep);
    }
  }

  [[nodiscard]] Real result(const Instruction& instruction, const Real& a, const Real& b,
                            const Real& c) const {
    const Op op = instruction.op;
    if (op == Op::min || op == Op::max) {
      const Real x = flushed(a, format_);
      const Real y = flushed(b, format_);
      return (op == Op::min ? y < x : x < y) ? b : a;
    }
    Real value = apply_rounded(instruction, format_, a, b, c);
    if (!can_round(op) || op == Op::copysign || !value.is_finite()) {
      return value;
    }
    const Real exact = apply_rounded({op, fixed_rounding(Format::mpfr(100))}, format_, a, b, c);
    if (operation_of(op).accuracy == Operation::library && options_.libm_ulps > 0.5) {
      const bool is_up = number_ == 0 || (number_ == 2 && std::fmod(a.to_double() * 37, 2) < 1);
      const long binade =
          std::max<long>(exact.is_zero() ? format_.emin : exact.binade(), format_.emin);
      const Interval far =
          Interval(exact) + Interval(Real::power_of_two(binade + 1 - format_.precision)) *
                                (is_up ? options_.libm_ulps : -options_.libm_ulps);
      value = flushed(is_up ? round_to(far.lower(), format_, MPFR_RNDD)
                            : round_to(far.upper(), format_, MPFR_RNDU),
                      format_);
    }
    return number_ == 1 && flushed(exact, format_) != exact ? flushed(exact, format_) : value;
  }

  const Tape* tape_;
  Format format_;
  ProofOptions options_;
  int number_;
  std::vector<Values> values_;
  /// What a fused sum would read of each node.
  std::vector<Values> products_;
};

} // namespace ulpgauge::testing
