#include "ulpgauge/tape/operations.hpp"

#include <algorithm>

namespace ulpgauge {
namespace {

using enum Operation::Result;
using enum Variation::Pieces;
using enum Variation::Mark;

/// A row that MPFR has no part in, because it only picks, compares or stands for a number.
constexpr Operation unrounded(Op id, std::uint8_t arity, std::string_view name,
                              std::string_view fpcore, Operation::Result result) {
  const bool jumps = result == truth || id == Op::select || id == Op::ulp_base;
  return {
      .id = id, .arity = arity, .name = name, .fpcore = fpcore, .jumps = jumps, .result = result};
}

// clang-format off
constexpr auto table = std::to_array<Operation>({
    // id, arity, name, in FPCore, in libm, in MPFR, derivatives, variations
    unrounded(Op::input, 0, "input", "", representable),
    {Op::constant, 0, "constant"},
    unrounded(Op::eps, 0, "eps", "", representable),
    unrounded(Op::tiny, 0, "tiny", "", representable),
    {Op::pi, 0, "pi", "PI", "", mpfr_const_pi},
    {Op::convert, 1, "convert", "cast", "", mpfr_set, {"1"}},
    {Op::neg, 1, "neg", "-", "", mpfr_neg, {"-1"}, {}, nullptr, false, representable},
    {Op::abs, 1, "abs", "fabs", "fabs", mpfr_abs, {"a / abs(a)"},
     {}, nullptr, false, representable},
    {Op::sqrt, 1, "sqrt", "sqrt", "sqrt", mpfr_sqrt, {"0.5 / sqrt(a)"}, {{{monotone, 0}}}},
    {Op::sin, 1, "sin", "sin", "sin", mpfr_sin, {"cos(a)"}, {sine_wave}},
    {Op::cos, 1, "cos", "cos", "cos", mpfr_cos, {"-sin(a)"}, {cosine_wave}},
    {Op::asin, 1, "asin", "asin", "asin", mpfr_asin, {"1 / sqrt(1 - a^2)"}, {{{monotone, -1, 1}}}},
    {Op::acos, 1, "acos", "acos", "acos", mpfr_acos, {"-1 / sqrt(1 - a^2)"}, {{{monotone, -1, 1}}}},
    unrounded(Op::ulp_base, 1, "ulp_base", "", representable),
    unrounded(Op::is_finite, 1, "is_finite", "isfinite", truth),
    {Op::add, 2, "add", "+", "", mpfr_add, {"1", "1"}},
    {Op::sub, 2, "sub", "-", "", mpfr_sub, {"1", "-1"}},
    {Op::mul, 2, "mul", "*", "", mpfr_mul, {"b", "a"}},
    {Op::div, 2, "div", "/", "", mpfr_div, {"1 / b", "-a / b^2"}},
    unrounded(Op::min, 2, "min", "fmin", representable),
    unrounded(Op::max, 2, "max", "fmax", representable),
    {Op::atan2, 2, "atan2", "atan2", "atan2", mpfr_atan2, {"b / (a^2 + b^2)", "-a / (a^2 + b^2)"},
     {}, atan2, true},
    unrounded(Op::less, 2, "less", "<", truth),
    unrounded(Op::less_equal, 2, "less_equal", "<=", truth),
    unrounded(Op::equal, 2, "equal", "==", truth),
    {Op::fma, 3, "fma", "fma", "fma", mpfr_fma, {"b", "a", "1"}},
    unrounded(Op::select, 3, "select", "", representable),
});
// clang-format on

// Each row stands at its id, and its MPFR function has its arity.
static_assert(std::ranges::all_of(table, [](const Operation& row) {
  const bool mpfr_fits = row.mpfr.index() == 0 || row.mpfr.index() == row.arity + 1U;
  return &row == &table.at(static_cast<std::size_t>(row.id)) && mpfr_fits;
}));

} // namespace

constinit const std::array<std::uint8_t, 256> detail::arities = [] {
  std::array<std::uint8_t, 256> counts{};
  std::ranges::transform(table, counts.begin(), &Operation::arity);
  return counts;
}();

std::span<const Operation> all_operations() { return table; }

std::string_view name_of(Op op) { return operation_of(op).name; }

bool operands_fit(const Tape& tape, const Instruction& instruction, const Format& subject) {
  const Format format = format_of(instruction.rounding, subject);
  return std::all_of(
      instruction.operands.begin(), instruction.operands.begin() + arity(instruction.op),
      [&](Node node) { return format.includes(format_of(tape.code[node].rounding, subject)); });
}

} // namespace ulpgauge
