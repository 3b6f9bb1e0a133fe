// Terms: the interpreter's values. Each is a string of bits without a type, so a cast that only
// reinterprets, or a copy through an integer, changes nothing.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

namespace ulpgauge::lifter {

/// Equal terms have equal numbers.
using Term = std::uint32_t;

enum class Kind : std::uint8_t {
  undefined,
  integer, ///< The bits `value`, at most 64. Addresses and floating-point constants are integers.
  real,    ///< The bits of node `value` of the graph.
  whole,   ///< The whole number that node `value` computes, modulo 2^width.
  opaque,  ///< Something with no real meaning, for cause number `value`.
  slice,   ///< The bits of `first` from bit `value` up.
  pair,    ///< `first`, which is no pair, in the low bits, and then `second`.
  /// `first` where variable `value` holds, else `second`. Choices form a reduced, ordered decision
  /// diagram, with the oldest variable on top. A *condition* is one whose leaves are yes and no.
  choice,
};

struct TermData {
  Kind kind = Kind::undefined;
  unsigned width = 0;
  std::uint64_t value = 0;
  Term first = 0;
  Term second = 0;

  friend bool operator==(const TermData&, const TermData&) = default;
};

constexpr Term no = 0;
constexpr Term yes = 1;

constexpr std::uint64_t low_bits(unsigned width) {
  return width >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}

constexpr std::int64_t signed_value(const TermData& integer) {
  return static_cast<std::int64_t>(integer.value << (64 - integer.width)) >> (64 - integer.width);
}

/// One value of a diagram. `where` is exact; `given_others_fail` is right only where no earlier
/// case holds, and is usually much simpler.
struct Case {
  Term leaf = 0;
  Term where = no;
  Term given_others_fail = no;
};

class Terms {
public:
  using Unary = std::function<Term(Term)>;
  using Binary = std::function<Term(Term, Term)>;

  Terms();

  TermData operator[](Term term) const { return data_[term]; }
  [[nodiscard]] bool is(Term term, Kind kind) const { return data_[term].kind == kind; }
  [[nodiscard]] unsigned width(Term term) const { return data_[term].width; }

  Term make(const TermData& data);
  Term undefined(unsigned width) { return make({Kind::undefined, width}); }
  /// Bits past the 64th are zero.
  Term integer(unsigned width, std::uint64_t bits);

  Term extract(Term term, unsigned offset, unsigned width);
  Term insert(Term term, unsigned offset, Term part);
  /// From the low bits up; none is a pair.
  [[nodiscard]] std::vector<Term> pieces(Term term) const;
  Term join(std::span<const Term> parts);
  Term join(Term low, Term high) { return join(std::array{low, high}); }
  /// Cuts two terms of one width wherever either has a seam, and joins what `combine` gives.
  Term zip(Term a, Term b, const Binary& combine);
  std::vector<Term> lanes(Term term, unsigned lane_width);

  Term variable(std::uint64_t number) { return make({Kind::choice, 1, number, yes, no}); }
  Term choose(Term condition, Term then, Term otherwise);
  Term both(Term a, Term b) { return choose(a, b, no); }
  Term either(Term a, Term b) { return choose(a, yes, b); }
  Term negation(Term a) { return choose(a, no, yes); }
  /// A diagram that equals `condition` wherever `care` holds (Coudert and Madre's restrict).
  Term simplified(Term condition, Term care);
  /// Replaces each leaf of a diagram, or each pair of leaves of two.
  Term transform(Term term, const Unary& replace);
  Term transform(Term a, Term b, const Binary& combine);
  /// A diagram's choices and leaves, each once, nearest to the top first.
  std::vector<Term> reachable(Term term);
  /// The leaves that are possible where `care` holds.
  std::vector<Case> cases(Term term, Term care = yes);

  /// Counts work against the limit on steps. Throws LimitError.
  void spend(std::uint64_t steps);

private:
  struct Hash {
    std::size_t operator()(const TermData& data) const;
  };
  using Table = std::unordered_map<TermData, Term, Hash>;

  [[nodiscard]] std::uint64_t top(Term term) const;
  [[nodiscard]] Term arm(Term term, std::uint64_t variable, bool holds) const;
  Term choice(std::uint64_t variable, Term then, Term otherwise);
  bool fuse(Term& low, Term high);

  std::vector<TermData> data_;
  Table numbers_;
  Table chosen_;
  Table simplified_;
  std::uint64_t steps_ = 0;
};

/// A refusal that does not know its place yet.
struct LimitError {
  const char* what;
  std::uint64_t limit;
};

} // namespace ulpgauge::lifter
