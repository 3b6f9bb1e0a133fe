// Reading a core from text, and running its tapes on one sample.
#pragma once

#include <algorithm>

#include "support/harness.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::testing {

using Inputs = std::vector<Real>;

/// The last core of the text.
inline fpcore::Core core_of(const std::string& text) {
  return fpcore::parse_cores(text, "f").back();
}

/// Why the last core of the text is malformed.
inline std::string refusal_of(const std::string& text) {
  return refusal([&] {
    const auto cores = fpcore::parse_cores(text, "f");
    fpcore::find_core(cores, cores.back().name);
  });
}

inline Kernel kernel_of(const std::string& text) {
  const fpcore::Core core = core_of(text);
  BOOST_TEST_REQUIRE(core.unsupported == "", text << ": " << core.unsupported);
  return core.kernel;
}

inline std::vector<double> computed(const Kernel& kernel, const Inputs& inputs) {
  return map_vector(kernel.subject.run(inputs, kernel.default_format),
                    [](const Real& x) { return x.to_double(); });
}

inline std::vector<Interval> enclosures(const Tape& tape, const Format& format,
                                        const Inputs& inputs) {
  const PrecisionScope precision(512);
  IntervalMachine machine(tape, format);
  machine.load(inputs);
  machine.enclose();
  return machine.outputs();
}

/// Whether the meaning's enclosure contains `truth`, and is narrow.
inline bool means(const Kernel& kernel, const Inputs& inputs, const Rational& truth,
                  std::size_t output = 0) {
  const Interval exact = enclosures(kernel.reference.tape(), kernel.default_format, inputs)[output];
  return exact.is_bounded() && exact.width() < 0x1p-200 && to_rational(exact.lower()) <= truth &&
         truth <= to_rational(exact.upper());
}

inline bool terminates(const Kernel& kernel, const Inputs& inputs) {
  return !kernel.termination ||
         std::ranges::all_of(enclosures(*kernel.termination, kernel.default_format, inputs),
                             [](const Interval& condition) { return certainly(condition == 1); });
}

/// These take what follows the arguments (x y), and run at x = 2 and y = 3.
inline Kernel xy_kernel(const std::string& rest) {
  return kernel_of("(FPCore (x y) " + rest + ")");
}
inline double value_of(const std::string& rest) { return computed(xy_kernel(rest), {2, 3})[0]; }
inline std::string obstacle_in(const std::string& rest) {
  return core_of("(FPCore (x y) " + rest + ")").unsupported;
}

} // namespace ulpgauge::testing
