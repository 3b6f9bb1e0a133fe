// The values of Explanation::cause. Results files hold them, so they never change.
#pragma once

namespace ulpgauge::causes {

/// The output is exact.
constexpr const char* none = "none";
/// The error is a few ulps of the output, as in any good formula.
constexpr const char* rounding = "rounding";
/// The error is large, but rounding the inputs could cause as much.
constexpr const char* problem = "problem";
/// The error is far more than rounding the inputs could cause.
constexpr const char* formula = "formula";
/// Most of the error would remain in real arithmetic, where the subject is not its meaning.
constexpr const char* method = "method";
/// The same, for a kernel whose inputs are declared to carry error.
constexpr const char* inputs = "inputs";
/// The error is large, and there is no condition number to judge it by.
constexpr const char* unknown = "unknown";

// Each of these has a culprit.
constexpr const char* flip = "flip";
constexpr const char* overflow = "overflow";
constexpr const char* underflow = "underflow";
/// Rounding has moved an operand onto a pole, or out of its function's domain.
constexpr const char* domain = "domain";
/// An operation has no value even in real arithmetic, although the meaning has one.
constexpr const char* singular = "singular";

/// A factor up to this is blamed on nobody. It is three bits.
constexpr double harmless_factor = 8;

} // namespace ulpgauge::causes
