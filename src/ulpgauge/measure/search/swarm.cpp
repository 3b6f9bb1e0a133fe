#include "ulpgauge/measure/search/swarm.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "ulpgauge/sample/draw.hpp"

namespace ulpgauge::searching {
namespace {

constexpr double ranks_per_binade = 0x1p20;
/// How many times the temperature halves in a flight.
constexpr unsigned halvings = 8;
constexpr unsigned culls = 32;
/// Random starts come from sample numbers that no sweep reaches.
constexpr std::uint64_t first_start = std::uint64_t{1} << 63U;

/// Falls geometrically, in straight pieces.
double temperature(const Flight& flight, std::uint64_t step) {
  const double progress = halvings * static_cast<double>(step) / static_cast<double>(flight.steps);
  const auto whole = static_cast<unsigned>(progress);
  return ranks_per_binade * (1 - (progress - whole) / 2) /
         static_cast<double>(std::uint64_t{1} << (flight.cold + whole));
}

/// Most errors ignore a change of scale, and such moves would wander off to the slow subnormals.
bool only_drifts(const Move& move) {
  return move.kind == Move::Kind::shift || move.kind == Move::Kind::rescale;
}

} // namespace

Swarm::Swarm(const Problem& problem, std::size_t criterion)
    : problem_(&problem), gauge_(problem, criterion),
      mover_(problem.domain.coordinates, problem.format, gauge_.points) {}

CriterionTally Swarm::fly(const Flight& flight) {
  CriterionTally tally;
  take_off(flight);
  const std::uint64_t between_culls = std::max<std::uint64_t>(flight.steps / culls, 4);
  for (std::uint64_t step = 0; step < flight.steps && !is_infinite(best_.rank); ++step) {
    if (is_diving(flight, step)) {
      dive();
    } else if (step > 0 || flight.start != nullptr) {
      propose(temperature(flight, step));
    }
    gauge_.read();
    tally.unresolved += static_cast<std::uint64_t>(std::popcount(gauge_.reading.unresolved));
    accept();
    if ((step + 1) % between_culls == 0) {
      cull();
    }
  }
  tally.worst = best_.rank == 0 ? std::nullopt : std::optional(best_);
  return tally;
}

void Swarm::take_off(const Flight& flight) {
  dice_ = Dice(flight.seed, flight.number);
  gauge_.points.resize(flight.lanes);
  draw(problem_->domain.coordinates, flight.seed, first_start + flight.number * block_lanes,
       gauge_.points);
  best_ = flight.start != nullptr ? *flight.start : Candidate();
  best_.number = flight.number;
  for (std::size_t lane = 0; lane < flight.lanes; ++lane) {
    gauge_.put(lane, best_.point);
  }
  ranks_.fill(best_.rank & ~exceeds_limit);
  gauge_.reading.floor.fill(1);
  for (Move& move : memory_) {
    move = mover_.invent(dice_);
    move.kind = Move::Kind::nudge;
  }
  moves_.fill(memory_[0]);
}

/// Underflow has worst cases of its own, which no climb from ordinary numbers leads to. So in
/// binary32, where subnormals cost no more than other numbers, some flights look there first: each
/// lane keeps the best of many fresh tries.
bool Swarm::is_diving(const Flight& flight, std::uint64_t step) const {
  return flight.start == nullptr && flight.number % 4 == 1 && step < flight.steps / 2 &&
         problem_->format == Format::binary32();
}

void Swarm::dive() {
  for (std::size_t lane = 0; lane < gauge_.points.size(); ++lane) {
    mover_.sink(lane, dice_);
    gauge_.reading.floor[lane] = ranks_[lane] + 1;
  }
}

/// The Metropolis test is drawn first and given to the meter as a floor, which saves it from
/// ranking the many moves that fail.
void Swarm::propose(double temperature) {
  for (std::size_t lane = 0; lane < gauge_.points.size(); ++lane) {
    Move& move = moves_[lane];
    move = dice_.one_in(2) ? memory_[dice_.below(memory_.size())] : mover_.invent(dice_);
    mover_.apply(move, lane, dice_);
    if (dice_.one_in(8)) {
      mover_.apply(memory_[dice_.below(memory_.size())], lane, dice_);
    }
    const double floor = ranks_[lane] - temperature * dice_.exponential();
    // Extreme values are slow to compute with, so a lane stays among them only for a record.
    gauge_.reading.floor[lane] =
        move.kind == Move::Kind::extreme ? best_.rank + 1 : static_cast<Rank>(std::max(floor, 1.0));
  }
}

void Swarm::accept() {
  LaneMask undone = 0;
  for (std::size_t lane = 0; lane < gauge_.points.size(); ++lane) {
    if (!gauge_.reaches_floor(lane)) {
      undone |= LaneMask{1} << lane;
      continue;
    }
    const Rank rank = gauge_.reading.rank[lane];
    const Rank size = rank & ~exceeds_limit;
    if (rank > best_.rank) {
      best_.rank = rank;
      gauge_.get(lane, best_.point);
    } else if (size < (gauge_.reading.floor[lane] & ~exceeds_limit) ||
               (size == ranks_[lane] && only_drifts(moves_[lane]))) {
      // A rank above the limit passes any floor, so its size is tested again here.
      undone |= LaneMask{1} << lane;
      continue;
    }
    if (size > ranks_[lane] && moves_[lane].kind != Move::Kind::extreme) {
      memory_[dice_.below(memory_.size())] = moves_[lane];
    }
    ranks_[lane] = size;
  }
  mover_.settle(undone);
}

/// The best quarter of the lanes replace the worst.
void Swarm::cull() {
  const std::size_t lanes = gauge_.points.size();
  std::array<std::size_t, block_lanes> order{};
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(lanes),
                   [&](std::size_t a, std::size_t b) { return ranks_[a] > ranks_[b]; });
  for (std::size_t k = 0; k < lanes / 4; ++k) {
    const std::size_t winner = order[k];
    const std::size_t loser = order[lanes - 1 - k];
    ranks_[loser] = ranks_[winner];
    for (std::size_t c = 0; c < gauge_.points.columns(); ++c) {
      gauge_.points.column(c)[loser] = gauge_.points.column(c)[winner];
    }
  }
}

} // namespace ulpgauge::searching
