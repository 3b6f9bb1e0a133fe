#include "ulpgauge/report/paste/code_templates.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::paste {
namespace {

constexpr std::size_t longest_code = 2000;

/// {a} and {b} are the operands as they are. {A} and {B} are in brackets if they hold an operator,
/// and {F} is the first in brackets if it is a sum. {m} by {n} is the result's shape and {s} its
/// size, and {w} is the first operand's width. A slice runs from [{r}, {c}] to before [{R}, {C}].
/// The variables of closures end in an underscore, so that they hide none of the reader's.
struct CodeTemplate {
  std::string_view key;
  std::array<std::string_view, languages.size()> forms;
};

// Norms go through hypot and inverses through elimination, since a sum of squares or a determinant
// would overflow or vanish where the base does not.
constexpr auto templates = std::to_array<CodeTemplate>({
    {"let s", {"const double {b} = {a};", "{b} = {a}", "let {b}: f64 = {a};"}},
    {"let m",
     {"const Eigen::Matrix<double, {m}, {n}> {b} = {a};", "{b} = {a}",
      "let {b}: [f64; {s}] = {a};"}},
    {"two to the", {"0x1p{a}", "2.0**{a}", "2f64.powi({a})"}},
    {"+ ss", {"{a} + {b}", "{a} + {b}", "{a} + {b}"}},
    {"+ mm", {"{a} + {b}", "{a} + {b}", "from_fn::<f64, {s}, _>(|k_| {A}[k_] + {B}[k_])"}},
    {"+ ms", {"({A}.array() + {B}).matrix()", "{a} + {b}", "{A}.map(|x_| x_ + {B})"}},
    {"+ sm", {"({B}.array() + {A}).matrix()", "{a} + {b}", "{B}.map(|x_| {A} + x_)"}},
    {"- s", {"(-{A})", "(-{A})", "(-{A})"}},
    {"- m", {"(-{A})", "(-{A})", "{A}.map(|x_| -x_)"}},
    {"- ss", {"{a} - {B}", "{a} - {B}", "{a} - {B}"}},
    {"- mm", {"{a} - {B}", "{a} - {B}", "from_fn::<f64, {s}, _>(|k_| {A}[k_] - {B}[k_])"}},
    {"- ms", {"({A}.array() - {B}).matrix()", "{a} - {B}", "{A}.map(|x_| x_ - {B})"}},
    {"- sm", {"({A} - {B}.array()).matrix()", "{a} - {B}", "{B}.map(|x_| {a} - x_)"}},
    {"* ss", {"{F} * {B}", "{F} * {B}", "{F} * {B}"}},
    {"* sm", {"{F} * {B}", "{F} * {B}", "{B}.map(|x_| {F} * x_)"}},
    {"* ms", {"{F} * {B}", "{F} * {B}", "{A}.map(|x_| x_ * {B})"}},
    {"* mm",
     {"{F} * {B}", "{F} @ {B}",
      "from_fn::<f64, {s}, _>(|k_| (0..{w}).map(|j_| {A}[k_ / {n} * {w} + j_] * {B}[j_ * {n} + "
      "k_ % {n}]).sum())"}},
    {"/ ss", {"{F} / {B}", "{F} / {B}", "{F} / {B}"}},
    {"/ ms", {"{F} / {B}", "{F} / {B}", "{A}.map(|x_| x_ / {B})"}},
    {"/ mm",
     {"{A}.cwiseQuotient({b})", "{F} / {B}", "from_fn::<f64, {s}, _>(|k_| {A}[k_] / {B}[k_])"}},
    {"^ s", {"std::pow({a}, {b})", "pow({a}, {b})", "f64::powi({a}, {b})"}},
    {"== ss", {"double({a} == {b})", "float({a} == {b})", "f64::from(u8::from({a} == {b}))"}},
    {"< ss", {"double({a} < {b})", "float({a} < {b})", "f64::from(u8::from({a} < {b}))"}},
    {"<= ss", {"double({a} <= {b})", "float({a} <= {b})", "f64::from(u8::from({a} <= {b}))"}},
    {"if", {"{a} != 0 ? {b}", "np.where({a}, {b})", "if {a} != 0.0 {b}"}},
    {"arms", {"{a} : {b}", "{a}, {b}", "{{ {a} }} else {{ {b} }}"}},
    // The second operand of a sum whose order matters.
    {"term s", {"{F}", "{F}", "{F}"}},
    {"infinite if nan",
     {"std::fmin({a}, HUGE_VAL)", "np.fmin({a}, np.inf)", "f64::min({a}, f64::INFINITY)"}},
    {"binade s",
     {"std::exp2(std::logb({a}))", "np.ldexp(0.5, np.frexp({a})[1])",
      "f64::from_bits(f64::to_bits({a}) >> 52 << 52)"}},
    {"abs s", {"std::abs({a})", "abs({a})", "f64::abs({a})"}},
    {"abs m", {"{A}.cwiseAbs()", "abs({a})", "{A}.map(f64::abs)"}},
    {"sqrt s", {"std::sqrt({a})", "np.sqrt({a})", "f64::sqrt({a})"}},
    {"sqrt m", {"{A}.cwiseSqrt()", "np.sqrt({a})", "{A}.map(f64::sqrt)"}},
    {"norm s", {"std::abs({a})", "abs({a})", "f64::abs({a})"}},
    {"norm m",
     {"{A}.hypotNorm()", "np.hypot.reduce({a}, None)", "{A}.into_iter().fold(0.0, f64::hypot)"}},
    {"sum s", {"{a}", "{a}", "{a}"}},
    {"sum m", {"{A}.sum()", "np.sum({a})", "{A}.iter().sum::<f64>()"}},
    {"max s", {"{a}", "{a}", "{a}"}},
    {"max m", {"{A}.maxCoeff()", "np.max({a})", "{A}.into_iter().fold(f64::MIN, f64::max)"}},
    {"max ss", {"std::max({a}, {b})", "np.maximum({a}, {b})", "f64::max({a}, {b})"}},
    {"max ms", {"{A}.cwiseMax({b})", "np.maximum({a}, {b})", "{A}.map(|x_| f64::max(x_, {b}))"}},
    {"max sm", {"{B}.cwiseMax({a})", "np.maximum({a}, {b})", "{B}.map(|x_| f64::max({a}, x_))"}},
    {"max mm",
     {"{A}.cwiseMax({b})", "np.maximum({a}, {b})",
      "from_fn::<f64, {s}, _>(|k_| f64::max({A}[k_], {B}[k_]))"}},
    {"min s", {"{a}", "{a}", "{a}"}},
    {"min m", {"{A}.minCoeff()", "np.min({a})", "{A}.into_iter().fold(f64::MAX, f64::min)"}},
    {"min ss", {"std::min({a}, {b})", "np.minimum({a}, {b})", "f64::min({a}, {b})"}},
    {"min ms", {"{A}.cwiseMin({b})", "np.minimum({a}, {b})", "{A}.map(|x_| f64::min(x_, {b}))"}},
    {"min sm", {"{B}.cwiseMin({a})", "np.minimum({a}, {b})", "{B}.map(|x_| f64::min({a}, x_))"}},
    {"min mm",
     {"{A}.cwiseMin({b})", "np.minimum({a}, {b})",
      "from_fn::<f64, {s}, _>(|k_| f64::min({A}[k_], {B}[k_]))"}},
    {"dot mm",
     {"{A}.cwiseProduct({b}).sum()", "np.vdot({a}, {b})",
      "{A}.iter().zip({b}).map(|(x_, y_)| x_ * y_).sum::<f64>()"}},
    {"inv m", {"{A}.lu().inverse()", "np.linalg.inv({a})", "inverse3({a})"}},
    // {e} is a function of the entries x_ of the first operand and y_ of the second.
    {"each m",
     {"{A}.unaryExpr([&](double x_) {{ return {e}; }})", "np.vectorize(lambda x_: {e})({a})",
      "{A}.map(|x_| {e})"}},
    {"each sm",
     {"{B}.unaryExpr([&](double y_) {{ return {e}; }})", "np.vectorize(lambda y_: {e})({b})",
      "{B}.map(|y_| {e})"}},
    {"each mm",
     {"{A}.binaryExpr({b}, [](double x_, double y_) {{ return {e}; }})",
      "np.vectorize(lambda x_, y_: {e})({a}, {b})",
      "from_fn::<_, {s}, _>(|k_| ({A}[k_], {B}[k_])).map(|(x_, y_)| {e})"}},
    {"entry of vector", {"{A}({r})", "{A}[{r}]", "{A}[{r}]"}},
    {"entry of matrix", {"{A}({r}, {c})", "{A}[{r}, {c}]", "{A}[{r} * {w} + {c}]"}},
    {"rows of vector",
     {"{A}.segment<{m}>({r})", "{A}[{r}:{R}]", "from_fn::<f64, {s}, _>(|k_| {A}[{r} + k_])"}},
    {"row of matrix",
     {"{A}.block<1, {n}>({r}, {c}).transpose()", "{A}[{r}, {c}:{C}]",
      "from_fn::<f64, {s}, _>(|k_| {A}[{r} * {w} + {c} + k_])"}},
    {"column of matrix",
     {"{A}.block<{m}, 1>({r}, {c})", "{A}[{r}:{R}, {c}]",
      "from_fn::<f64, {s}, _>(|k_| {A}[({r} + k_) * {w} + {c}])"}},
    {"block of matrix",
     {"{A}.block<{m}, {n}>({r}, {c})", "{A}[{r}:{R}, {c}:{C}]",
      "from_fn::<f64, {s}, _>(|k_| {A}[({r} + k_ / {n}) * {w} + {c} + k_ % {n}])"}},
    // The kinds are those of the outputs and of the tolerance.
    {"assert ss",
     {"assert(std::abs(computed - exact) <= tolerance);",
      "assert abs(computed - exact) <= tolerance",
      "assert!(f64::abs(computed - exact) <= tolerance);"}},
    {"assert ms",
     {"assert(((computed - exact).array().abs() <= tolerance).all());",
      "assert np.all(abs(computed - exact) <= tolerance)",
      "assert!((0..{s}).all(|k_| f64::abs(computed[k_] - exact[k_]) <= tolerance));"}},
    {"assert mm",
     {"assert(((computed - exact).array().abs() <= tolerance.array()).all());",
      "assert np.all(abs(computed - exact) <= tolerance)",
      "assert!((0..{s}).all(|k_| f64::abs(computed[k_] - exact[k_]) <= tolerance[k_]));"}},
    // An infinite tolerance would pass anything.
    {"assert finite s",
     {"assert(std::isfinite(tolerance) || computed == exact);",
      "assert np.isfinite(tolerance) or np.all(computed == exact)",
      "assert!(tolerance.is_finite() || computed == exact);"}},
    {"assert finite m",
     {"assert((tolerance.array().isFinite() || computed.array() == exact.array()).all());",
      "assert np.all(np.isfinite(tolerance) | (computed == exact))",
      "assert!((0..{s}).all(|k_| tolerance[k_].is_finite() || computed[k_] == exact[k_]));"}},
    {"lines", {"{a}\n{b}", "{a}\n{b}", "{a}\n{b}"}},
    {"comma", {"{a}, {b}", "{a}, {b}", "{a}, {b}"}},
    {"list of scalars",
     {"(Eigen::Vector<double, {m}>() << {a}).finished()", "np.array([{a}])", "[{a}]"}},
    {"part s", {"{a}", "{a}", "&[{a}][..]"}},
    {"part m", {"{a}", "{a}", "&{A}[..]"}},
    {"list of parts",
     {"(Eigen::Vector<double, {m}>() << {a}).finished()", "np.hstack([{a}])",
      "from_fn::<f64, {s}, _>(|k_| [{a}].concat()[k_])"}},
});

/// Where a function of libm is not std::NAME, np.NAME and f64::NAME. Adding 0.0 makes a zero
/// positive, as a real zero is. No exponent past 4096 changes what ldexp makes of a double.
constexpr auto libm_spellings = std::to_array<CodeTemplate>({
    {"asin", {"", "np.arcsin({a})", ""}},
    {"acos", {"", "np.arccos({a})", ""}},
    {"atan", {"", "np.arctan({a})", ""}},
    {"atan2",
     {"std::atan2({a} + 0.0, {b})", "np.arctan2({a} + 0.0, {b})", "f64::atan2({a} + 0.0, {b})"}},
    {"expm1", {"", "", "f64::exp_m1({a})"}},
    {"log", {"", "", "f64::ln({a})"}},
    {"log1p", {"", "", "f64::ln_1p({a})"}},
    // Rust's own three are formulas that overflow or cancel near the ends of their domains.
    {"asinh", {"", "np.arcsinh({a})", "cmath::asinh({a})"}},
    {"acosh", {"", "np.arccosh({a})", "cmath::acosh({a})"}},
    {"atanh", {"", "np.arctanh({a})", "cmath::atanh({a})"}},
    {"erf", {"", "math.erf({a})", "cmath::erf({a})"}},
    {"erfc", {"", "math.erfc({a})", "cmath::erfc({a})"}},
    {"tgamma", {"", "math.gamma({a})", "cmath::tgamma({a})"}},
    {"lgamma", {"", "math.lgamma({a})", "cmath::lgamma({a})"}},
    {"round", {"", "(np.trunc({a}) + np.trunc(2 * np.fmod({a}, 1)))", ""}},
    {"nearbyint", {"", "np.rint({a})", "f64::round_ties_even({a})"}},
    {"pow", {"", "np.power({a}, {b})", "f64::powf({a}, {b})"}},
    {"fmod", {"", "", "({A} % {B})"}},
    {"remainder", {"", "math.remainder({a}, {b})", "cmath::remainder({a}, {b})"}},
    {"copysign",
     {"std::copysign({a}, {b} + 0.0)", "np.copysign({a}, {b} + 0.0)",
      "f64::copysign({a}, {b} + 0.0)"}},
    {"fdim", {"", "np.maximum({a} - {B}, 0.0)", "f64::max({a} - {B}, 0.0)"}},
    {"ldexp",
     {"std::ldexp({a}, int(std::fmin(std::fmax({b}, -4096), 4096)))",
      "np.ldexp({a}, int(np.clip({b}, -4096, 4096)))", "cmath::ldexp({a}, {B} as i32)"}},
});

/// Code that contains the first string needs the declaration that is the second.
constexpr auto declarations = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"math.", "import math\n"},
    {"from_fn::", "use std::array::from_fn;\n"},
    {"cmath::", R"(#[allow(dead_code)]
mod cmath {
    unsafe extern "C" {
        pub safe fn asinh(x: f64) -> f64;
        pub safe fn acosh(x: f64) -> f64;
        pub safe fn atanh(x: f64) -> f64;
        pub safe fn erf(x: f64) -> f64;
        pub safe fn erfc(x: f64) -> f64;
        pub safe fn tgamma(x: f64) -> f64;
        pub safe fn lgamma(x: f64) -> f64;
        pub safe fn remainder(x: f64, y: f64) -> f64;
        pub safe fn ldexp(x: f64, n: i32) -> f64;
    }
}
)"},
    {"inverse3(", R"(fn inverse3(m: [f64; 9]) -> [f64; 9] {
    let mut rows = [0, 1, 2].map(|r| [m[3 * r], m[3 * r + 1], m[3 * r + 2], 0.0, 0.0, 0.0]);
    (0..3).for_each(|r| rows[r][3 + r] = 1.0);
    for c in 0..3 {
        rows[c..].sort_by(|a, b| b[c].abs().total_cmp(&a[c].abs()));
        let pivot = rows[c].map(|x| x / rows[c][c]);
        rows = rows.map(|row| std::array::from_fn(|k| row[k] - row[c] * pivot[k]));
        rows[c] = pivot;
    }
    std::array::from_fn(|k| rows[k / 3][3 + k % 3])
}
)"},
});

