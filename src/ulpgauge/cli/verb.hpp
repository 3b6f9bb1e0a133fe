// A verb declares its parameters as data, so that only main.cpp compiles the option parser.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge::cli {

struct Parameter {
  enum class Kind : std::uint8_t { required, optional, one_or_more, option, repeated_option, flag };

  Kind kind = Kind::flag;
  /// "KERNEL" for a positional parameter, and "--format" for an option or a flag.
  std::string name;
  std::string help;
};

/// What was typed, by parameter name. Accessors throw InputError for a value of the wrong kind.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;

  [[nodiscard]] bool has(const std::string& name) const { return values.contains(name); }
  /// Empty if it was not given.
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const;
  /// Finite; decimal or hex.
  [[nodiscard]] std::optional<double> number(const std::string& name) const;
  /// A whole number that is not negative, such as 1000000, 1_000_000 or 1e6.
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& name) const;
  /// Of --format.
  [[nodiscard]] Format format(const Format& fallback) const;
};

constexpr const char* kernel_help = "A name from list, or FILE#NAME for FPCore, C, C++, Rust or IR";
constexpr const char* format_help =
    "binary16, bfloat16, binary32, binary64, binary80, binary128, float:E:N or mpfr:BITS; add -ftz "
    "to flush (default: the kernel's)";

struct Verb {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  /// Gives the exit code. An InputError that it throws is printed, and exits with 2.
  int (*run)(const Arguments&) = nullptr;
};

Verb explain_verb();
Verb tolerance_verb();
Verb list_verb();
Verb eval_verb();
Verb run_verb();
Verb report_verb();
Verb check_verb();
Verb sample_verb();
Verb rig_verb();
Verb trajectory_verb();
Verb drift_verb();
Verb bound_verb();
Verb export_verb();
Verb compare_verb();

} // namespace ulpgauge::cli
