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
/// For a base that may vanish under an invariant, which more boxes seldom rule out.
constexpr std::uint64_t invariant_obstacle_share = 32;
/// This far above a point's bound, slow progress does not stop it.
constexpr double well_above = 1.5;
/// A search that stops gaining this far above a point's bound may be cutting the wrong sides.
constexpr double far_above = 4;
/// Affine forms cost about ten times as much, so they must divide a bound's excess by more.
constexpr double affine_gain = 16;
/// In cuts, between two trials of them.
constexpr std::uint64_t longest_pause = 1023;
/// What it costs, in operations, to keep a box, for itself and for each of its sides.
constexpr std::uint64_t box_cost = 32;
constexpr std::uint64_t side_cost = 2;

class Search {
public:
  Search(std::span<Ratio> ratios, const Context& context, std::uint64_t budget, Arithmetic first,
         CutRule rule)
      : ratios_(ratios), context_(&context), budget_(budget), first_(first), rule_(rule),
        usual_(ratios.size()) {}

  /// Whether it stopped gaining while far above the bound of any point.
  [[nodiscard]] bool is_stuck() const { return is_stuck_; }
  [[nodiscard]] std::uint64_t work_left() const { return budget_ - std::min(work_, budget_); }

  Maximum run() {
    for (std::size_t r = 0; r < ratios_.size(); ++r) {
      if (const auto failure = start(r)) {
        return {*failure, boxes_};
      }
    }
    for (std::uint64_t round = 0; !heap_.empty() && !should_stop(); ++round) {
      std::pop_heap(heap_.begin(), heap_.end());
      Piece top = std::move(heap_.back());
      heap_.pop_back();
      review(top, round);
      const auto side = top.bound.obstacle != Obstacle::none && is_dear(top) ? side_to_clear(top)
                                                                             : side_to_cut(top);
      if (!side) {
        keep(std::move(top));
        break;
      }
      cut(std::move(top), *side);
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
      Piece piece{.ratio = ratio, .arithmetic = first_};
      for (const DoubleInterval range : box) {
        piece.sides.push_back({range, ratios_[ratio].reads(piece.sides.size()) ? 1.0 : -1.0});
      }
      // Along a recurrence intervals grow even from a point, and then no cut helps them.
      load_point(piece);
      if (ratios_[ratio].around(box_, Arithmetic::intervals).ulps >
          2 * ratios_[ratio].around(box_, Arithmetic::affine).ulps) {
        piece.arithmetic = first_ = Arithmetic::affine;
      }
      if (const Estimate point = bound_at_a_point(piece); point.obstacle != Obstacle::none) {
        return point;
      }
      bound_piece(piece);
      keep(std::move(piece));
    }
    return {};
  }

  /// Now and then, measures how best to go on with the piece that is about to be cut.
  void review(Piece& piece, std::uint64_t round) {
    if (first_ == Arithmetic::intervals && round >= next_trial_) {
      // Trials come at once while they change something, and else ever more rarely.
      pause_ = choose_arithmetic(piece) ? 0 : std::min(2 * pause_ + 1, longest_pause);
      next_trial_ = round + pause_;
    }
    if (piece.bound.obstacle != Obstacle::none) {
      return;
    }
    if (round % 16 == 15) {
      bound_at_a_point(piece);
    }
    // A poor cut near the root doubles all the work below it.
    if (piece.depth < 6 || round % (rule_.cuts_per_side * piece.sides.size() + 1) == 0) {
      measure_sensitivities(piece);
    }
  }

  /// Gives the piece affine forms if they remove most of what its bound has above that of a point,
  /// and else intervals. Says whether that is a change.
  bool choose_arithmetic(Piece& piece) {
    load(piece);
    const Arithmetic before = std::exchange(piece.arithmetic, Arithmetic::intervals);
    const double plain = evaluate(piece).ulps;
    piece.arithmetic = Arithmetic::affine;
    const Estimate affine = evaluate(piece);
    if (!(affine_gain * (affine.ulps - point_bound_) < plain - point_bound_ &&
          affine.ulps < plain)) {
      piece.arithmetic = Arithmetic::intervals;
    } else if (affine.ulps < piece.bound.ulps) {
      piece.bound = affine;
    }
    return piece.arithmetic != before;
  }

  [[nodiscard]] bool is_dear(const Piece& piece) const {
    const Ratio& ratio = ratios_[piece.ratio];
    return context_->functions.work() > 0 || ratio.is_constrained() ||
           (ratio.assumes_invariant() && piece.bound.obstacle != Obstacle::vanishing_base) ||
           piece.arithmetic == Arithmetic::affine;
  }

  /// The least cut of the sides at whose middle the obstacle is gone, or else of all sides. An
  /// invariant's obstacle is often in the very middle, as zero is among unit quaternions, and takes
  /// many cuts of a few sides. So the probe is then off centre, and sides that fail it fall behind.
  std::optional<std::size_t> side_to_clear(Piece& piece) {
    const bool has_invariant = ratios_[piece.ratio].assumes_invariant();
    load(piece);
    Piece untried = piece;
    while (const auto side = side_to_cut(untried)) {
      const DoubleInterval range = piece.sides[*side].range;
      const double probe = has_invariant ? broad_cuts.probes(range)[1] : cut_point(range);
      box_[*side] = {probe, probe};
      if (evaluate(piece).obstacle == Obstacle::none) {
        return side;
      }
      box_[*side] = range;
      untried.sides[*side].sensitivity = -1;
      piece.sides[*side].sensitivity /= has_invariant ? 16 : 1;
    }
    return side_to_cut(piece);
  }