/// In brackets if one of `operators` stands outside all others. Forms put a space after each.
std::string bracketed(const std::string& code, std::string_view operators) {
  int depth = 0;
  for (std::size_t k = 0; k + 1 < code.size(); ++k) {
    depth += static_cast<int>(code[k] == '(') - static_cast<int>(code[k] == ')');
    if (depth == 0 && code[k + 1] == ' ' && operators.find(code[k]) != std::string_view::npos) {
      return "(" + code + ")";
    }
  }
  return code;
}

const CodeTemplate* find(std::span<const CodeTemplate> table, std::string_view key) {
  const auto found = std::ranges::find(table, key, &CodeTemplate::key);
  return found == table.end() ? nullptr : &*found;
}

/// How each language calls a function of libm on scalars.
Code libm_forms(const Operation& row) {
  const std::string call = std::string(row.libm) + (row.arity == 1 ? "({a})" : "({a}, {b})");
  Code forms{"std::" + call, "np." + call, "f64::" + call};
  const CodeTemplate* const own = find(libm_spellings, row.name);
  for (std::size_t k = 0; own != nullptr && k < forms.size(); ++k) {
    forms[k] = own->forms[k].empty() ? forms[k] : own->forms[k];
  }
  return forms;
}

template <class Forms>
Code fill(const Forms& forms, const Code& a, const Code& b, const Sizes& sizes,
          const Code& entry = {}) {
  const auto [m, n, w, r, c] = sizes;
  Code code;
  for (std::size_t k = 0; k < code.size(); ++k) {
    code[k] = fmt::format(
        fmt::runtime(forms[k]), fmt::arg("a", a[k]), fmt::arg("b", b[k]),
        fmt::arg("A", bracketed(a[k], "+-*/@")), fmt::arg("B", bracketed(b[k], "+-*/@")),
        fmt::arg("F", bracketed(a[k], "+-")), fmt::arg("r", r), fmt::arg("c", c), fmt::arg("m", m),
        fmt::arg("n", n), fmt::arg("s", m * n), fmt::arg("w", w), fmt::arg("R", r + m),
        fmt::arg("C", c + n), fmt::arg("e", entry[k]));
    if (code[k].size() > longest_code) {
      throw InputError("the translation is too long");
    }
  }
  return code;
}

} // namespace

