// Expands the nodes of tapes, in real arithmetic, into polynomials with rational coefficients.
//
// The variables are atoms: an input, or any other operation on given polynomials, such as a
// reciprocal or a root. Wherever a node has a value, so do the atoms of its polynomial, and the two
// agree. So nodes with equal polynomials are equal wherever both have a value.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::analyser {

/// Atoms in ascending order, with repeats.
using Monomial = std::vector<std::size_t>;
/// No coefficient is zero.
using Polynomial = std::map<Monomial, Rational>;

class Expander {
public:
  /// One for each node, or for only the first ones once the expansion has grown too large.
  /// `ranges`, if given, holds each node's values over a box. Products of roots and angles are then
  /// simplified too, and the result is about that box only.
  std::vector<Polynomial> expand(const Tape& tape, std::span<const Interval> ranges = {});

private:
  /// atan2(y, x), with the sign that x or y has throughout the box, or else 0.
  struct Angle {
    Polynomial y;
    Polynomial x;
    std::array<int, 2> signs;
    Polynomial atom;
  };

  Polynomial expand(const Tape& tape, const Instruction& instruction,
                    const std::vector<Polynomial>& values);
  Polynomial atom(Op op, std::uint32_t index, std::vector<Polynomial> operands);
  Polynomial reciprocal(const Polynomial& p);
  Polynomial root(const Polynomial& p);
  Polynomial angle(Angle angle);
  Polynomial multiply_add(const Polynomial& a, const Polynomial& b, Polynomial sum = {});
  Polynomial with_roots_merged(const Polynomial& p);

  std::map<std::tuple<Op, std::uint32_t, std::vector<Polynomial>>, std::size_t> atoms_;
  /// Of the atoms that are roots.
  std::map<std::size_t, Polynomial> radicands_;
  std::vector<Angle> angles_;
  std::span<const Interval> ranges_;
  std::size_t work_ = 0;
};

} // namespace ulpgauge::analyser
