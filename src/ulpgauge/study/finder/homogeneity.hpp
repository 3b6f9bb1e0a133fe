// Dimensional analysis of a kernel. A symmetry is a way to multiply each input by a power of t > 0
// that multiplies every value of the meaning by a power of t, as a change of units does. The error
// then scales as its output does, and so must a base.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge::finder {

/// Columns that hold one quantity: a group, or scalars with one stem, such as rx, ry and rz.
struct Family {
  /// An expression for its value: "q", or "[rx, ry, rz]".
  std::string text;
  Shape shape;
  Role role = Role::plain;
  /// The place of its first column. The others follow.
  std::size_t first = 0;

  [[nodiscard]] std::size_t end() const { return first + shape.size(); }
};

/// Those of the inputs leave out the deviations of inputs that carry error.
std::vector<Family> input_families(const Signature& kernel);
std::vector<Family> output_families(const Signature& kernel);

/// The power of t under each symmetry.
using Degree = std::vector<double>;

bool is_same_degree(const Degree& a, const Degree& b);

/// A basis of the symmetries that scale each family as a whole. It may be empty.
class Homogeneity {
public:
  explicit Homogeneity(const Kernel& kernel);

  [[nodiscard]] std::size_t symmetries() const { return symmetries_; }
  /// Of the input columns, and then of the output columns.
  [[nodiscard]] const std::vector<Degree>& columns() const { return columns_; }
  /// Of the outputs of a tape over those columns; nothing unless they have one and the same.
  [[nodiscard]] std::optional<Degree> degree_of(const Tape& expression) const;

private:
  std::size_t symmetries_ = 0;
  std::vector<Degree> columns_;
};

} // namespace ulpgauge::finder
