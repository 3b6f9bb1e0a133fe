// A normal form for bases, by which two spellings of one base compare equal.
#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::coq {

/// The numbers of its atoms, sorted, with repeats for powers.
using Monomial = std::vector<std::size_t>;
/// No coefficient is zero.
using Polynomial = std::map<Monomial, Rational>;

/// a + factor * b
Polynomial add_multiple(Polynomial a, const Rational& factor, const Polynomial& b);

/// Every node of a tape as a polynomial with the same value over a box. Its atoms are the rounded
/// nodes, roots, absolute values, maxima and whatever else is not a small polynomial.
class NormalForms {
public:
  /// `ranges` are the tape's `node_ranges` over the box, and must all be bounded.
  NormalForms(const Tape& tape, const Format& format, const std::vector<Interval>& ranges);

  [[nodiscard]] const Polynomial& of(Node node) const { return forms_[node]; }

  /// A number that `p` is nowhere below.
  [[nodiscard]] Rational lower_bound(const Polynomial& p) const;

  /// `p`, and the polynomials below it that have one arm of a maximum in the maximum's place.
  [[nodiscard]] std::vector<Polynomial> minorants(const Polynomial& p) const;

private:
  /// An operation and its operands. A node that is taken as it stands is Op::input of its number.
  using Definition = std::pair<Op, std::vector<Polynomial>>;
  struct Atom {
    Definition definition;
    Interval range;
  };

  Polynomial normalise(const Tape& tape, Node node, const Format& format,
                       const std::vector<Interval>& ranges);
  Polynomial atom(const Definition& definition, const Interval& range);
  Polynomial absolute(const Polynomial& p, const Interval& range);
  Polynomial maximum(const Polynomial& a, const Polynomial& b, const Interval& range);
  Polynomial product(const Polynomial& a, const Polynomial& b);
  /// The atom of `op` that `p` is a multiple of, or null.
  [[nodiscard]] const Atom* sole_atom(const Polynomial& p, Op op) const;

  std::vector<Polynomial> forms_;
  std::vector<Atom> atoms_;
  std::map<Definition, std::size_t> numbers_;
};

} // namespace ulpgauge::coq
