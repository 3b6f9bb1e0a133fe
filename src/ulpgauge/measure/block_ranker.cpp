#include "ulpgauge/measure/block_ranker.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/ranking.hpp"
#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

/// What the rungs so far have shown of one error. It only ever narrows, so stopping early cannot
/// contradict what the whole ladder would have found.
struct Finding {
  SampleStatus status = SampleStatus::unresolved;
  Rank lo = 0;
  Rank hi = ~Rank{0};

  void narrow(const SampleError& error) {
    if (error.status == SampleStatus::unresolved) {
      return;
    }
    status = error.status;
    const Rank flag = error.exceeds ? exceeds_limit : 0;
    lo = std::max(lo, cell_of(error.lo) | flag);
    // No rung can show more of a finite error that is past the largest double.
    hi = std::min(hi, cell_of(error.lo == largest ? largest : error.hi) | flag);
  }
};

} // namespace

class BlockRanker::Tiers {
public:
  Tiers(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria,
        const FastFilterFactory& filter)
      : criteria_(criteria), filter_(filter ? filter(kernel, format, criteria) : nullptr),
        evaluator_(kernel, format, criteria), bounds_(criteria.size()), open_(criteria.size()),
        findings_(criteria.size()) {
    for (LaneBounds& bounds : bounds_) {
      bounds.lo.fill(std::numeric_limits<double>::quiet_NaN());
    }
  }

  void read(const Block& inputs, std::span<RankQuery> queries) {
    if (filter_) {
      filter_->bound(inputs, bounds_);
    }
    LaneMask open = rank_bounds(inputs, queries);
    while (open != 0 && filter_ && filter_->refine(inputs, bounds_)) {
      open = rank_bounds(inputs, queries);
    }
    for (; open != 0; open &= open - 1) {
      settle(inputs, static_cast<std::size_t>(std::countr_zero(open)), queries);
    }
  }

  [[nodiscard]] std::uint64_t slow_samples() const { return slow_samples_; }

private:
  /// Gives the lanes on which the bounds leave some question open.
  LaneMask rank_bounds(const Block& inputs, std::span<RankQuery> queries) {
    LaneMask open = 0;
    for (std::size_t c = 0; c < queries.size(); ++c) {
      const double limit = criteria_[c].text.limit.value_or(infinity);
      queries[c].excluded = 0;
      queries[c].unresolved = 0;
      open_[c] = rank_lanes(bounds_[c], limit, inputs.size(), queries[c]);
      open |= open_[c];
    }
    return open;
  }

  /// Climbs the ladder until every open question about one lane has its answer.
  void settle(const Block& inputs, std::size_t lane, std::span<RankQuery> queries) {
    ++slow_samples_;
    const LaneMask bit = LaneMask{1} << lane;
    inputs.get(lane, sample_);
    evaluator_.load(sample_);
    std::fill(findings_.begin(), findings_.end(), Finding());
    for (bool open = true; open && evaluator_.climb();) {
      open = false;
      for (std::size_t c = 0; c < queries.size(); ++c) {
        if ((open_[c] & bit) != 0) {
          findings_[c].narrow(evaluator_.error_of(c));
          open_[c] &= record(findings_[c], lane, queries[c]) ? ~bit : ~LaneMask{0};
          open = open || (open_[c] & bit) != 0;
        }
      }
    }
  }

  /// Writes down what is known so far, and says whether that answers the question.
  static bool record(const Finding& finding, std::size_t lane, RankQuery& query) {
    const LaneMask bit = LaneMask{1} << lane;
    query.rank[lane] = finding.status == SampleStatus::counted ? finding.lo : 0;
    query.unresolved &= ~bit;
    query.unresolved |= finding.status == SampleStatus::unresolved ? bit : 0;
    query.excluded |= finding.status == SampleStatus::excluded ? bit : 0;
    const Rank floor = query.ask == RankQuery::Ask::each_above_floor
                           ? query.floor[lane]
                           : std::max(query.floor[0], top_rank(query));
    return finding.status == SampleStatus::excluded ||
           answers(query.ask, finding.lo, finding.hi, floor);
  }

  std::span<const Criterion> criteria_;
  std::unique_ptr<FastFilter> filter_;
  ErrorEvaluator evaluator_;
  std::vector<LaneBounds> bounds_;
  /// For each criterion, the lanes that still need an answer.
  std::vector<LaneMask> open_;
  std::vector<Finding> findings_;
  std::vector<Real> sample_;
  std::uint64_t slow_samples_ = 0;
};

BlockRanker::BlockRanker(const Kernel& kernel, const Format& format,
                         std::span<const Criterion> criteria, const FastFilterFactory& filter)
    : tiers_(std::make_unique<Tiers>(kernel, format, criteria, filter)) {}

BlockRanker::~BlockRanker() = default;

void BlockRanker::read(const Block& inputs, std::span<RankQuery> queries) {
  tiers_->read(inputs, queries);
}

std::uint64_t BlockRanker::slow_samples() const { return tiers_->slow_samples(); }

} // namespace ulpgauge
