// How large z can get under z' = M z + w, when all that is known of each w is a bound on the sizes
// of its components.
//
// With W the sum of |M^j| over the steps, |w| <= r gives |z| <= W r from a start at zero. For one
// component nothing less is true: W is the worst-case peak gain of the filter M. The sets
// sum_j M^j box(r) are the balls of a norm in which M contracts, if it does in any.
//
// Guaranteed: every vector that is returned is an upper bound, for all time if the horizon is
// `forever`. Best effort: that there is one.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>

#include "ulpgauge/prove/iteration/matrix.hpp"

namespace ulpgauge::run_proof {

/// A number of steps that stands for all time.
constexpr std::uint64_t forever = std::numeric_limits<std::uint64_t>::max();

/// An estimate of the steps after which little is left of a start; `forever` if M does not seem to
/// contract.
std::uint64_t settling_time(Matrix m, std::size_t size);

/// A bound that is proved by induction over the steps. Given a bound on all the steps so far,
/// `next` gives one on the step that follows, or nothing. So it is enough to find a vector that
/// `next` does not exceed.
template <class Next> std::optional<Sizes> inductive_bound(Sizes guess, Next next) {
  constexpr int rounds = 20;
  constexpr int rounds_to_find_the_scale = 4;
  constexpr double inflation = 1 + 0x1p-5;
  for (int round = 0; round < rounds; ++round) {
    std::ranges::for_each(guess, [](double& size) { size *= inflation; });
    std::optional<Sizes> bound = next(guess);
    if (!bound || std::ranges::equal(*bound, guess, std::less_equal())) {
      return bound;
    }
    for (std::size_t i = 0; i < guess.size(); ++i) {
      const double size = (*bound)[i];
      if (!std::isfinite(size) || (round >= rounds_to_find_the_scale && size > 2 * guess[i])) {
        return {};
      }
      guess[i] = std::max(size, guess[i] / inflation);
    }
  }
  return {};
}

class Response {
public:
  /// What drives z: it starts within `start`, and |w| <= push + spread |z|. So M may stand for any
  /// matrices within `spread` of it, and for another at each step. An empty spread is zero.
  struct Drive {
    Sizes start;
    Sizes push;
    Matrix spread;
  };

  /// It adds its operations to `work`, which must outlive it.
  Response(const Matrix& m, std::size_t size, std::uint64_t horizon, std::uint64_t& work);

  /// Holds at every step up to the horizon.
  [[nodiscard]] std::optional<Sizes> peak(const Drive& drive) const;
  /// Holds at one step up to the horizon. `peak` is what that function gave for the same drive.
  [[nodiscard]] Sizes at(std::uint64_t step, const Drive& drive, const Sizes& peak) const;

private:
  /// Over the first `steps` steps, up to `block_`, under a constant bound on w.
  struct Block {
    Sizes peak;
    Sizes last;
  };

  [[nodiscard]] Block run_block(std::uint64_t steps, const Sizes& start, const Sizes& push) const;
  [[nodiscard]] Sizes total_push(const Drive& drive, const Sizes& reach) const;
  [[nodiscard]] std::optional<Sizes> peak_under(const Sizes& start, const Sizes& push) const;

  std::size_t size_;
  std::uint64_t horizon_;
  std::uint64_t* work_;
  /// |P_j| for j up to `block_`, where P_j is M^j as doubles compute it, and the sum of all but the
  /// last. It is empty if they overflow.
  std::vector<Matrix> powers_;
  Matrix gain_;
  std::uint64_t block_ = 0;
  /// The spread that makes up for the roundings in those powers.
  Matrix roundings_;
  /// The response of P_block, which takes a block for a step. It is null if the horizon is within
  /// one block, or if little is left of a start after one.
  std::unique_ptr<const Response> blocks_;
};

} // namespace ulpgauge::run_proof
