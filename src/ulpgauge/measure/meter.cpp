#include "ulpgauge/measure/meter.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "ulpgauge/measure/assessor.hpp"
#include "ulpgauge/measure/ranking.hpp"

namespace ulpgauge {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double largest = std::numeric_limits<double>::max();

/// What the rungs so far have shown of one error. It only ever narrows, so stopping early cannot
/// contradict what the whole ladder would have found.
struct Finding {
  Standing standing = Standing::unresolved;
  Rank lo = 0;
  Rank hi = ~Rank{0};

  void narrow(const Assessment& error) {
    if (error.standing == Standing::unresolved) {
      return;
    }
    standing = error.standing;
    const Rank flag = error.exceeds ? exceeds_limit : 0;
    lo = std::max(lo, cell_of(error.lo) | flag);
    // No rung can show more of a finite error that is past the largest double.
    hi = std::min(hi, cell_of(error.lo == largest ? largest : error.hi) | flag);
  }
};

} // namespace

class Meter::Tiers {
public:
  Tiers(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria,
        const ScreenFactory& screen)
      : criteria_(criteria), screen_(screen ? screen(kernel, format, criteria) : nullptr),
        assessor_(kernel, format, criteria), bounds_(criteria.size()), open_(criteria.size()),
        findings_(criteria.size()) {
    for (LaneBounds& bounds : bounds_) {
      bounds.lo.fill(std::numeric_limits<double>::quiet_NaN());
    }
  }

  void read(const Block& inputs, std::span<Reading> readings) {
    if (screen_) {
      screen_->bound(inputs, bounds_);
    }
    LaneMask open = rank_bounds(inputs, readings);
    while (open != 0 && screen_ && screen_->sharpen(inputs, bounds_)) {
      open = rank_bounds(inputs, readings);
    }
    for (; open != 0; open &= open - 1) {
      settle(inputs, static_cast<std::size_t>(std::countr_zero(open)), readings);
    }
  }

  [[nodiscard]] std::uint64_t slow_samples() const { return slow_samples_; }

private:
  /// Gives the lanes on which the bounds leave some question open.
  LaneMask rank_bounds(const Block& inputs, std::span<Reading> readings) {
    LaneMask open = 0;
    for (std::size_t c = 0; c < readings.size(); ++c) {
      const double limit = criteria_[c].text.limit.value_or(infinity);
      readings[c].excluded = 0;
      readings[c].unresolved = 0;
      open_[c] = rank_lanes(bounds_[c], limit, inputs.size(), readings[c]);
      open |= open_[c];
    }
    return open;
  }

  /// Climbs the ladder until every open question about one lane has its answer.
  void settle(const Block& inputs, std::size_t lane, std::span<Reading> readings) {
    ++slow_samples_;
    const LaneMask bit = LaneMask{1} << lane;
    inputs.get(lane, sample_);
    assessor_.load(sample_);
    std::fill(findings_.begin(), findings_.end(), Finding());
    for (bool open = true; open && assessor_.climb();) {
      open = false;
      for (std::size_t c = 0; c < readings.size(); ++c) {
        if ((open_[c] & bit) != 0) {
          findings_[c].narrow(assessor_.assess(c));
          open_[c] &= record(findings_[c], lane, readings[c]) ? ~bit : ~LaneMask{0};
          open = open || (open_[c] & bit) != 0;
        }
      }
    }
  }

  /// Writes down what is known so far, and says whether that answers the question.
  static bool record(const Finding& finding, std::size_t lane, Reading& reading) {
    const LaneMask bit = LaneMask{1} << lane;
    reading.rank[lane] = finding.standing == Standing::counted ? finding.lo : 0;
    reading.unresolved &= ~bit;
    reading.unresolved |= finding.standing == Standing::unresolved ? bit : 0;
    reading.excluded |= finding.standing == Standing::excluded ? bit : 0;
    const Rank floor = reading.ask == Reading::Ask::each_above_floor
                           ? reading.floor[lane]
                           : std::max(reading.floor[0], top_rank(reading));
    return finding.standing == Standing::excluded ||
           answers(reading.ask, finding.lo, finding.hi, floor);
  }

  std::span<const Criterion> criteria_;
  std::unique_ptr<Screen> screen_;
  Assessor assessor_;
  std::vector<LaneBounds> bounds_;
  /// For each criterion, the lanes that still need an answer.
  std::vector<LaneMask> open_;
  std::vector<Finding> findings_;
  std::vector<Real> sample_;
  std::uint64_t slow_samples_ = 0;
};

Meter::Meter(const Kernel& kernel, const Format& format, std::span<const Criterion> criteria,
             const ScreenFactory& screen)
    : tiers_(std::make_unique<Tiers>(kernel, format, criteria, screen)) {}

Meter::~Meter() = default;

void Meter::read(const Block& inputs, std::span<Reading> readings) {
  tiers_->read(inputs, readings);
}

std::uint64_t Meter::slow_samples() const { return tiers_->slow_samples(); }

} // namespace ulpgauge
