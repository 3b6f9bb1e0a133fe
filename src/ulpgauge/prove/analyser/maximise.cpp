// Branch and bound. The boxes always cover the domain, so the largest of their bounds holds
// whenever the search stops: the choice of cuts and the rules for stopping affect only how tight it
// is.
#include <utility>

#include "ulpgauge/prove/analyser/piece.hpp"

namespace ulpgauge::analyser {
namespace {

/// The search stops this close to a single point's bound, or when doubling the work gains less.
constexpr double tolerance = 1.005;
constexpr double worthwhile_gain = 1.02;
/// An obstacle is taken to be real if it remains after this many cuts of one box, or if obstacles
/// have used up 1 / obstacle_share of the budget.
constexpr int obstacle_depth = 64;
constexpr std::uint64_t obstacle_share = 256;
/// The share where MPFR makes boxes dear, or where a precondition's edge has to be followed.
constexpr std::uint64_t dear_obstacle_share = 4;
/// What it costs, in operations, to keep a box, for itself and for each of its sides.
constexpr std::uint64_t box_cost = 32;
constexpr std::uint64_t side_cost = 2;

class Search {
public:
  Search(std::span<Ratio> ratios, const Context& context, std::uint64_t budget)
      : ratios_(ratios), context_(&context), budget_(budget) {}

  Maximum run() {
    for (std::size_t r = 0; r < ratios_.size(); ++r) {
      if (const auto failure = start(r)) {
        return {*failure, boxes_};
      }
    }
    for (std::uint64_t round = 0; !heap_.empty() && !should_stop(); ++round) {
      Piece& top = heap_.front();
      if (top.bound.obstacle == Obstacle::none) {
        if (round % 16 == 15) {
          bound_at_a_point(top);
        }
        // A poor cut near the root doubles all the work below it.
        if (top.depth < 6 || round % (top.sides.size() + 1) == 0) {
          measure_sensitivities(top);
        }
      }
      const auto side = top.bound.obstacle != Obstacle::none && is_dear(top) ? side_to_clear(top)
                                                                             : side_to_cut(top);
      if (!side) {
        break;
      }
      cut_top(*side);
    }
    const bool is_open = !heap_.empty() && heap_.front().bound.ulps > discarded_bound_;
    const Estimate bound = is_open ? heap_.front().bound
                                   : Estimate{.ulps = discarded_bound_,
                                              .is_excluded = heap_.empty() && !has_discarded_};
    return {bound, boxes_, point_bound_};
  }

private:
  /// Gives the obstacle at a single point, if it meets one: no cut would get round that.
  std::optional<Estimate> start(std::size_t ratio) {
    for (const Box& box : ratios_[ratio].initial_boxes()) {
      Piece piece{.ratio = ratio};
      for (const DoubleInterval range : box) {
        piece.sides.push_back({range, ratios_[ratio].reads(piece.sides.size()) ? 1.0 : -1.0});
      }
      if (const Estimate point = bound_at_a_point(piece); point.obstacle != Obstacle::none) {
        return point;
      }
      bound_piece(piece);
      keep(std::move(piece));
    }
    return {};
  }

  [[nodiscard]] bool is_dear(const Piece& piece) const {
    return context_->functions.work() > 0 || ratios_[piece.ratio].is_constrained();
  }

  /// The least cut of the sides at whose middle the obstacle is gone, or else of all sides.
  std::optional<std::size_t> side_to_clear(const Piece& piece) {
    load(piece);
    Piece untried = piece;
    while (const auto side = side_to_cut(untried)) {
      const DoubleInterval range = piece.sides[*side].range;
      box_[*side] = {cut_point(range), cut_point(range)};
      if (evaluate(piece.ratio).obstacle == Obstacle::none) {
        return side;
      }
      box_[*side] = range;
      untried.sides[*side].sensitivity = -1;
    }
    return side_to_cut(piece);
  }

  bool should_stop() {
    const Piece& top = heap_.front();
    if (top.bound.obstacle != Obstacle::none) {
      const std::uint64_t share = is_dear(top) ? dear_obstacle_share : obstacle_share;
      return top.depth >= obstacle_depth || work_ > budget_ / share + start_work();
    }
    if (work_ >= std::max(2 * checked_work_, budget_ / 32)) {
      if (checked_bound_ <= top.bound.ulps * worthwhile_gain) {
        return true;
      }
      checked_work_ = work_;
      checked_bound_ = top.bound.ulps;
    }
    return work_ >= budget_ || top.bound.ulps <= point_bound_ * tolerance;
  }

