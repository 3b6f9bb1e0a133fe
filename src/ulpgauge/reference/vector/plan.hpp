// A plan: a tape, translated into steps that each work on a whole block of lanes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ulpgauge/number/block.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::lanes {

/// One number for each lane, written by one step. The machine decides where it lives.
using Plane = std::uint32_t;
/// Zero on every lane, for the parts that a value does not have.
constexpr Plane zeros = 0;

/// How a value is held. On a lane where some part is not finite it is called void: nothing is known
/// of it there, not even that it exists.
enum class Form : std::uint8_t {
  /// Exactly `high`.
  point,
  /// Within `spread` of high + low, where `high` is that sum rounded.
  ball,
  /// Within beta M of high + low, where |high| <= kappa M and |low| <= alpha M. `spread` holds M,
  /// which is never negative. This holds only if no step underflows.
  estimate,
};

/// A real number on every lane. A point has `high` for its `spread`, and serves as an estimate with
/// M = |spread|.
struct Value {
  Form form = Form::point;
  Plane high = zeros;
  Plane low = zeros;
  Plane spread = zeros;
  double kappa = 1;
  double alpha = 0;
  double beta = 0;

  static Value point(Plane plane) { return {Form::point, plane, zeros, plane}; }
  /// The radius is |spread| times this.
  [[nodiscard]] double radius_factor() const { return form == Form::ball ? 1 : beta; }
};

/// The most terms in a step that has a loop of its own for each length.
constexpr std::size_t longest_dot = 4;

/// A rounded operation. In hardware, `convert` changes between floats and doubles.
struct RoundedStep {
  /// Any but the first works on doubles (software_steps.hpp).
  enum class Method : std::uint8_t {
    hardware,
    /// Rounds the last operand, which is the operation's result in doubles, to an emulated format.
    from_double,
    /// Rounds a ball around the value of an elementary function.
    from_ball,
  };

  Instruction instruction;
  /// Whether the result's plane holds floats.
  bool in_floats = false;
  Plane result = zeros;
  std::array<Plane, longest_dot> operands{};
  Method method = Method::hardware;
  /// A sum or a difference adds this many operands from left to right, which saves trips through
  /// memory. It is 0 for any other operation.
  unsigned summands = 0;
  /// Bit k says that summand k is first multiplied by its factor, with a rounding of its own.
  unsigned products = 0;
  /// Bit k says that summand k is subtracted. The first never is.
  unsigned subtracted = 0;
  std::array<Plane, longest_dot> factors{};
  /// For a sine or a cosine: where the other one goes, if that is wanted too.
  Plane partner = zeros;
};

/// An exact operation in ball arithmetic, on values of any form.
struct BallStep {
  Op op = Op::convert;
  Value result;
  std::array<Value, 3> operands;
  /// Whether this is the quotient of 1 and the first operand, and gives an estimate.
  bool is_reciprocal = false;
  /// For a sine or a cosine: the other one, if that is wanted too.
  std::optional<Value> partner;
};

/// The planes of a point or an estimate.
struct Planes {
  Plane high = zeros;
  Plane low = zeros;
  Plane spread = zeros;
};

/// A short sum of products of points and estimates. It gives a fine estimate: one with a low part.
struct FineStep {
  /// What a term multiplies. A point takes in the term's sign beforehand.
  enum class Kind : std::uint8_t { points, estimate_by_point, estimates, minus_estimates };
  struct Term {
    Planes a;
    Planes b;
  };
  /// The kinds of a step's terms, in rising order.
  struct Mix {
    std::size_t length = 0;
    std::array<Kind, longest_dot> kinds{};

    friend constexpr bool operator==(const Mix&, const Mix&) = default;
  };

  /// Into `fine_mixes`.
  std::uint32_t mix = 0;
  Planes result;
  std::array<Term, longest_dot> terms{};
};

/// Every mix of one to `longest_dot` terms: each is a shorter one with a term added.
inline constexpr auto fine_mixes = [] {
  using Kind = FineStep::Kind;
  std::array<FineStep::Mix, 4 + 10 + 20 + 35> mixes{};
  std::size_t count = 0;
  for (std::size_t k = 0; count < mixes.size(); ++k) {
    const FineStep::Mix shorter = k == 0 ? FineStep::Mix() : mixes[k - 1];
    for (const Kind kind :
         {Kind::points, Kind::estimate_by_point, Kind::estimates, Kind::minus_estimates}) {
      if (kind >= std::ranges::max(shorter.kinds)) {
        FineStep::Mix& mix = mixes[count++] = shorter;
        mix.kinds[mix.length++] = kind;
      }
    }
  }
  return mixes;
}();

