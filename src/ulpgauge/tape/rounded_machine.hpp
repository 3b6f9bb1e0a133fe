#pragma once

#include <span>
#include <vector>

#include "ulpgauge/number/real.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// One rounded operation, other than an input or a constant, on MPFR. Operands past the
/// operation's arity are ignored. It flushes its result, but leaves operands to the caller.
Real apply_rounded(const Instruction& instruction, const Format& subject, const Real& a,
                   const Real& b, const Real& c);

/// Runs the rounded instructions of a tape on one sample, bit for bit as the compiled kernel
/// would, and skips the exact ones. The tape must outlive the machine.
class RoundedMachine {
public:
  RoundedMachine(const Tape& tape, const Format& format);

  /// `inputs` has an entry for every input; those of exact inputs are ignored.
  void run(std::span<const Real> inputs);

  [[nodiscard]] const Real& value(Node node) const { return values_[node]; }
  [[nodiscard]] std::vector<Real> outputs() const;

private:
  const Tape* tape_;
  Format format_;
  std::vector<Real> values_;
};

} // namespace ulpgauge
