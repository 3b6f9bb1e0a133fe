// What steers a search: the domain's recipe and the kernel on one tape, in doubles, so that any
// node has a slope in the coordinates. It only proposes points, which are measured like any other.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/tape/slopes.hpp"

namespace ulpgauge::searching {

/// Whether there is a tape to steer by, and a coordinate that it can move by a little.
bool has_guide(const Problem& problem);

/// For one thread. The problem must outlive it, and have a guide. An opaque subject is taken to be
/// its meaning, rounded.
class Guide {
public:
  /// For branches. The results are the criterion's outputs, in the subject and in a meaning that
  /// differs from it, and the precondition follows them.
  static Guide of_branches(const Problem& problem, const Criterion& criterion);
  /// For the size of errors. The result is the output of one term, and its unit follows it.
  static Guide of_term(const Problem& problem, const Criterion& criterion, std::size_t term);

  /// At a point of the domain's coordinates.
  void run(std::span<const double> point, Node last = ~Node{0});

  Slopes slopes;
  std::vector<Node> results;
  /// The precondition, if there is one, or the unit.
  std::optional<Node> follower;
  /// The nodes before it are the recipe's, whose roundings are no error.
  Node first_of_kernel = 0;
  /// For each node, whether it depends on the point.
  std::vector<bool> varies;

private:
  class Writer;
  Guide(const Problem& problem, Tape tape, std::size_t result_count);

  const Domain* domain_;
  std::vector<double> arguments_;
};

/// The format in whose last place a step of the coordinate is about as small as can matter: its
/// own, or one a little wider than the inputs'.
Format step_format(const Problem& problem, const Coordinate& coordinate);

} // namespace ulpgauge::searching
