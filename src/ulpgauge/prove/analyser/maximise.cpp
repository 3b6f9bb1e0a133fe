// Branch and bound. The boxes always cover the domain, so the largest of their bounds holds
// whenever the search stops: the choice of cuts and the rules for stopping affect only how tight it
// is.
#include <utility>

#include "ulpgauge/prove/analyser/piece_evaluator.hpp"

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
/// Only a search that is still well above it after 1 / free_share of the budget gets the rest.
constexpr std::uint64_t free_share = 6;
/// A search that stops gaining this far above a point's bound may be cutting the wrong sides. So
/// may one that does so well above it, within its free share.
constexpr double far_above = 4;
/// In cuts, between two trials of affine forms.
constexpr std::uint64_t longest_pause = 1023;

class Search {
public:
  Search(std::span<Ratio> ratios, const Context& context, std::uint64_t budget, Arithmetic first,
         CutRule rule)
      : ratios_(ratios), context_(&context), budget_(budget), first_(first), rule_(rule),
        evaluator_(ratios, context, rule) {}

  /// For a second search, if this one stopped because it may be cutting the wrong sides.
  [[nodiscard]] const std::optional<CutRule>& next_rule() const { return next_rule_; }
  [[nodiscard]] std::uint64_t work_left() const {
    return budget_ - std::min(evaluator_.work(), budget_);
  }

