// A reference: what a subject should equal in real arithmetic, and the way to enclose that.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {

/// A reference with a method of its own, for a meaning that is too long for a tape or that plain
/// intervals cannot follow. It is called from several threads at once, and throws InputError for
/// inputs past its limits.
class OpaqueReference {
public:
  virtual ~OpaqueReference() = default;

  /// Further exact quantities that expressions may name.
  [[nodiscard]] virtual std::vector<Group> extras() const = 0;
  /// The meaning's outputs and then the extras, at the thread's precision. They must contain the
  /// truth, and should narrow as the precision rises; Interval::unknown() gives up. `format` is
  /// also that of the thread's FormatScope.
  [[nodiscard]] virtual std::vector<Interval> enclose(std::span<const Real> inputs,
                                                      const Format& format) const = 0;
  /// The highest precision that is worth its time.
  [[nodiscard]] virtual int top_precision(const Format& format) const = 0;
};

/// The meaning as a tape of exact operations, or an OpaqueReference.
class KernelReference {
public:
  KernelReference(Tape meaning = {}) : tape_(std::move(meaning)) {} // NOLINT(*-explicit-*)
  explicit KernelReference(std::shared_ptr<const OpaqueReference> method)
      : method_(std::move(method)) {}

  [[nodiscard]] bool has_tape() const { return method_ == nullptr; }
  /// Throws std::logic_error unless has_tape().
  [[nodiscard]] const Tape& tape() const;

  [[nodiscard]] std::vector<Group> extras() const;
  /// The highest precision to try: `usual`, unless the method has a limit of its own.
  [[nodiscard]] int top_precision(const Format& format, int usual) const;

  /// Puts its outputs and then its extras on another tape: as operations on `inputs`, or else as
  /// new exact inputs.
  std::vector<Node> link(TapeBuilder& builder, std::span<const Node> inputs,
                         std::size_t output_count) const;
  /// Enclosures, on one sample and at the thread's precision, of the inputs that `link` added.
  [[nodiscard]] std::vector<Interval> linked_inputs(std::span<const Real> inputs,
                                                    const Format& format) const;

private:
  Tape tape_;
  std::shared_ptr<const OpaqueReference> method_;
};

} // namespace ulpgauge