  bool should_stop() {
    const Piece& top = heap_.front();
    if (top.bound.obstacle != Obstacle::none) {
      const std::uint64_t share = is_dear(top) ? dear_obstacle_share
                                  : ratios_[top.ratio].assumes_invariant()
                                      ? invariant_obstacle_share
                                      : obstacle_share;
      return top.depth >= obstacle_depth || work_ > budget_ / share + start_work();
    }
    return has_stalled(top) || work_ >= budget_ || top.bound.ulps <= point_bound_ * tolerance;
  }

  /// Checks the gain each time that the work has doubled.
  bool has_stalled(const Piece& top) {
    // The first cuts of each side often gain nothing, and an invariant makes them dear.
    const std::uint64_t share = ratios_[top.ratio].assumes_invariant() ? 8 : 32;
    if (work_ < std::max(2 * checked_work_, budget_ / share) || boxes_ < 32 * top.sides.size()) {
      return false;
    }
    const double bound = top.bound.ulps;
    checked_work_ = work_;
    const bool is_slow = std::exchange(checked_bound_, bound) <= bound * worthwhile_gain;
    is_stuck_ = is_slow && bound > far_above * point_bound_;
    if (is_stuck_) {
      return context_->options.effort == 1 || !rule_.probes_ends;
    }
    // Half an ulp is a step function, so where much is left to gain, a pause means little.
    return context_->options.effort == 1 && is_slow && bound <= well_above * point_bound_;
  }

  /// A large tape is allowed a few dozen boxes, whatever they cost.
  [[nodiscard]] std::uint64_t start_work() const { return 64 * ratios_.front().cost(); }

  void cut(Piece lower, std::size_t side) {
    const Estimate whole = lower.bound;
    ++lower.depth;
    Piece upper = lower;
    std::tie(lower.sides[side], upper.sides[side]) = halves(lower.sides[side]);
    for (Piece* half : {&lower, &upper}) {
      bound_piece(*half);
      if (whole.ulps < half->bound.ulps) {
        half->bound = whole;
      }
    }
    keep(std::move(lower));
    keep(std::move(upper));
  }

  /// Over `box_`, by a member of the piece's ratio.
  Estimate evaluate(const Piece& piece, decltype(&Ratio::over) bound = &Ratio::over) {
    const auto counted = [&] { return context_->functions.work() + context_->extra_work; };
    const std::uint64_t before = counted();
    Ratio& ratio = ratios_[piece.ratio];
    const Estimate estimate = (ratio.*bound)(box_, piece.arithmetic);
    work_ += ratio.cost() + box_cost + side_cost * box_.size() + counted() - before;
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
    piece.bound = evaluate(piece);
    piece.serial = boxes_++;
    const Ratio& ratio = ratios_[piece.ratio];
    for (std::size_t i = 0; ratio.assumes_invariant() && i < box_.size(); ++i) {
      shrink(piece.sides[i], ratio.last_box()[i]);
    }
  }

  /// Measures how far the bound falls when each side shrinks to either of two points.
  void measure_sensitivities(Piece& piece) {
    load(piece);
    std::vector<UsualSensitivity>& usual = usual_[piece.ratio];
    usual.resize(box_.size());
    for (std::size_t i = 0; i < box_.size(); ++i) {
      Side& side = piece.sides[i];
      if (can_cut(side)) {
        std::array<double, 2> bounds = rule_.probes(side.range);
        for (double& probe : bounds) {
          box_[i] = {probe, probe};
          probe = evaluate(piece).ulps;
        }
        box_[i] = side.range;
        rule_.update(side, usual[i], piece.bound.ulps, bounds);
      }
    }
  }

  /// It is off centre, and differently so for each input, to keep clear of zeros and of exact
  /// cancellation. Under an invariant, each input that is read is chosen from what the earlier ones
  /// leave.
  void load_point(const Piece& piece) {
    Ratio& ratio = ratios_[piece.ratio];
    const std::uint64_t before = context_->extra_work;
    load(piece);
    double part = 0;
    for (std::size_t i = 0; i < box_.size(); ++i) {
      const DoubleInterval range = box_[i];
      part += 0.6180339887498949;
      part -= part > 1 ? 1 : 0;
      const double x = std::clamp(range.lo * (1 - part) + range.hi * part, range.lo, range.hi);
      if (!ratio.assumes_invariant() || piece.sides[i].sensitivity >= 0) {
        box_[i] = {x, x};
        ratio.contract(box_);
      }
    }
    work_ += context_->extra_work - before;
  }

  /// No box around a point gets a bound below the point's own.
  Estimate bound_at_a_point(const Piece& piece) {
    load_point(piece);
    const Estimate point = evaluate(piece, &Ratio::around);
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
  Arithmetic first_;
  CutRule rule_;
  /// For each ratio and each side.
  std::vector<std::vector<UsualSensitivity>> usual_;
  bool is_stuck_ = false;
  /// The round of the next trial of affine forms, and the rounds between trials.
  std::uint64_t next_trial_ = 0;
  std::uint64_t pause_ = 0;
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

Maximum maximise(std::span<Ratio> ratios, const Context& context, std::uint64_t budget,
                 Arithmetic first) {
  Search search(ratios, context, budget, first, broad_cuts);
  Maximum result = search.run();
  if (search.is_stuck() && search.work_left() > 0) {
    const Maximum other = Search(ratios, context, search.work_left(), first, peak_cuts).run();
    result = {other.bound.ulps < result.bound.ulps ? other.bound : result.bound,
              result.boxes + other.boxes, std::max(result.floor, other.floor)};
  }
  return result;
}

} // namespace ulpgauge::analyser
