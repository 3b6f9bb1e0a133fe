// From bounds on errors to bounds on ranks, for a whole block at once.
#pragma once

#include <cstddef>

#include "ulpgauge/measure/block_ranker.hpp"

namespace ulpgauge {

/// Whether lo <= rank <= hi answers a question of `RankQuery` with `lo`. For a sweep, `floor` is
/// the larger of the query's and of any rank that the block is known to reach.
constexpr bool answers(RankQuery::Ask ask, Rank lo, Rank hi, Rank floor) {
  const bool same_bin = bin_of(lo) == bin_of(hi) && (lo ^ hi) < exceeds_limit;
  return lo == hi || (hi < floor && (same_bin || ask == RankQuery::Ask::each_above_floor));
}

/// Sets the first `size` ranks from the lower bounds, and all others to 0. Gives the lanes on which
/// that is not yet the answer.
LaneMask rank_lanes(const LaneBounds& bounds, double limit, std::size_t size, RankQuery& query);

/// The largest of the block.
Rank top_rank(const RankQuery& query);

} // namespace ulpgauge
