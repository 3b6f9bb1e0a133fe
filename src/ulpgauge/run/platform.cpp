#include "ulpgauge/run/platform.hpp"

#include <cfenv>
#include <cmath>
#include <fstream>
#include <limits>

#include "build_config.hpp"
#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/vector_target.hpp"

namespace ulpgauge {
namespace {

/// Hides a value from the optimiser, so that the hardware does the arithmetic.
template <class T> T opaque(T value) {
  const volatile T hidden = value;
  return hidden;
}

/// x * x - RN(x * x) is zero, unless the multiply and add are fused. It is computed in a matrix
/// product, because a compiler may fuse only in the code that it vectorises.
template <class T> bool fuses() {
  const T x = opaque(1 + 4 * Constants<T>::eps());
  const T square = opaque(x * x);
  const Vec4<T> row{x, opaque(T(-1)), opaque(T(-1)), x};
  const Vec4<T> result = multiply(Mat4<T>{row, row, row, row}, Vec4<T>{x, square, square, x});
  return result != Vec4<T>{};
}

template <class T> bool flushes_subnormals() {
  return opaque(opaque(Constants<T>::tiny()) / 4) * 4 != Constants<T>::tiny();
}

/// Each directed mode fails one of the two sums, and so do registers that are wider than T.
template <class T> bool rounds_to_nearest() {
  const T eps = Constants<T>::eps();
  const T one = opaque(T(1));
  return one + opaque(eps / 4) == opaque(T(1)) && one + opaque(eps * 3 / 4) == opaque(1 + eps);
}

/// What -ffast-math and its parts allow: to reassociate, to multiply by a rounded reciprocal, and
/// to assume that every number is finite.
bool takes_liberties() {
  const double large = opaque(0x1p60);
  return (opaque(1.0) + large) - large != 0 || opaque(49.0) / 49 != 1 ||
         std::isfinite(opaque(std::numeric_limits<double>::infinity())) ||
         !std::isnan(opaque(std::numeric_limits<double>::quiet_NaN()));
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos) {
      return line.substr(line.find(": ") + 2);
    }
  }
  return "unknown";
}

} // namespace

std::string version() { return ULPGAUGE_VERSION; }

Fields describe_platform() {
  return {{"version", version()},
          {"compiler", ULPGAUGE_COMPILER},
          {"flags", ULPGAUGE_FLAGS},
          {"cpu", cpu_name()},
          {"vector_target", vector_target()}};
}

void probe_arithmetic() {
  if (!rounds_to_nearest<float>() || !rounds_to_nearest<double>() ||
      !rounds_to_nearest<long double>()) {
    throw InputError("operations are not rounded to the nearest number of their format");
  }
  if (flushes_subnormals<float>() || flushes_subnormals<double>()) {
    throw InputError("subnormals are flushed to zero");
  }
  if (takes_liberties()) {
    throw InputError("this build does not follow IEEE 754; compile it without -ffast-math");
  }
  if (fuses<float>() || fuses<double>()) {
    throw InputError("this build fuses multiply-adds; compile with -ffp-contract=off");
  }
  const Interval third = Interval(1) / 3;
  if (third.is_point() || !(third * 3).contains(1) || mpfr_buildopt_tls_p() == 0) {
    throw InputError("this MPFR does not round as directed, or is not thread-safe");
  }
}

void require_sound_arithmetic() {
  std::fesetenv(FE_DFL_ENV);
  mpfr_set_emin(MPFR_EMIN_DEFAULT);
  mpfr_set_emax(MPFR_EMAX_DEFAULT);
  probe_arithmetic();
}

} // namespace ulpgauge
