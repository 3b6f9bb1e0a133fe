// The ways in which someone else's table may mean the same thing as a kernel, in other numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge::check {

/// In the order in which they are undone.
enum class ConventionKind : std::uint8_t { scalar_last, column_major, inverse, degrees };

/// `usual` means both sides. On both, `inverse` would often cancel itself, so for that it means the
/// inputs if a rotation is among them, and otherwise the outputs.
enum class Side : std::uint8_t { usual, inputs, outputs };

struct Convention {
  ConventionKind kind = ConventionKind::scalar_last;
  Side side = Side::usual;
};

struct Conventions {
  std::vector<Convention> stated;
  /// Whether an output may be any of the forms of its rotation: -q, a shadow set, a turn more.
  bool as_rotations = false;

  /// Reads "scalar-last,inverse:out". Throws InputError, also for one that fits no group.
  static Conventions parse(std::string_view text, const Kernel& kernel);

  /// The words that state them on a command line.
  [[nodiscard]] std::vector<std::string> options() const;
  [[nodiscard]] bool has(ConventionKind kind) const;
  /// Whether the convention is stated for a group of the kernel.
  [[nodiscard]] bool applies_to(ConventionKind kind, const Kernel& kernel,
                                const Group& group) const;
};

/// In any form but angles.
bool is_rotation(const Group& group);

/// Whether the convention says anything about the kernel.
bool applies(const Convention& convention, const Kernel& kernel);

/// The part of the conventions that only moves cells and changes signs, and so is exact.
class Rearrangement {
public:
  struct Source {
    std::size_t column = 0;
    bool is_negated = false;
  };

  Rearrangement(const Kernel& kernel, const Conventions& conventions);

  /// For each of the kernel's inputs and then its outputs, where the table has it.
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  /// A table's row, which may lack the outputs, in the kernel's conventions.
  [[nodiscard]] std::vector<Real> operator()(std::span<const Real> row) const;

private:
  std::vector<Source> sources_;
};

} // namespace ulpgauge::check