/// A sum of products of points and estimates. It gives a rough estimate: one with no low part.
struct SumStep {
  /// What multiplies `a` in a term. The first two spare a multiplication.
  enum class By : std::uint8_t { b, minus_b, scaled_b, scale };
  /// scale * a * b, where the scale is a power of two with a sign.
  struct Term {
    double scale = 1;
    Planes a;
    Planes b;
    By by = By::b;
  };
  /// scale * |a b|: a term of the magnitude.
  struct Size {
    /// The least work that gives it, knowing which planes cannot be negative.
    enum class As : std::uint8_t { a_b, abs_a_b, scaled_abs_of_a_b, scaled_a, scaled_abs_a };
    double scale = 1;
    Plane a = zeros;
    Plane b = zeros;
    As as = As::a_b;
  };
  /// Its high part is its spread if no term can be negative.
  Planes result;
  std::vector<Size> sizes;
  /// None if the high part is the spread.
  std::vector<Term> terms;
};

/// Two SumSteps in one, which share their products: the base |a|.|b| + least, and the error
/// computed - a.b of a binary32 subject. All operands are points.
struct DotStep {
  std::size_t length = 0;
  std::array<Plane, longest_dot> a{};
  std::array<Plane, longest_dot> b{};
  Plane least = zeros;
  /// Holds floats.
  Plane computed = zeros;

  Plane base = zeros;
  Plane error = zeros;
};

struct Plan {
  enum class Kind : std::uint8_t { rounded, ball, fine, sum, dot };
  struct Step {
    Kind kind;
    /// Into the list of its kind.
    std::uint32_t index;
  };

  Format format;
  std::vector<Step> steps;
  /// The steps before this one need no protection from underflow.
  std::size_t first_exact_step = 0;
  std::vector<RoundedStep> rounded_steps;
  std::vector<BallStep> ball_steps;
  std::vector<FineStep> fine_steps;
  std::vector<SumStep> sum_steps;
  std::vector<DotStep> dot_steps;

  Plane plane_count = 1;
  /// Each with its column.
  std::vector<std::pair<Plane, std::size_t>> inputs;
  /// In the order of their planes.
  std::vector<std::pair<Plane, double>> constants{{zeros, 0}};
  /// By their bits, those that any step may share.
  std::map<std::uint64_t, Plane> shared_constants;
  /// Not zero on the lanes where a double could not stand in for a wide number.
  Plane unsafe_lanes = zeros;
  /// Whether lanes cannot run the tape: a double cannot hold some wide constant, or an instruction
  /// has a format that doubles cannot emulate or an operand wider than itself.
  bool all_lanes_unsafe = false;
  /// By node, for those that were asked for.
  std::vector<Value> results;
};

/// A plane that holds `value`, and is not `zeros`. Equal constants share one.
Plane append_constant(Plan& plan, double value);
/// What a plane holds, if it is a constant.
std::optional<double> constant_in(const Plan& plan, Plane plane);

/// The nodes that a plan must deliver, and how well.
struct Request {
  std::vector<Node> nodes;
  /// Whether to use estimates, which are several times quicker than balls, but are wider, never
  /// recognise an exact result other than a product of zeros, and fail as a block on underflow.
  bool quick = false;
  /// Those of `nodes` whose estimates need a low part.
  std::vector<Node> fine;
  /// Nodes that are expected to cancel against others. Whatever reads them is a ball.
  std::vector<Node> cancelling;
};

/// Where the first `Count` of some planes of Ts are.
template <class T, std::size_t Count>
[[gnu::always_inline]] inline std::array<const T*, Count>
find_planes(const std::array<Plane, longest_dot>& wanted, double* const* planes) {
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return std::array{reinterpret_cast<const T*>(planes[wanted[K]])...};
  }(std::make_index_sequence<Count>());
}

/// For a format that LaneMachine supports.
Plan make_plan(const Tape& tape, const Format& format, const Request& request);

/// Runs steps on the vector target in use. Lanes from `size` on get unspecified values.
void execute(const Plan& plan, std::span<const Plan::Step> steps, double* const* planes,
             std::size_t size);

} // namespace ulpgauge::lanes