  /// A large tape is allowed a few dozen boxes, whatever they cost.
  [[nodiscard]] std::uint64_t start_work() const { return 64 * ratios_.front().cost(); }

  void cut_top(std::size_t side) {
    std::pop_heap(heap_.begin(), heap_.end());
    Piece lower = std::move(heap_.back());
    heap_.pop_back();
    const Estimate whole = lower.bound;
    const auto [range, sensitivity] = lower.sides[side];
    ++lower.depth;
    Piece upper = lower;
    lower.sides[side] = {{range.lo, cut_point(range)}, sensitivity / 2};
    upper.sides[side] = {{cut_point(range), range.hi}, sensitivity / 2};
    for (Piece* half : {&lower, &upper}) {
      bound_piece(*half);
      if (whole.ulps < half->bound.ulps) {
        half->bound = whole;
      }
    }
    keep(std::move(lower));
    keep(std::move(upper));
  }

  Estimate evaluate(std::size_t ratio) {
    const auto counted = [&] { return context_->functions.work() + context_->narrowing_work; };
    const std::uint64_t before = counted();
    const Estimate estimate = ratios_[ratio].over(box_);
    work_ += ratios_[ratio].cost() + box_cost + side_cost * box_.size() + counted() - before;
    return estimate;
  }

  void load(const Piece& piece) {
    box_.clear();
    for (const Side& side : piece.sides) {
      box_.push_back(side.range);
    }
  }

  void bound_piece(Piece& piece) {
    load(piece);
    piece.bound = evaluate(piece.ratio);
    piece.serial = boxes_++;
  }

  /// Measures how far the bound falls when each side shrinks to a point. A part of the old value is
  /// kept, since half an ulp is a step function, and a step can hide an input's effect.
  void measure_sensitivities(Piece& piece) {
    load(piece);
    for (std::size_t i = 0; i < box_.size(); ++i) {
      Side& side = piece.sides[i];
      if (can_cut(side)) {
        box_[i] = {cut_point(side.range), cut_point(side.range)};
        const double rest = std::min(evaluate(piece.ratio).ulps / piece.bound.ulps, 1.0);
        side.sensitivity = std::max(1 - rest, side.sensitivity / 16);
        box_[i] = side.range;
      }
    }
  }

  /// No box around a point gets a bound below the point's own. It is off centre, and differently so
  /// for each input, to keep clear of zeros and of exact cancellation.
  Estimate bound_at_a_point(const Piece& piece) {
    box_.clear();
    double part = 0;
    for (const auto& [range, sensitivity] : piece.sides) {
      part += 0.6180339887498949;
      part -= part > 1 ? 1 : 0;
      const double x = std::clamp(range.lo * (1 - part) + range.hi * part, range.lo, range.hi);
      box_.push_back({x, x});
    }
    const Estimate point = evaluate(piece.ratio);
    if (point.obstacle == Obstacle::none) {
      point_bound_ = std::max(point_bound_, point.ulps);
    }
    return point;
  }

  void keep(Piece piece) {
    if (piece.bound.obstacle == Obstacle::none && piece.bound.ulps <= point_bound_ * tolerance) {
      discarded_bound_ = std::max(discarded_bound_, piece.bound.ulps);
      has_discarded_ = has_discarded_ || !piece.bound.is_excluded;
      return;
    }
    heap_.push_back(std::move(piece));
    std::push_heap(heap_.begin(), heap_.end());
  }

  std::span<Ratio> ratios_;
  const Context* context_;
  std::uint64_t budget_;
  std::vector<Piece> heap_;
  Box box_;
  /// The largest bound of a single point, and of a piece that was not worth keeping.
  double point_bound_ = 0;
  double discarded_bound_ = 0;
  /// Whether the precondition left anything of such a piece.
  bool has_discarded_ = false;
  std::uint64_t boxes_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t checked_work_ = 0;
  double checked_bound_ = infinity;
};

} // namespace

Maximum maximise(std::span<Ratio> ratios, const Context& context, std::uint64_t budget) {
  return Search(ratios, context, budget).run();
}

} // namespace ulpgauge::analyser
