// Gauge your own code: the sweep, the search, the analyser and the report (docs/library.md).
// Bad input throws std::runtime_error, with the place and the cause.
//
// Every call, and your code within it, runs in the default floating-point environment: rounding to
// nearest, subnormals and no traps. The caller's environment, and MPFR's, is restored on return.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ulpgauge/kernels/scalar.hpp"
#include "ulpgauge/tape/traced.hpp"

namespace ulpgauge {

struct Kernel;

/// A named scalar, vector or matrix among a kernel's inputs. Its columns are named v0, v1, ... or,
/// row by row, m00, m01, ...
struct Input {
  std::string name;
  std::size_t rows = 1;
  std::size_t columns = 1;
};

/// Code to be gauged, with its meaning.
class Subject {
public:
  /// A template on its scalar, as a generic lambda from a span of all the inputs to a scalar or a
  /// container of them. It means the same operations in real arithmetic. Where the inputs are
  /// bounded, the analyser tries to prove each claim.
  template <class Formula>
  static Subject from_template(const std::string& name, const std::vector<Input>& inputs,
                               Formula formula) {
    return from_template(name, inputs, formula, formula);
  }

  /// The same, where `formula` should equal another one in real arithmetic.
  template <class Formula, class Meaning>
  static Subject from_template(const std::string& name, const std::vector<Input>& inputs,
                               Formula formula, Meaning meaning) {
    return from_tracings(name, inputs, tracing(formula), tracing(meaning));
  }

  /// Compiled code that should compute the catalog's kernel `meaning`, in float or double. It gets
  /// that kernel's input columns and fills its output columns, in the order that `ulpgauge list`
  /// shows, and is called from several threads at once. It can be refuted, but never proved.
  template <class Float, class Function>
  static Subject from_function(const std::string& name, const std::string& meaning,
                               Function function) {
    static_assert(std::is_same_v<Float, float> || std::is_same_v<Float, double>);
    return from_compiled(name, meaning, std::is_same_v<Float, float>,
                         [function](std::span<const double> inputs, std::span<double> outputs) {
                           thread_local std::vector<Float> in;
                           thread_local std::vector<Float> out;
                           in.assign(inputs.begin(), inputs.end());
                           out.assign(outputs.begin(), outputs.end());
                           function(std::as_const(in).data(), out.data());
                           std::copy(out.begin(), out.end(), outputs.begin());
                         });
  }

  /// What became of one claim, or of one case of it under [vary].
  struct Judgement {
    std::string claim;
    /// "proved", "refuted", "held", "undecided" or "measured".
    std::string verdict;
    /// The worst error found is at least this.
    double worst_ulps = 0;
    std::optional<double> proved_ulps;
  };

  struct Summary {
    /// As `ulpgauge run` would exit: 0 if every verdict is the expected one.
    int exit_code = 0;
    /// The verdicts as `ulpgauge run` prints them.
    std::string text;
    std::vector<Judgement> claims;
  };

  /// Runs an experiment, given as the text of an experiment file with no `kernel`, on all cores.
  /// Writes NAME.json in `folder`, and then the report on all the results there.
  [[nodiscard]] Summary gauge(const std::string& experiment, const std::string& folder) const;

private:
  using Tracing = std::function<std::vector<Traced>(std::span<const Traced>)>;

  explicit Subject(std::shared_ptr<const Kernel> kernel) : kernel_(std::move(kernel)) {}

  template <class Formula> static Tracing tracing(Formula formula) {
    return [formula](std::span<const Traced> inputs) {
      const auto outputs = formula(inputs);
      if constexpr (std::is_same_v<decltype(outputs), const Traced>) {
        return std::vector<Traced>{outputs};
      } else {
        return std::vector<Traced>(std::begin(outputs), std::end(outputs));
      }
    };
  }

  static Subject from_tracings(const std::string& name, const std::vector<Input>& inputs,
                               const Tracing& subject, const Tracing& meaning);
  static Subject
  from_compiled(const std::string& name, const std::string& meaning, bool is_binary32,
                std::function<void(std::span<const double>, std::span<double>)> function);

  std::shared_ptr<const Kernel> kernel_;
};

} // namespace ulpgauge
