// A subject: the code under test, which runs in a floating-point format and rounds.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ulpgauge/model/affine_chain.hpp"
#include "ulpgauge/number/real.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {

/// A subject that engines can call but not read: machine code, or a loop too long for a tape. It is
/// called from several threads at once, and throws InputError for inputs past its limits.
class OpaqueSubject {
public:
  virtual ~OpaqueSubject() = default;

  /// `format` is also that of the thread's FormatScope.
  [[nodiscard]] virtual std::vector<Real> run(std::span<const Real> inputs,
                                              const Format& format) const = 0;
  /// The same, for a format that fits a double. Override it where that is quicker.
  virtual void run_doubles(std::span<const double> inputs, std::span<double> outputs,
                           const Format& format) const;
  [[nodiscard]] virtual bool runs_in(const Format& /*format*/) const { return true; }
  [[nodiscard]] virtual std::optional<AffineChain> as_affine_chain() const { return std::nullopt; }
};

/// A tape, or an OpaqueSubject. Only an engine that reads operations need ask which.
class KernelSubject {
public:
  /// From one sample's inputs to its outputs.
  using Function = std::function<void(std::span<const double>, std::span<double>)>;

  KernelSubject(Tape tape = {}) : tape_(std::move(tape)) {} // NOLINT(*-explicit-*)
  explicit KernelSubject(std::shared_ptr<const OpaqueSubject> code) : code_(std::move(code)) {}
  /// Machine code, which runs in the one format that it was compiled for.
  static KernelSubject compiled(Function function, std::size_t output_count, const Format& format);

  [[nodiscard]] bool has_tape() const { return code_ == nullptr; }
  /// Throws std::logic_error unless has_tape().
  [[nodiscard]] const Tape& tape() const;
  /// Null if has_tape().
  [[nodiscard]] const OpaqueSubject* opaque() const { return code_.get(); }

  [[nodiscard]] bool runs_in(const Format& format) const;
  [[nodiscard]] std::vector<Real> run(std::span<const Real> inputs, const Format& format) const;
  /// `format`, unless the subject returns that output in another.
  [[nodiscard]] Format output_format(std::size_t output, const Format& format) const;
  /// The length of its tape; 0 without one.
  [[nodiscard]] std::size_t operations() const { return tape_.code.size(); }
  [[nodiscard]] std::optional<AffineChain> as_affine_chain() const;

  /// Puts its outputs on another tape: as operations on `inputs`, or else as new inputs.
  std::vector<Node> link(TapeBuilder& builder, std::span<const Node> inputs,
                         std::size_t output_count) const;
  /// The values, on one sample, of the inputs that `link` added.
  [[nodiscard]] std::vector<Real> linked_inputs(std::span<const Real> inputs,
                                                const Format& format) const;

private:
  Tape tape_;
  std::shared_ptr<const OpaqueSubject> code_;
};

} // namespace ulpgauge
