#include "ulpgauge/tape/operations.hpp"

#include <algorithm>
#include <limits>

#include "ulpgauge/number/constants.hpp"
#include "ulpgauge/number/piecewise_functions.hpp"

namespace ulpgauge {
namespace {

using namespace constants;
using enum Operation::Accuracy;
using enum Operation::Result;
using enum Variation::Pieces;
using enum Variation::Mark;

using Derivatives = std::array<std::string_view, 3>;
using Variations = std::array<Variation, 3>;
using Enclose = Interval (*)(const Interval&, const Interval&);

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr Variation everywhere{monotone};
constexpr Variation even{monotone_each_side_of_zero};
constexpr Variation positive{monotone, 0, inf, true};

/// A row that MPFR has no part in, because it only picks, compares or stands for a number.
constexpr Operation unrounded(Op id, std::uint8_t arity, std::string_view name,
                              std::string_view fpcore, Operation::Result result,
                              std::string_view jump = {}) {
  return {.id = id, .arity = arity, .name = name, .fpcore = fpcore, .jump = jump, .result = result};
}

/// A function that has one name here, in FPCore and in <math.h>.
constexpr Operation function(Operation::Accuracy accuracy, Op id, std::string_view name,
                             MpfrFunction mpfr, Derivatives derivatives, Variations variations,
                             std::string_view jump = {}, Enclose enclose = nullptr) {
  const auto arity = static_cast<std::uint8_t>(mpfr.index() - 1);
  return {id, arity, name, name, name, mpfr, derivatives, variations, accuracy, enclose, jump};
}

template <Interval (*Unary)(const Interval&)>
Interval of_first(const Interval& a, const Interval& /*unused*/) {
  return Unary(a);
}

/// An exponent past the range of `long` saturates, and so overflows or underflows as it should.
int times_power_of_two(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t direction) {
  if (mpfr_nan_p(b) != 0) {
    return mpfr_set(result, b, direction);
  }
  return mpfr_mul_2si(result, a, mpfr_get_si(b, MPFR_RNDZ), direction);
}

/// The sign of a NaN differs between platforms, so every NaN counts as positive.
int with_sign_of(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t direction) {
  const bool is_negative = mpfr_nan_p(b) == 0 && mpfr_signbit(b) != 0;
  return mpfr_setsign(result, a, is_negative ? 1 : 0, direction);
}

// clang-format off
constexpr auto table = std::to_array<Operation>({
    // id, arity, name, in FPCore, in libm, in MPFR, derivatives
    unrounded(Op::input, 0, "input", "", representable),
    {Op::constant, 0, "constant"},
    unrounded(Op::eps, 0, "eps", "", representable),
    unrounded(Op::tiny, 0, "tiny", "", representable),
    {Op::pi, 0, "pi", "PI", "", mpfr_const_pi},
    {Op::convert, 1, "convert", "cast", "", mpfr_set, {"1"}},
    {Op::neg, 1, "neg", "-", "", mpfr_neg, {"-1"},
     {}, correctly_rounded, nullptr, "", representable},
    {Op::abs, 1, "abs", "fabs", "fabs", mpfr_abs, {"a / abs(a)"},
     {}, correctly_rounded, nullptr, "", representable},
    function(correctly_rounded, Op::sqrt, "sqrt", mpfr_sqrt, {"0.5 / sqrt(a)"}, {{{monotone, 0}}}),
    function(library, Op::sin, "sin", mpfr_sin, {"cos(a)"}, {sine_wave}),
    function(library, Op::cos, "cos", mpfr_cos, {"-sin(a)"}, {cosine_wave}),
    function(library, Op::asin, "asin", mpfr_asin, {"1 / sqrt(1 - a^2)"}, {{{monotone, -1, 1}}}),
    function(library, Op::acos, "acos", mpfr_acos, {"-1 / sqrt(1 - a^2)"}, {{{monotone, -1, 1}}}),
    unrounded(Op::ulp_base, 1, "ulp_base", "", representable, "sin(pi * log2(max(abs(a), tiny)))"),
    unrounded(Op::is_finite, 1, "is_finite", "isfinite", truth),
    {Op::add, 2, "add", "+", "", mpfr_add, {"1", "1"}},
    {Op::sub, 2, "sub", "-", "", mpfr_sub, {"1", "-1"}},
    {Op::mul, 2, "mul", "*", "", mpfr_mul, {"b", "a"}},
    {Op::div, 2, "div", "/", "", mpfr_div, {"1 / b", "-(a / b) / b"}},
    unrounded(Op::min, 2, "min", "fmin", representable),
    unrounded(Op::max, 2, "max", "fmax", representable),
    function(library, Op::atan2, "atan2", mpfr_atan2, {"b / (a^2 + b^2)", "-a / (a^2 + b^2)"}, {},
             "abs(a) + max(b, 0)", atan2),
    unrounded(Op::less, 2, "less", "<", truth, "a - b"),
    unrounded(Op::less_equal, 2, "less_equal", "<=", truth, "a - b"),
    unrounded(Op::equal, 2, "equal", "==", truth, "a - b"),
    function(correctly_rounded, Op::fma, "fma", mpfr_fma, {"b", "a", "1"}, {}),
    unrounded(Op::select, 3, "select", "", representable, "a"),
    // accuracy, id, name, in MPFR, derivatives, variations, jump, enclosure
    function(library, Op::exp, "exp", mpfr_exp, {"exp(a)"}, {everywhere}),
    function(library, Op::exp2, "exp2", mpfr_exp2, {"log(2) * exp2(a)"}, {everywhere}),
    function(library, Op::expm1, "expm1", mpfr_expm1, {"exp(a)"}, {everywhere}),
    function(library, Op::log, "log", mpfr_log, {"1 / a"}, {positive}),
    function(library, Op::log2, "log2", mpfr_log2, {"1 / (log(2) * a)"}, {positive}),
    function(library, Op::log10, "log10", mpfr_log10, {"1 / (log(10) * a)"}, {positive}),
    function(library, Op::log1p, "log1p", mpfr_log1p, {"1 / (1 + a)"},
             {{{monotone, -1, inf, true}}}),
    function(library, Op::cbrt, "cbrt", mpfr_cbrt, {"1 / (3 * cbrt(a)^2)"}, {everywhere}),
    function(library, Op::tan, "tan", mpfr_tan, {"1 + tan(a)^2"},
             {Variation::wave({none, pole, none, pole})}),
    function(library, Op::atan, "atan", mpfr_atan, {"1 / (1 + a^2)"}, {everywhere}),
    function(library, Op::sinh, "sinh", mpfr_sinh, {"cosh(a)"}, {everywhere}),
    function(library, Op::cosh, "cosh", mpfr_cosh, {"sinh(a)"}, {even}),
    function(library, Op::tanh, "tanh", mpfr_tanh, {"1 / cosh(a)^2"}, {everywhere}),
    function(library, Op::asinh, "asinh", mpfr_asinh, {"1 / hypot(1, a)"}, {everywhere}),
    function(library, Op::acosh, "acosh", mpfr_acosh, {"1 / (sqrt(a - 1) * sqrt(a + 1))"},
             {{{monotone, 1}}}),
    function(library, Op::atanh, "atanh", mpfr_atanh, {"1 / (1 - a^2)"},
             {{{monotone, -1, 1, true}}}),
    function(library, Op::erf, "erf", mpfr_erf, {"2 / sqrt(pi) * exp(-a^2)"}, {everywhere}, "",
             of_first<erf>),
    function(library, Op::erfc, "erfc", mpfr_erfc, {"-2 / sqrt(pi) * exp(-a^2)"}, {everywhere}, "",
             of_first<erfc>),
    function(correctly_rounded, Op::floor, "floor", mpfr_rint_floor, {"0"}, {everywhere},
             "sin(pi * a)"),
    function(correctly_rounded, Op::ceil, "ceil", mpfr_rint_ceil, {"0"}, {everywhere},
             "sin(pi * a)"),
    function(correctly_rounded, Op::trunc, "trunc", mpfr_rint_trunc, {"0"}, {everywhere},
             "sin(pi * max(abs(a), 0.5))"),
    function(correctly_rounded, Op::round, "round", mpfr_rint_round, {"0"}, {everywhere},
             "cos(pi * a)"),
    function(correctly_rounded, Op::nearbyint, "nearbyint", mpfr_rint_roundeven, {"0"},
             {everywhere}, "cos(pi * a)"),
    function(library, Op::pow, "pow", mpfr_pow, {"b * pow(a, b - 1)", "pow(a, b) * log(a)"},
             {}, "abs(a) + abs(b)", pow),
    function(library, Op::hypot, "hypot", mpfr_hypot, {"a / hypot(a, b)", "b / hypot(a, b)"},
             {even, even}),
    function(correctly_rounded, Op::fmod, "fmod", mpfr_fmod, {"1", "-trunc(a / b)"}, {},
             "sin(pi * max(abs(a / b), 0.5))", fmod),
    function(correctly_rounded, Op::remainder, "remainder", mpfr_remainder,
             {"1", "-nearbyint(a / b)"}, {}, "cos(pi * a / b)", remainder),
    function(correctly_rounded, Op::copysign, "copysign", with_sign_of,
             {"copysign(1, a) * copysign(1, b)", "0"}, {even, everywhere}, "b"),
    function(correctly_rounded, Op::fdim, "fdim", mpfr_dim, {"a > b", "-(a > b)"},
             {everywhere, everywhere}),
    {Op::ldexp, 2, "ldexp", "", "ldexp", times_power_of_two, {"ldexp(1, b)", "0"},
     {everywhere, everywhere}, correctly_rounded, nullptr, "sin(pi * max(abs(b), 0.5))"},
    function(library, Op{57}, "tgamma", mpfr_gamma, {}, {}, "", of_first<tgamma>),
    function(library, Op{58}, "lgamma", log_abs_gamma, {}, {}, "", of_first<lgamma>),
    {Op{59}, 0, "e", "E", "", irrational<euler>},
    {Op{60}, 0, "log2e", "LOG2E", "", irrational<over_ln<2>>},
    {Op{61}, 0, "log10e", "LOG10E", "", irrational<over_ln<10>>},
    {Op{62}, 0, "ln2", "LN2", "", irrational<ln<2>>},
    {Op{63}, 0, "ln10", "LN10", "", irrational<ln<10>>},
    {Op{64}, 0, "pi_2", "PI_2", "", irrational<pi_over<2>>},
    {Op{65}, 0, "pi_4", "PI_4", "", irrational<pi_over<4>>},
    {Op{66}, 0, "1_pi", "M_1_PI", "", irrational<over_pi<1>>},
    {Op{67}, 0, "2_pi", "M_2_PI", "", irrational<over_pi<2>>},
    {Op{68}, 0, "2_sqrtpi", "M_2_SQRTPI", "", irrational<two_over_root_pi>},
    {Op{69}, 0, "sqrt2", "SQRT2", "", irrational<root_two_over<1>>},
    {Op{70}, 0, "sqrt1_2", "SQRT1_2", "", irrational<root_two_over<2>>},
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
