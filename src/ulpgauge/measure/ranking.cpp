// From bounds on errors to bounds on ranks, for a whole block at once.
#include <algorithm>

#include "ulpgauge/measure/block_ranker.hpp"
#include "ulpgauge/support/compiled_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ulpgauge/measure/ranking.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::ranking::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using RankLanes = std::array<Rank, block_lanes>;
constexpr hn::ScalableTag<Rank> ranks;
using Ranks = hn::Vec<decltype(ranks)>;

/// `cell_of`, with `exceeds_limit` above the limit, on every lane that has both bounds. The others
/// get 0 and a rank above all. Without a limit, pass infinity.
HWY_INLINE void rank_ends(const LaneBounds& bounds, double limit, RankLanes& lo, RankLanes& hi) {
  constexpr hn::ScalableTag<double> reals;
  constexpr hn::RebindToUnsigned<decltype(reals)> words;
  constexpr hn::Rebind<Rank, decltype(reals)> narrow;
  using Reals = hn::Vec<decltype(reals)>;
  const auto ranked = [&](Reals error) HWY_ATTR {
    const Reals skewed =
        hn::Mul(hn::Max(error, hn::Set(reals, grid_floor)), hn::Set(reals, grid_skew));
    return hn::IfThenElse(hn::Gt(error, hn::Set(reals, limit)), hn::Neg(skewed), skewed);
  };
  const auto store = [&](Reals x, Rank* to) HWY_ATTR {
    hn::StoreU(hn::TruncateTo(narrow, hn::ShiftRight<32>(hn::BitCast(words, x))), narrow, to);
  };
  const Reals above_all = hn::BitCast(reals, hn::Set(words, ~std::uint64_t{0}));
  for (std::size_t lane = 0; lane < block_lanes; lane += hn::Lanes(reals)) {
    const Reals low = hn::Load(reals, &bounds.lo[lane]);
    const Reals high = hn::Load(reals, &bounds.hi[lane]);
    const auto known = hn::Le(low, high);
    store(hn::IfThenElseZero(known, ranked(low)), &lo[lane]);
    store(hn::IfThenElse(known, ranked(high), above_all), &hi[lane]);
  }
}

HWY_INLINE Ranks bins_of(Ranks rank) {
  const Ranks flag = hn::And(rank, hn::Set(ranks, exceeds_limit));
  const Ranks bin = hn::ShiftRight<cell_bits_in_bin>(hn::Xor(rank, flag));
  return hn::Or(hn::Max(bin, hn::Set(ranks, bins_below_lowest)), flag);
}

} // namespace

Rank top_of(const RankQuery& query) {
  Ranks top = hn::Zero(ranks);
  for (std::size_t lane = 0; lane < block_lanes; lane += hn::Lanes(ranks)) {
    top = hn::Max(top, hn::LoadU(ranks, &query.rank[lane]));
  }
  return hn::GetLane(hn::MaxOfLanes(ranks, top));
}

LaneMask rank_block(const LaneBounds& bounds, double limit, std::size_t size, RankQuery& query) {
  RankLanes upper;
  rank_ends(bounds, limit, query.rank, upper);
  std::fill(query.rank.begin() + size, query.rank.end(), 0);
  std::fill(upper.begin() + size, upper.end(), 0);

  const bool is_sweep = query.ask == RankQuery::Ask::histogram_and_worst;
  const Ranks sweep_floor = hn::Set(ranks, std::max(query.floor[0], top_of(query)));
  LaneMask open = 0;
  for (std::size_t lane = 0; lane < block_lanes; lane += hn::Lanes(ranks)) {
    const Ranks lo = hn::LoadU(ranks, &query.rank[lane]);
    const Ranks hi = hn::LoadU(ranks, &upper[lane]);
    const auto outranked = is_sweep
                               ? hn::And(hn::Lt(hi, sweep_floor), hn::Eq(bins_of(lo), bins_of(hi)))
                               : hn::Lt(hi, hn::LoadU(ranks, &query.floor[lane]));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(ranks, hn::Not(hn::Or(hn::Eq(lo, hi), outranked)), bits.data());
    open |= (LaneMask{bits[0]} | LaneMask{bits[1]} << 8U) << lane;
  }
  return open;
}

} // namespace ulpgauge::ranking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgauge {
namespace ranking {
HWY_EXPORT(rank_block);
HWY_EXPORT(top_of);
} // namespace ranking

LaneMask rank_lanes(const LaneBounds& bounds, double limit, std::size_t size, RankQuery& query) {
  using namespace ranking;
  return HWY_DYNAMIC_DISPATCH(rank_block)(bounds, limit, size, query);
}

Rank top_rank(const RankQuery& query) {
  using namespace ranking;
  return HWY_DYNAMIC_DISPATCH(top_of)(query);
}

} // namespace ulpgauge
#endif
