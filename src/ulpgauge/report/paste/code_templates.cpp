#include "ulpgauge/report/paste/code_templates.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::paste {
namespace {

constexpr std::size_t longest_code = 2000;

/// {a} and {b} are the operands as they are. {A} and {B} are in brackets if they hold an operator,
/// and {F} is the first in brackets if it is a sum. {m} by {n} is the result's shape and {s} its
/// size, and {w} is the first operand's width. A slice runs from [{r}, {c}] to before [{R}, {C}].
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
    {"+ mm", {"{a} + {b}", "{a} + {b}", "from_fn::<f64, {s}, _>(|k| {A}[k] + {B}[k])"}},
    {"+ ms", {"({A}.array() + {B}).matrix()", "{a} + {b}", "{A}.map(|x| x + {B})"}},
    {"+ sm", {"({B}.array() + {A}).matrix()", "{a} + {b}", "{B}.map(|x| {A} + x)"}},
    {"- s", {"(-{A})", "(-{A})", "(-{A})"}},
    {"- m", {"(-{A})", "(-{A})", "{A}.map(|x| -x)"}},
    {"- ss", {"{a} - {B}", "{a} - {B}", "{a} - {B}"}},
    {"- mm", {"{a} - {B}", "{a} - {B}", "from_fn::<f64, {s}, _>(|k| {A}[k] - {B}[k])"}},
    {"- ms", {"({A}.array() - {B}).matrix()", "{a} - {B}", "{A}.map(|x| x - {B})"}},
    {"- sm", {"({A} - {B}.array()).matrix()", "{a} - {B}", "{B}.map(|x| {a} - x)"}},
    {"* ss", {"{F} * {B}", "{F} * {B}", "{F} * {B}"}},
    {"* sm", {"{F} * {B}", "{F} * {B}", "{B}.map(|x| {F} * x)"}},
    {"* ms", {"{F} * {B}", "{F} * {B}", "{A}.map(|x| x * {B})"}},
    {"* mm",
     {"{F} * {B}", "{F} @ {B}",
      "from_fn::<f64, {s}, _>(|k| (0..{w}).map(|j| {A}[k / {n} * {w} + j] * {B}[j * {n} + k % "
      "{n}]).sum())"}},
    {"/ ss", {"{F} / {B}", "{F} / {B}", "{F} / {B}"}},
    {"/ ms", {"{F} / {B}", "{F} / {B}", "{A}.map(|x| x / {B})"}},
    {"/ mm",
     {"{A}.cwiseQuotient({b})", "{F} / {B}", "from_fn::<f64, {s}, _>(|k| {A}[k] / {B}[k])"}},
    {"^ s", {"std::pow({a}, {b})", "pow({a}, {b})", "f64::powi({a}, {b})"}},
    {"== ss", {"double({a} == {b})", "float({a} == {b})", "f64::from(u8::from({a} == {b}))"}},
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
    {"max ms", {"{A}.cwiseMax({b})", "np.maximum({a}, {b})", "{A}.map(|x| f64::max(x, {b}))"}},
    {"max sm", {"{B}.cwiseMax({a})", "np.maximum({a}, {b})", "{B}.map(|x| f64::max({a}, x))"}},
    {"max mm",
     {"{A}.cwiseMax({b})", "np.maximum({a}, {b})",
      "from_fn::<f64, {s}, _>(|k| f64::max({A}[k], {B}[k]))"}},
    {"min s", {"{a}", "{a}", "{a}"}},
    {"min m", {"{A}.minCoeff()", "np.min({a})", "{A}.into_iter().fold(f64::MAX, f64::min)"}},
    {"min ss", {"std::min({a}, {b})", "np.minimum({a}, {b})", "f64::min({a}, {b})"}},
    {"min ms", {"{A}.cwiseMin({b})", "np.minimum({a}, {b})", "{A}.map(|x| f64::min(x, {b}))"}},
    {"min sm", {"{B}.cwiseMin({a})", "np.minimum({a}, {b})", "{B}.map(|x| f64::min({a}, x))"}},
    {"min mm",
     {"{A}.cwiseMin({b})", "np.minimum({a}, {b})",
      "from_fn::<f64, {s}, _>(|k| f64::min({A}[k], {B}[k]))"}},
    {"dot mm",
     {"{A}.cwiseProduct({b}).sum()", "np.vdot({a}, {b})",
      "{A}.iter().zip({b}).map(|(x, y)| x * y).sum::<f64>()"}},
    {"inv m", {"{A}.lu().inverse()", "np.linalg.inv({a})", "inverse3({a})"}},
    {"entry of vector", {"{A}({r})", "{A}[{r}]", "{A}[{r}]"}},
    {"entry of matrix", {"{A}({r}, {c})", "{A}[{r}, {c}]", "{A}[{r} * {w} + {c}]"}},
    {"rows of vector",
     {"{A}.segment<{m}>({r})", "{A}[{r}:{R}]", "from_fn::<f64, {s}, _>(|k| {A}[{r} + k])"}},
    {"row of matrix",
     {"{A}.block<1, {n}>({r}, {c}).transpose()", "{A}[{r}, {c}:{C}]",
      "from_fn::<f64, {s}, _>(|k| {A}[{r} * {w} + {c} + k])"}},
    {"column of matrix",
     {"{A}.block<{m}, 1>({r}, {c})", "{A}[{r}:{R}, {c}]",
      "from_fn::<f64, {s}, _>(|k| {A}[({r} + k) * {w} + {c}])"}},
    {"block of matrix",
     {"{A}.block<{m}, {n}>({r}, {c})", "{A}[{r}:{R}, {c}:{C}]",
      "from_fn::<f64, {s}, _>(|k| {A}[({r} + k / {n}) * {w} + {c} + k % {n}])"}},
    {"comma", {"{a}, {b}", "{a}, {b}", "{a}, {b}"}},
    {"list of scalars",
     {"(Eigen::Vector<double, {m}>() << {a}).finished()", "np.array([{a}])", "[{a}]"}},
    {"part s", {"{a}", "{a}", "&[{a}][..]"}},
    {"part m", {"{a}", "{a}", "&{A}[..]"}},
    {"list of parts",
     {"(Eigen::Vector<double, {m}>() << {a}).finished()", "np.hstack([{a}])",
      "from_fn::<f64, {s}, _>(|k| [{a}].concat()[k])"}},
});

