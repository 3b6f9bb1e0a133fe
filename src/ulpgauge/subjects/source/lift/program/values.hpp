// Arithmetic on terms, in conditions.cpp, floats.cpp, integers.cpp and wholes.cpp.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/subjects/source/lift/program/graph.hpp"
#include "ulpgauge/subjects/source/lift/program/terms.hpp"

namespace ulpgauge::lifter {

// clang-format off
enum class IntegerOp : std::uint8_t {
  add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, bit_and, bit_or, bit_xor
};
// clang-format on

enum class Relation : std::uint8_t { equal, signed_less, unsigned_less };

class Values : public Terms {
public:
  Graph graph;
  /// The condition under which the code being interpreted runs.
  Term guard = yes;
  /// 1 where every requirement holds; absent if there is none.
  std::optional<Node> termination;
  /// Whether the tape is for another format than the function's. What is decided from constants is
  /// then required to come out the same there.
  bool changes_format = false;

  /// Where the guard holds and `condition` does not, the function gives no result. Throws
  /// InputError with `otherwise` if that is so for every input.
  void require(Term condition, const std::string& otherwise);
  Term opaque(unsigned width, const std::string& cause);
  /// What an operation gives that cannot be done on these operands. It keeps a cause that they
  /// have, and is undefined if they are.
  Term unknown(unsigned width, std::initializer_list<Term> operands);
  /// Throws InputError if the term stands for a whole number that the user must give.
  void check_given(Term leaf) const;

  /// Requires that a value which only some paths have set is set, and leaves out the other paths.
  Term used(Term term);

  /// A term of one bit, as a condition.
  Term condition(Term bit);
  /// `a` where the condition holds, else `b`.
  Term merge(Term condition, Term a, Term b);

  /// The floating-point number that has these bits.
  Node node(Term term);
  Term real(Node node);
  Term number(double value, unsigned width) { return real(graph.constant(value, width)); }
  Term apply(Op op, unsigned width, const std::vector<Term>& operands);
  /// A condition. `op` is less, less_equal or equal.
  Term compare(Op op, Term a, Term b);
  /// The condition that is `finite` for a finite number, and else what `special` says of it.
  Term classify(Term term, Term finite, const std::function<bool(double)>& special);
  Term is_number(Term term);
  /// By LLVM's code for a predicate, whose bits stand for equal, greater, less and unordered.
  Term compare(unsigned predicate, Term a, Term b);
  Term sign(Term term) { return condition(extract(term, width(term) - 1, 1)); }

  Term arithmetic(IntegerOp op, Term a, Term b);
  /// One bit, which may be opaque.
  Term compare(Relation relation, Term a, Term b);
  Term resize(Term term, unsigned width, bool is_signed);
  /// As a diagram whose leaves are integers, as far as it can be one.
  Term concrete(Term term);

  Term to_integer(Term term, unsigned width, bool is_signed, bool saturates);
  Term to_real(Term term, unsigned width, bool is_signed);
  /// An integer's value as a node of whole_type, unless it may be too large for one.
  std::optional<Node> whole_node(Term term, bool is_signed);
  /// A term of the kind `whole` as a choice of integers, with `outside` beyond these bounds.
  Term enumerated(Term term, std::int64_t least, std::int64_t most, Term outside);

private:
  /// A comparison that is a variable of the diagrams.
  struct Variable {
    Node node;
    Term guard;
  };

  Term holds(Node comparison);
  Term decided(bool outcome, Op op, const std::vector<Term>& operands);
  Term first_test(Term condition);
  Node truth(Term condition);
  Node select(Term condition, Node a, Node b);
  Node select_among(const std::vector<Case>& cases, const std::function<Node(Term)>& node_of);
  Term gather_reals(Term diagram);
  [[nodiscard]] std::optional<double> known(Term leaf) const;
  Term distributed(Term pair, const Unary& prepare);
  Node with_sign(Node size, Term sign_bit);
  Term compare_leaves(Op op, Term a, Term b);

  Term bitwise(IntegerOp op, Term a, Term b);
  Term masked(IntegerOp op, Term a, Term mask);
  Term with_whole_floats(Term term);
  Term shifted(IntegerOp op, Term a, unsigned count);

  Term whole(Node node, unsigned width);
  Node combine(Op op, Node a, Node b);
  Node quotient(Node a, double divisor, Op rounding);
  Node modulo(Node a, double modulus, Op rounding = Op::floor);
  Term below(Node a, double bound);
  std::optional<Node> by_constant(IntegerOp op, Node a, const TermData& constant);
  Term whole_arithmetic(IntegerOp op, Term a, Term b);
  Term whole_compare(Relation relation, Term a, Term b);
  Term whole_merge(Term condition, Term a, Term b);

  std::vector<Variable> variables_;
  std::multimap<Node, std::size_t> variables_of_;
  std::map<Term, Node> truths_;
};

} // namespace ulpgauge::lifter
