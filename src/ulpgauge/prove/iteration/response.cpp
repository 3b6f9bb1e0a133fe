// The computed powers obey P_(j+1) = P_j M + E_j, with |E_j| <= g(n) |P_j| |M|. So
//
//     P_j z' = P_(j+1) z + P_j w - E_j z,
//
// and a sum over j telescopes: m steps take z to P_m z plus at most the sum over j < m of
// |P_j| (|w| + g(n) |M| |z|). The roundings are just more spread, and no interval is ever raised to
// a power. That is again a recurrence of the same kind, in blocks of m steps.
#include "ulpgauge/prove/iteration/response.hpp"

namespace ulpgauge::run_proof {
namespace {

constexpr std::uint64_t longest_block = 1024;
/// Blocks of blocks cover this many steps in four levels. Slower decay counts as none.
constexpr std::uint64_t longest_settling = std::uint64_t{1} << 40U;
/// The most blocks over which `at` follows the decay of a start.
constexpr std::uint64_t most_decays = 32;

bool is_negligible(const Matrix& m) {
  return std::ranges::all_of(m, [](double x) { return std::abs(x) <= 0x1p-12; });
}

Matrix absolute(Matrix m) {
  std::ranges::for_each(m, [](double& x) { x = std::abs(x); });
  return m;
}

Matrix product(const Matrix& a, const Matrix& b, std::size_t n) {
  Matrix result(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      double sum = 0;
      for (std::size_t k = 0; k < n; ++k) {
        sum += a[i * n + k] * b[k * n + j];
      }
      result[i * n + j] = without_dust(sum);
    }
  }
  return result;
}

template <class Choose> Sizes each_of(Sizes a, const Sizes& b, Choose choose) {
  std::ranges::transform(a, b, a.begin(), choose);
  return a;
}

} // namespace

std::uint64_t settling_time(Matrix m, std::size_t size) {
  for (std::uint64_t steps = 1; steps <= longest_settling && is_finite(m); steps *= 2) {
    if (is_negligible(m)) {
      return steps;
    }
    m = product(m, m, size);
  }
  return forever;
}

Response::Response(const Matrix& m, std::size_t size, std::uint64_t horizon, std::uint64_t& work)
    : size_(size), horizon_(horizon), work_(&work), gain_(m.size()),
      roundings_(roundings_of(m, size)) {
  if (horizon == forever && settling_time(m, size) == forever) {
    return;
  }
  Matrix power(m.size());
  for (std::size_t i = 0; i < size; ++i) {
    power[i * size + i] = 1;
  }
  powers_.push_back(power);
  for (; block_ < std::min(horizon, longest_block) && !is_negligible(power); ++block_) {
    gain_ = each_of(std::move(gain_), powers_.back(), std::plus());
    power = product(power, m, size);
    powers_.push_back(absolute(power));
    work += 2 + size * m.size() / products_per_operation;
    if (!is_finite(power)) {
      powers_.clear();
      return;
    }
  }
  // Each E_j may also hold an entry that became zero. P_0 is 1, so the floors cover them all.
  for (std::size_t k = 0; k < m.size(); ++k) {
    gain_[k] = sum_above(gain_[k], block_);
    roundings_[k] = add_up(roundings_[k], static_cast<double>(block_) * radius_floor);
  }
  if (block_ < horizon && !is_negligible(power)) {
    blocks_ = std::make_unique<Response>(power, size,
                                         horizon == forever ? forever : horizon / block_, work);
  }
}

Response::Block Response::run_block(std::uint64_t steps, const Sizes& start,
                                    const Sizes& push) const {
  Block block{start, start};
  if (is_zero(start) && is_zero(push)) {
    return block;
  }
  if (!is_finite(start) || !is_finite(push)) {
    return {Sizes(size_, infinity), Sizes(size_, infinity)};
  }
  for (std::size_t i = 0; i < size_; ++i) {
    double pushed = 0;
    for (std::uint64_t j = 0; j < steps; ++j) {
      pushed += row_times(powers_[j], i, push);
      block.last[i] = row_times(powers_[j + 1], i, start) + pushed;
      block.peak[i] = std::max(block.peak[i], block.last[i]);
    }
    block.last[i] = sum_above(block.last[i], (steps + 1) * size_);
    block.peak[i] = sum_above(block.peak[i], (steps + 1) * size_);
  }
  *work_ += steps * size_ * (2 * size_ + 4) / products_per_operation;
  return block;
}

/// A bound on w and on the roundings' share, while |z| <= reach.
Sizes Response::total_push(const Drive& drive, const Sizes& reach) const {
  return multiply_add(drive.spread, reach, multiply_add(roundings_, reach, drive.push));
}

/// Step q m + s is q blocks on from step s, which lies in the first block.
std::optional<Sizes> Response::peak_under(const Sizes& start, const Sizes& push) const {
  const Sizes first = run_block(block_, start, push).peak;
  if (horizon_ <= block_) {
    return first;
  }
  const Sizes added = multiply_add(gain_, push, Sizes(size_));
  if (blocks_) {
    return blocks_->peak({first, added});
  }
  return inductive_bound(first, [&](const Sizes& reach) {
    return std::optional(
        each_of(multiply_add(powers_.back(), reach, added), first, std::ranges::max));
  });
}

std::optional<Sizes> Response::peak(const Drive& drive) const {
  if (powers_.empty()) {
    return {};
  }
  const auto under = [&](const Sizes& reach) {
    return peak_under(drive.start, total_push(drive, reach));
  };
  const auto guess = under(drive.start);
  const auto bound = guess ? inductive_bound(*guess, under) : std::nullopt;
  return bound && is_finite(*bound) ? bound : std::nullopt;
}

Sizes Response::at(std::uint64_t step, const Drive& drive, const Sizes& peak) const {
  const Sizes push = total_push(drive, peak);
  if (step <= block_) {
    return each_of(run_block(step, drive.start, push).last, peak, std::ranges::min);
  }
  Sizes bound = peak;
  if (blocks_) {
    const Drive outer{run_block(step % block_, drive.start, push).last,
                      multiply_add(gain_, push, Sizes(size_))};
    const auto reach = blocks_->peak(outer);
    return reach ? each_of(blocks_->at(step / block_, outer, *reach), peak, std::ranges::min)
                 : peak;
  }
  // What holds from one block on gives a bound from the next block on.
  for (std::uint64_t k = 0; k < std::min(step / block_, most_decays); ++k) {
    const Sizes added = multiply_add(gain_, total_push(drive, bound), Sizes(size_));
    bound = each_of(multiply_add(powers_.back(), bound, added), bound, std::ranges::min);
  }
  return bound;
}

} // namespace ulpgauge::run_proof