/// Code that contains the first string needs the declaration that is the second.
constexpr auto declarations = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"math.", "import math\n"},
    {"from_fn::", "use std::array::from_fn;\n"},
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

/// A function of libm that has no template is called by name, on scalars.
Code forms_of(std::string_view key) {
  if (const auto* found = std::ranges::find(templates, key, &CodeTemplate::key);
      found != templates.end()) {
    Code forms;
    std::ranges::copy(found->forms, forms.begin());
    return forms;
  }
  for (const Operation& row : all_operations()) {
    if (!row.libm.empty() && row.arity <= 2 &&
        key == fmt::format("{} {}", row.name, std::string(row.arity, 's'))) {
      const std::string call = std::string(row.libm) + (row.arity == 1 ? "({a})" : "({a}, {b})");
      return {"std::" + call, "math." + call, "f64::" + call};
    }
  }
  throw InputError(fmt::format("'{}' has no translation", key));
}

} // namespace

Code render(std::string_view key, const Code& a, const Code& b, const Sizes& sizes) {
  const Code forms = forms_of(key);
  const auto [m, n, w, r, c] = sizes;
  Code code;
  for (std::size_t k = 0; k < code.size(); ++k) {
    code[k] = fmt::format(fmt::runtime(forms[k]), fmt::arg("a", a[k]), fmt::arg("b", b[k]),
                          fmt::arg("A", bracketed(a[k], "+-*/@")),
                          fmt::arg("B", bracketed(b[k], "+-*/@")),
                          fmt::arg("F", bracketed(a[k], "+-")), fmt::arg("r", r), fmt::arg("c", c),
                          fmt::arg("m", m), fmt::arg("n", n), fmt::arg("s", m * n),
                          fmt::arg("w", w), fmt::arg("R", r + m), fmt::arg("C", c + n));
    if (code[k].size() > longest_code) {
      throw InputError("the translation is too long");
    }
  }
  return code;
}

std::string with_declarations(const std::string& statements) {
  std::string code;
  for (const auto& [sign, declaration] : declarations) {
    code += statements.find(sign) == std::string::npos ? "" : declaration;
  }
  return code + statements;
}

} // namespace ulpgauge::paste