  Maximum run() {
    for (std::size_t r = 0; r < ratios_.size(); ++r) {
      if (const auto failure = start(r)) {
        return {*failure, evaluator_.boxes()};
      }
    }
    for (std::uint64_t round = 0; !heap_.empty() && !should_stop(); ++round) {
      std::pop_heap(heap_.begin(), heap_.end());
      Piece top = std::move(heap_.back());
      heap_.pop_back();
      review(top, round);
      if (is_settled(top)) {
        keep(std::move(top));
        continue;
      }
      const auto side = top.bound.obstacle != Obstacle::none && evaluator_.is_dear(top)
                            ? evaluator_.side_to_clear(top)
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
    return {bound, evaluator_.boxes(), evaluator_.point_bound(), stopped_early_};
  }

private:
  /// Gives the obstacle at a single point, if it meets one: no cut would get round that.
  std::optional<Estimate> start(std::size_t ratio) {
    for (const Box& box : ratios_[ratio].initial_boxes()) {
      Piece piece{.ratio = ratio, .arithmetic = first_};
      for (const DoubleInterval range : box) {
        piece.sides.push_back({range, ratios_[ratio].reads(piece.sides.size()) ? 1.0 : -1.0});
      }
      if (evaluator_.needs_affine_forms(piece)) {
        piece.arithmetic = first_ = Arithmetic::affine;
      }
      if (const Estimate point = evaluator_.bound_at_a_point(piece);
          point.obstacle != Obstacle::none) {
        return point;
      }
      evaluator_.bound(piece);
      keep(std::move(piece));
    }
    return {};
  }

  /// Now and then, measures how best to go on with the piece that is about to be cut.
  void review(Piece& piece, std::uint64_t round) {
    if (first_ == Arithmetic::intervals && round >= next_trial_) {
      // Trials come at once while they change something, and else ever more rarely.
      pause_ = evaluator_.choose_arithmetic(piece) ? 0 : std::min(2 * pause_ + 1, longest_pause);
      next_trial_ = round + pause_;
    }
    if (piece.bound.obstacle != Obstacle::none) {
      return;
    }
    if (round % 16 == 15) {
      evaluator_.bound_at_a_point(piece);
    }
    // A poor cut near the root doubles all the work below it.
    if (piece.depth < 6 || round % (rule_.cuts_per_side * piece.sides.size() + 1) == 0) {
      evaluator_.measure_sensitivities(piece);
    }
  }

  bool should_stop() {
    const Piece& top = heap_.front();
    if (top.bound.obstacle != Obstacle::none) {
      const std::uint64_t share = evaluator_.is_dear(top) ? dear_obstacle_share
                                  : ratios_[top.ratio].assumes_invariant()
                                      ? invariant_obstacle_share
                                      : obstacle_share;
      return top.depth >= obstacle_depth || evaluator_.work() > budget_ / share + start_work();
    }
    if (evaluator_.work() >= budget_ || is_settled(top)) {
      return true;
    }
    const bool is_near = top.bound.ulps <= well_above * evaluator_.point_bound();
    const bool is_slow = has_slowed(top);
    const bool is_stuck = is_slow && top.bound.ulps > far_above * evaluator_.point_bound();
    if (is_slow && !is_near && rule_.places == broad_cuts.places &&
        (is_stuck || !has_used_free_share_)) {
      next_rule_ = is_stuck ? peak_cuts : central_cuts;
      return true;
    }
    const bool ends_free_share =
        evaluator_.work() >= budget_ / free_share && !std::exchange(has_used_free_share_, true);
    // Half an ulp is a step function, so where much is left to gain, a pause means little.
    stopped_early_ = !context_->persists && (is_stuck || (is_near && (is_slow || ends_free_share)));
    return stopped_early_;
  }

  /// Checks the gain each time that the work has doubled.
  bool has_slowed(const Piece& top) {
    // The first cuts of each side often gain nothing, and an invariant makes them dear.
    const std::uint64_t share = ratios_[top.ratio].assumes_invariant() ? 8 : 32;
    if (evaluator_.work() < std::max(2 * checked_work_, budget_ / share) ||
        evaluator_.boxes() < 32 * top.sides.size()) {
      return false;
    }
    checked_work_ = evaluator_.work();
    return std::exchange(checked_bound_, top.bound.ulps) <= top.bound.ulps * worthwhile_gain;
  }

  /// A large tape is allowed a few dozen boxes, whatever they cost.
  [[nodiscard]] std::uint64_t start_work() const { return 64 * ratios_.front().cost(); }

  void cut(Piece lower, std::size_t side) {
    const Estimate whole = lower.bound;
    ++lower.depth;
    Piece upper = lower;
    std::tie(lower.sides[side], upper.sides[side]) = halves(lower.sides[side]);
    for (Piece* half : {&lower, &upper}) {
      evaluator_.bound(*half);
      if (whole.ulps < half->bound.ulps) {
        half->bound = whole;
      }
    }
    keep(std::move(lower));
    keep(std::move(upper));
  }

  [[nodiscard]] bool is_settled(const Piece& piece) const {
    return piece.bound.obstacle == Obstacle::none &&
           piece.bound.ulps <= evaluator_.point_bound() * tolerance;
  }

  void keep(Piece piece) {
    if (is_settled(piece)) {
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
  PieceEvaluator evaluator_;
  std::optional<CutRule> next_rule_;
  bool stopped_early_ = false;
  bool has_used_free_share_ = false;
  /// The round of the next trial of affine forms, and the rounds between trials.
  std::uint64_t next_trial_ = 0;
  std::uint64_t pause_ = 0;
  std::vector<Piece> heap_;
  /// The largest bound of a piece that was not worth keeping.
  double discarded_bound_ = 0;
  /// Whether the precondition left anything of such a piece.
  bool has_discarded_ = false;
  std::uint64_t checked_work_ = 0;
  double checked_bound_ = infinity;
};

} // namespace

Maximum maximise(std::span<Ratio> ratios, const Context& context, std::uint64_t budget,
                 Arithmetic first) {
  Search search(ratios, context, budget, first, broad_cuts);
  Maximum result = search.run();
  if (const auto& rule = search.next_rule()) {
    const Maximum other = Search(ratios, context, search.work_left(), first, *rule).run();
    result = {other.bound.ulps < result.bound.ulps ? other.bound : result.bound,
              result.boxes + other.boxes, std::max(result.floor, other.floor), other.stopped_early};
  }
  return result;
}

} // namespace ulpgauge::analyser
