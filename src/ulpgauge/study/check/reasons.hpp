// Why a row fails, found by experiment: the kernel's own formula is run on the row, and again with
// one limit of the format lifted. The cause is the limit whose lifting mends the row.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "ulpgauge/study/check/request.hpp"

namespace ulpgauge::check {

enum class Reason : std::uint8_t {
  not_sought,
  overflow,
  underflow,
  /// Most of the error is what flushing subnormals does to the kernel's formula.
  flushing,
  /// Moving the inputs by an ulp moves the exact result about as far as the error.
  conditioning,
  /// The formula fails in any range, and by more than the conditioning accounts for.
  cancellation,
  /// The kernel's formula is right here, but its textbook twin fails too.
  textbook_formula,
  /// The kernel normalises a quaternion that is far enough from unit length to cause the error.
  not_unit,
  unexplained,
  printing,
  cut_short,
};

std::string_view name_of(Reason reason);
std::string_view explanation_of(Reason reason);

/// For a row that fails by `error`. It is a diagnosis, and changes no verdict.
Reason find_reason(RowJudge& judge, std::span<const Real> cells, double error);

} // namespace ulpgauge::check
