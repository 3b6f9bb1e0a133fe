// Whether a failure could come from the way a table was printed, and not from the code.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ulpgauge/measure/program.hpp"
#include "ulpgauge/study/check/request.hpp"

namespace ulpgauge::check {

/// How many digits the cells on one side of a table, its inputs or its outputs, were given.
class Digits {
public:
  explicit Digits(const Format& format);

  /// `cell` is in C's spelling.
  void observe(std::string_view cell);

  /// Whether a cell was in hex, or had enough digits to tell any two numbers of the format apart.
  [[nodiscard]] bool suffice() const { return significant_ >= needed_; }
  [[nodiscard]] int significant() const { return significant_; }
  [[nodiscard]] int needed() const { return needed_; }
  /// Short numbers such as 0.1 and 25 were typed, and are exactly what the code read.
  [[nodiscard]] bool look_typed() const { return significant_ < 6 && !is_padded_; }
  /// Whether a program seems to have printed fewer digits than it had. One digit short does not
  /// count, as the shortest form that reads back exactly often is.
  [[nodiscard]] bool look_rounded() const { return !look_typed() && significant_ < needed_ - 1; }

  /// Contains every number that would have been printed as `value`, whether the table keeps a
  /// fixed number of significant digits or of decimals.
  [[nodiscard]] Interval before_printing(const Real& value) const;

private:
  int needed_;
  /// The most that any cell had.
  int significant_ = 0;
  int decimals_ = 0;
  bool is_padded_ = false;
};

/// For each side of a table, its digits if printing may have dropped some.
struct LostDigits {
  std::optional<Digits> inputs;
  std::optional<Digits> outputs;
};

LostDigits lost_digits_of(const Digits& inputs, const Digits& outputs, bool most_rows_fail);

/// The judge must outlive it.
class PrintingTest {
public:
  PrintingTest(const RowJudge& judge, const LostDigits& lost);

  /// False only if the row fails whatever its cells were before they were printed. That is certain
  /// for a kernel on a tape; for an OpaqueReference the effect of the inputs is estimated.
  bool could_explain(std::span<const Real> cells);

private:
  [[nodiscard]] std::vector<Interval> unprinted(std::span<const Real> row) const;
  [[nodiscard]] std::vector<Interval> opaque_outputs(std::span<const Real> row,
                                                     std::span<const Interval> cells) const;

  const RowJudge* judge_;
  LostDigits lost_;
  /// From enclosures of a program's inputs to each term's deviation and unit.
  Tape tape_;
  IntervalMachine machine_;
};

} // namespace ulpgauge::check
