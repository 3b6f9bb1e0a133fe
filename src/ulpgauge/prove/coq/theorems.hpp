// The theorems of proofs/, and their statements as generated from the kernels' tapes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge::coq {

/// first + second * eps, each a rational such as "5/3".
struct Constant {
  std::string first = "0";
  std::string second = "0";
};

/// In every admissible format, while nothing overflows,
///   |computed - exact| <= eps * (ulps * base + underflow * tiny).
struct Theorem {
  std::string name;
  std::string kernel;
  /// An expression, in which `out` is the exact value of the outputs listed.
  std::string base;
  Constant ulps;
  Constant underflow;
  /// An expression that must not be negative, if there is one.
  std::string domain;
  /// Indices of output columns; all of them if empty.
  std::vector<std::size_t> outputs;
};

std::vector<Theorem> theorems();

/// Whether the theorems cover the format: `admissible` of proofs/Tape.v, with gradual underflow.
bool is_admissible(const Format& format);

/// What a theorem says of a kernel. Each tape reads the kernel's inputs, and all but `domain` give
/// one value for each of `outputs`.
struct Instance {
  std::vector<std::size_t> outputs;
  Tape computed;
  Tape meant;
  Tape base;
  Tape domain;
};

/// Throws InputError if the kernel lacks an output or a name that the theorem uses.
Instance instantiate(const Theorem& theorem, const Kernel& kernel);

/// A Coq definition, complete with its name.
struct Statement {
  std::string name;
  std::string text;
};

/// Empty if Tape.v cannot express the instance.
std::optional<Statement> error_statement(const Theorem& theorem, const Instance& instance);

/// That the fallback of one of the kernel's rounded bases cannot overflow.
Statement fallback_statement(const Kernel& kernel, const std::string& base);

/// That the corrected bases of `pose_child` bound its error, in any affine chain of it.
Statement chain_statement();
/// The constant of that statement.
inline Constant chain_ulps() { return {"3", "2"}; }

/// Every statement that the manifest must hold, in its order. Throws std::logic_error if one of
/// their kernels is missing.
std::vector<Statement> all_statements(const std::vector<Kernel>& kernels);

} // namespace ulpgauge::coq
