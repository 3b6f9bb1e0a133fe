// Random123's Philox4x32, in vector lanes. Like every -inl.hpp, this is compiled once for each of
// Highway's targets.
#if defined(ULPGAUGE_PHILOX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_PHILOX_INL
#undef ULPGAUGE_PHILOX_INL
#else
#define ULPGAUGE_PHILOX_INL
#endif

#include <array>
#include <cstddef>
#include <cstdint>

#include <Random123/philox.h>

#include "ulpgauge/number/block.hpp"
#include "ulpgauge/support/compiled_targets.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::drawing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<std::uint64_t> words;
using Words = hn::Vec<decltype(words)>;
constexpr std::size_t width = hn::MaxLanes(words);

/// The fewest that pass BigCrush (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3").
constexpr std::size_t philox_rounds = 7;

using WordLanes = std::array<std::uint64_t, block_lanes>;

/// The 128 bits of one counter, for each lane.
struct alignas(64) Bits : std::array<WordLanes, 2> {};

/// The low half of each lane, times `factor`.
HWY_INLINE Words widening_product(Words x, std::uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(words, (hn::GetLane(x) & 0xffffffffU) * factor);
#else
  constexpr hn::Repartition<std::uint32_t, decltype(words)> halves;
  return hn::MulEven(hn::BitCast(halves, x), hn::Set(halves, factor));
#endif
}

HWY_INLINE Words swap_halves(Words x) {
#if HWY_TARGET == HWY_SCALAR
  return hn::RotateRight<32>(x);
#else
  constexpr hn::Repartition<std::uint32_t, decltype(words)> halves;
  return hn::BitCast(words, hn::Shuffle2301(hn::BitCast(halves, x)));
#endif
}

/// The bits of the counters (n, k), for a block's sample numbers n and any k. Each 32-bit word of a
/// key or of the state is the low half of a lane; the high halves are never read.
class Philox {
public:
  /// Does the part of the first two rounds that does not depend on k.
  HWY_INLINE Philox(std::uint64_t seed, std::uint64_t first) {
    for (std::uint64_t round = 0; round < philox_rounds; ++round) {
      keys_[round] = {hn::Set(words, seed + round * PHILOX_W32_0),
                      hn::Set(words, (seed >> 32U) + round * PHILOX_W32_1)};
    }
    Words number = hn::Add(hn::Iota(words, 0), hn::Set(words, first));
    for (Start& start : starts_) {
      const Words zero = hn::Zero(words);
      const State once = next({number, hn::ShiftRight<32>(number), zero, zero}, keys_[0]);
      start = {once.x0, next({zero, zero, once.x2, once.x3}, keys_[1])};
      number = hn::Add(number, hn::Set(words, width));
    }
  }

  HWY_NOINLINE void generate(std::uint64_t k, Bits& bits) const {
    const Words product_of_k = widening_product(hn::Set(words, k), PHILOX_M4x32_1);
    for (std::size_t first = 0; first < starts_.size(); first += together) {
      std::array<State, together> states;
#pragma GCC unroll 4
      for (std::size_t v = 0; v < together; ++v) {
        states[v] = after_two_rounds(starts_[first + v], product_of_k);
      }
#pragma GCC unroll 4
      for (std::size_t round = 2; round < philox_rounds - 1; ++round) {
#pragma GCC unroll 4
        for (State& x : states) {
          x = next(x, keys_[round]);
        }
      }
#pragma GCC unroll 4
      for (std::size_t v = 0; v < together; ++v) {
        finish(states[v], keys_.back(), bits, (first + v) * width);
      }
    }
  }

private:
  struct State {
    Words x0, x1, x2, x3;
  };
  struct Key {
    Words k0, k1;
  };
  /// A vector of lanes, without all that k would add to them by exclusive or.
  struct Start {
    Words x0_after_one_round;
    State after_two_rounds;
  };
  /// The states that advance side by side, since each round waits for the last one's products.
  static constexpr std::size_t together = HWY_TARGET == HWY_AVX3 ? 4 : 2;

  static HWY_INLINE State next(const State& x, const Key& key) {
    const Words product0 = widening_product(x.x0, PHILOX_M4x32_0);
    const Words product1 = widening_product(x.x2, PHILOX_M4x32_1);
    return {hn::Xor3(x.x1, key.k0, swap_halves(product1)), product1,
            hn::Xor3(x.x3, key.k1, hn::ShiftRight<32>(product0)), product0};
  }

  static HWY_INLINE State after_two_rounds(const Start& start, Words product_of_k) {
    const Words x0 = hn::Xor(start.x0_after_one_round, swap_halves(product_of_k));
    const Words product0 = widening_product(x0, PHILOX_M4x32_0);
    const State& x = start.after_two_rounds;
    return {hn::Xor(x.x0, product_of_k), x.x1, hn::Xor(x.x2, hn::ShiftRight<32>(product0)),
            product0};
  }

  /// As `next`, but packs x0 above x1 and x2 above x3, which is how the products hold them.
  static HWY_INLINE void finish(const State& x, const Key& key, Bits& bits, std::size_t lane) {
    const auto pack = [](Words product, Words rest)
                          HWY_ATTR { return hn::Xor(product, hn::ShiftLeft<32>(rest)); };
    hn::Store(pack(widening_product(x.x2, PHILOX_M4x32_1), hn::Xor(x.x1, key.k0)), words,
              &bits[0][lane]);
    hn::Store(pack(widening_product(x.x0, PHILOX_M4x32_0), hn::Xor(x.x3, key.k1)), words,
              &bits[1][lane]);
  }

  std::array<Key, philox_rounds> keys_;
  std::array<Start, block_lanes / width> starts_;
};

} // namespace ulpgauge::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
