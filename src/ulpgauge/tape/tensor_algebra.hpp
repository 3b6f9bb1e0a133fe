// The operators and functions of expressions, as exact instructions on the TraceScope's builder.
// All throw InputError, with the cause, for operands of the wrong shape or number.
#pragma once

#include <span>
#include <string_view>

#include "ulpgauge/tape/expression.hpp"

namespace ulpgauge::expression {

Tensor call(std::string_view function, std::span<const Tensor> arguments);

/// Entry by entry.
Tensor power(const Tensor& base, std::string_view exponent);

/// `slices` is one or two of "INDEX" or "FROM:TO", with a comma between. A single row comes out
/// as a vector.
Tensor index(const Tensor& tensor, std::string_view slices);

} // namespace ulpgauge::expression
