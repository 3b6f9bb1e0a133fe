// Bases that scale with the inputs, such as norm(f) + tiny.
//
// No box around f = 0 bounds the ratio of an error to such a base. Suppose, though, that the
// subject is linear in some inputs f, and that the base is H + F with H(t f) = t H(f) and F(t f) =
// F(f) for t > 0. An operation that depends on f gives z (1 + r) + h, where |r| <= u and |h| <= u *
// tiny, and h = 0 for a sum of rounded terms. In a format that flushes, |h| <= tiny for any
// operation and any operand. Fix the r of an actual run, and call the run without its h the ideal
// one.
//
//  - The ideal run is homogeneous in f. So its error over H is the same at f / max|f_i|, which lies
//    on a face of the unit cube, away from zero. Let that ratio be at most K1 there.
//  - The actual run differs from the ideal one by the h, times factors that do not depend on f. Let
//    this underflow error be at most K2 * F.
//
// Then the error is at most K1 H + K2 F <= max(K1, K2) (H + F). At f = 0 there is no error.
//
// Where H is norm(f), the faces need no search. The ideal error is linear in f, so it is the sum of
// f_i times the error at the i-th unit vector under the same r. If c_i bounds that for every r,
// then K1 = norm(c) will do, by Cauchy and Schwarz.
#pragma once

#include <optional>
#include <vector>

#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {

struct Scaling {
  /// For each input, whether it is one of f.
  std::vector<bool> inputs;
  Scaled subject;
  /// H, and then F if there is one.
  std::vector<Node> base_terms;
  /// Whether H is the Euclidean norm of f.
  bool is_norm = false;
};

/// Empty unless the subject's node and the base's have that form in the inputs marked.
std::optional<Scaling> find_scaling(const Tape& subject, Node output, const Tape& base, Node unit,
                                    const std::vector<bool>& inputs, const Box& domain);

/// Boxes that hold f / max|f_i|, with the other inputs, for each point of the domain with f != 0.
std::vector<Box> unit_faces(const std::vector<bool>& inputs, const Box& domain);

} // namespace ulpgauge::analyser
