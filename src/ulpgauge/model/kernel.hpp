// A kernel as the engines see it.
#pragma once

#include <span>
#include <string_view>

#include "ulpgauge/model/kernel_reference.hpp"
#include "ulpgauge/model/kernel_subject.hpp"
#include "ulpgauge/model/signature.hpp"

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

/// The kernels that have names. subjects/ makes them, and hands them to the folders below it.
using Catalog = std::span<const Kernel>;

/// Null if no kernel has that name.
const Kernel* kernel_named(Catalog catalog, std::string_view name);

} // namespace ulpgauge