Code literal(double value) {
  if (!std::isfinite(value)) {
    return {"double(NAN)", "np.nan", "f64::NAN"};
  }
  std::string digits = report::exactly(value);
  digits += digits.find_first_of(".e") == std::string::npos ? ".0" : "";
  return everywhere(std::signbit(value) ? "(" + digits + ")" : digits);
}

Code render(std::string_view key, const Code& a, const Code& b, const Sizes& sizes) {
  if (const CodeTemplate* const found = find(templates, key)) {
    return fill(found->forms, a, b, sizes);
  }
  const std::size_t space = key.rfind(' ');
  const std::string kinds(key.substr(space + 1));
  const auto row = std::ranges::find(all_operations(), key.substr(0, space), &Operation::name);
  if (row == all_operations().end() || row->libm.empty() || row->arity > 2) {
    throw InputError(fmt::format("'{}' has no translation", key));
  }
  const Code entry = fill(libm_forms(*row), kinds.front() == 'm' ? Code{"x_", "x_", "x_"} : a,
                          kinds.back() == 'm' ? Code{"y_", "y_", "y_"} : b, sizes);
  const CodeTemplate* const each = find(templates, "each " + (kinds == "ms" ? "m" : kinds));
  return each == nullptr ? entry : fill(each->forms, a, b, sizes, entry);
}

std::string with_declarations(const std::string& statements) {
  std::string code;
  for (const auto& [sign, declaration] : declarations) {
    code += statements.find(sign) == std::string::npos ? "" : declaration;
  }
  return code + statements;
}

} // namespace ulpgauge::paste
