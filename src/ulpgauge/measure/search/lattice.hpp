// Points of a lattice near a target: Lenstra, Lenstra and Lovasz's reduction, and then Babai's
// nearest plane. It uses only + - * / and sqrt, so it gives the same bits on every machine.
#pragma once

#include <cstddef>
#include <vector>

#include "ulpgauge/measure/search/split_mix.hpp"

namespace ulpgauge::searching {

class Lattice {
public:
  using Vector = std::vector<double>;

  /// Vector k of the basis is zero past its entry k, which is not. The reduction stops after a
  /// fixed number of steps, whatever the entries are.
  explicit Lattice(std::vector<Vector> basis);

  void set_target(const Vector& target);
  /// A point of the lattice near the target, and often another on each call. It lasts until the
  /// next.
  const Vector& draw(SplitMix64& random);

private:
  void reduce();
  void shorten(std::size_t k);
  void exchange(std::size_t k);

  std::vector<Vector> basis_;
  /// The basis and the target, turned so that the basis is triangular.
  std::vector<Vector> turned_;
  Vector target_;
  Vector left_;
  Vector point_;
};

} // namespace ulpgauge::searching
