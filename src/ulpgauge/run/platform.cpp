#include "ulpgauge/run/platform.hpp"

#include <cfenv>
#include <fstream>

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

void require_sound_arithmetic() {
  if (std::fegetround() != FE_TONEAREST) {
    throw InputError("the rounding mode is not round-to-nearest");
  }
  if (flushes_subnormals<float>() || flushes_subnormals<double>()) {
    throw InputError("subnormals are flushed to zero; was something linked with -ffast-math?");
  }
  if (fuses<float>() || fuses<double>()) {
    throw InputError("this build fuses multiply-adds; compile with -ffp-contract=off");
  }
  const Interval third = Interval(1) / 3;
  if (third.is_point() || !(third * 3).contains(1) || mpfr_buildopt_tls_p() == 0) {
    throw InputError("this MPFR does not round as directed, or is not thread-safe");
  }
}

} // namespace ulpgauge
