// A kernel as the engines see it.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ulpgauge/model/kernel_reference.hpp"
#include "ulpgauge/model/kernel_subject.hpp"
#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge {

/// A signature, with code that computes it and a reference that says what that should give.
struct Kernel : Signature {
  KernelSubject subject;
  KernelReference reference;

  /// Makes `tape` the subject, and the same operations without rounding the meaning.
  void define(Tape tape);
  /// Whether the subject and the meaning are both tapes, as the analyser and the exporters need.
  [[nodiscard]] bool is_on_tapes() const { return subject.has_tape() && reference.has_tape(); }
};

/// A kernel as a user named it, with what its file, if it has one, says about its inputs.
struct NamedKernel {
  std::string name;
  /// "FILE:LINE"; empty for a built-in kernel.
  std::string place;
  /// What it uses that cannot be run. If this is not empty, the members below mean nothing.
  std::string unsupported;

  Kernel kernel;
  /// For each input column, the doubles that the file allows. An end may be infinite. Empty for a
  /// built-in kernel.
  std::vector<DoubleInterval> box;
  /// The file's whole precondition, in real arithmetic, if it says more than the box does.
  std::optional<Tape> condition;

  [[nodiscard]] bool is_built_in() const { return place.empty(); }
};

/// The built-in kernels. subjects/ makes them, and hands them to the folders below it.
using Catalog = std::span<const Kernel>;

/// Null if no kernel has that name.
const Kernel* kernel_named(Catalog catalog, std::string_view name);

} // namespace ulpgauge
