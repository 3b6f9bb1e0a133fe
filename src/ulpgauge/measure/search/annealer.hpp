// Simulated annealing, one run to a job. Each lane of a block anneals a point of its own, and now
// and then the better points replace the worse.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "ulpgauge/measure/search/moves.hpp"
#include "ulpgauge/measure/search/objective.hpp"
#include "ulpgauge/measure/tally.hpp"

namespace ulpgauge::searching {

/// The result of a run depends on this and the objective alone.
struct AnnealingRun {
  std::uint64_t seed = 0;
  /// Different for every run of a search.
  std::uint64_t number = 0;
  std::size_t lanes = block_lanes;
  /// Each evaluates every lane once.
  std::uint64_t steps = 0;
  /// Where all the lanes start; null for a random sample each.
  const Candidate* start = nullptr;
  /// The temperature starts at 2^-coldness of a binade of error.
  unsigned coldness = 0;
  /// If this is not 0, a move changes only so many of a coordinate's last bits.
  unsigned low_bits = 0;
};

/// For one thread. The objective has at least one coordinate.
class Annealer {
public:
  explicit Annealer(std::unique_ptr<Objective> objective);

  /// The worst sample met, the start included, and the number of tries that were unresolved.
  CriterionTally anneal(const AnnealingRun& run);

private:
  void start(const AnnealingRun& run);
  [[nodiscard]] bool is_trying_underflow(const AnnealingRun& run, std::uint64_t step) const;
  void try_underflow();
  Move draw_move();
  void propose(double temperature);
  void accept();
  void resample();

  std::unique_ptr<Objective> objective_;
  unsigned low_bits_ = 0;
  MoveGenerator generator_;
  SplitMix64 random_{0, 0};
  std::array<Rank, block_lanes> ranks_{};
  std::array<Move, block_lanes> moves_{};
  /// Moves that lately raised a lane's error. Trying them again finds the coordinates that matter.
  std::array<Move, 64> good_moves_{};
  Candidate best_;
};

} // namespace ulpgauge::searching
