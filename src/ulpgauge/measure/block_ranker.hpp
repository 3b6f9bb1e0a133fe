// Finds the rank (grid.hpp) of each error in a block of samples: by a fast filter where that
// settles it, and otherwise in MPFR.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/fast_filter.hpp"
#include "ulpgauge/measure/grid.hpp"
#include "ulpgauge/number/block.hpp"

namespace ulpgauge {

/// Bit k stands for lane k.
using LaneMask = std::uint64_t;

/// One criterion on one block: what is asked, and then what was found.
struct RankQuery {
  enum class Ask : std::uint8_t {
    /// A sweep's question. Every rank is right in its bin and in `exceeds_limit`. The block's
    /// largest rank is exact, on every lane that has it, if it reaches floor[0]; all other ranks
    /// are below that largest one, or below floor[0].
    histogram_and_worst,
    /// A search's question. A rank that reaches its lane's floor is exact, and any other is given
    /// as some rank below the floor.
    each_above_floor,
  };

  Ask ask = Ask::histogram_and_worst;
  std::array<Rank, block_lanes> floor{};

  /// 0 on lanes that are excluded, unresolved or past the block's size.
  std::array<Rank, block_lanes> rank{};
  LaneMask excluded = 0;
  LaneMask unresolved = 0;
  /// Those of the unresolved on which a loop needs more steps than were unrolled.
  LaneMask past_loop_limit = 0;
};

// These two are vector code, in ranking.cpp.

/// Sets the first `size` ranks from the lower bounds, and all others to 0. Gives the lanes on which
/// that is not yet the answer.
LaneMask rank_lanes(const LaneBounds& bounds, double limit, std::size_t size, RankQuery& query);

/// The largest of the block.
Rank top_rank(const RankQuery& query);

/// What the rungs so far have shown of one error. It only ever narrows, so stopping early cannot
/// contradict what the whole ladder would have found.
struct RankBounds {
  SampleStatus status = SampleStatus::unresolved;
  Rank lo = 0;
  Rank hi = ~Rank{0};
};

/// For one thread. The kernel and the criteria must outlive it.
class BlockRanker {
public:
  BlockRanker(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria,
              const FastFilterFactory& filter = make_ball_filter);

  /// `queries` has an entry for each criterion. Throws InputError if a base is negative.
  void read(const Block& inputs, std::span<RankQuery> queries);

  /// How many samples have gone to MPFR.
  [[nodiscard]] std::uint64_t slow_samples() const { return slow_samples_; }

private:
  /// Gives the lanes on which the fast filter's bounds leave some query open.
  LaneMask rank_bounds(const Block& inputs, std::span<RankQuery> queries);
  /// Climbs the ladder until every open query about one lane has its answer.
  void settle(const Block& inputs, std::size_t lane, std::span<RankQuery> queries);

  std::span<const Criterion> criteria_;
  std::unique_ptr<FastFilter> filter_;
  ErrorEvaluator evaluator_;
  std::vector<LaneBounds> bounds_;
  /// For each criterion, the lanes that still need an answer.
  std::vector<LaneMask> open_;
  std::vector<RankBounds> known_;
  std::vector<Real> sample_;
  std::uint64_t slow_samples_ = 0;
};

} // namespace ulpgauge
