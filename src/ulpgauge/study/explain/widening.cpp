#include "ulpgauge/study/explain/widening.hpp"

#include <algorithm>
#include <numeric>

#include "ulpgauge/study/explain/output_error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::explain {
namespace {

using Nodes = std::vector<Node>;

/// An attribution takes about as long as this many runs.
constexpr std::uint64_t runs_in_attribution = 20;

/// One that holds the product of any two numbers of `format`, and is standard if there is one.
Format wider_than(const Format& format) {
  for (const Format& wide : {Format::binary32(), Format::binary64(), Format::binary128()}) {
    if (wide.precision >= 2 * format.precision && wide.emax > 2 * format.emax) {
      return wide;
    }
  }
  return {2 * format.precision, 1 - Format::max_exponent, Format::max_exponent, true};
}

/// Goes to the next increasing list of as many places below `end`. False after the last.
bool next_choice(std::vector<std::size_t>& places, std::size_t end) {
  for (std::size_t k = places.size(); k-- > 0;) {
    if (places[k] + (places.size() - k) < end) {
      std::iota(places.begin() + static_cast<long>(k), places.end(), places[k] + 1);
      return true;
    }
  }
  return false;
}

class Widener {
public:
  Widener(const Tape& subject, const Attributor& attributor, const Attribution& attribution,
          std::uint64_t work)
      : subject_(&subject), attributor_(&attributor), tape_(subject),
        wide_(format_at(attribution.roundings.front().node)), runs_(work / subject.code.size() + 1),
        error_(error_with({})), shares_(subject.code.size()) {
    for (const Attribution::Part& part : attribution.roundings) {
      shares_[part.node] = part.share;
    }
  }

  WideningFound run() {
    const Real& exact = attributor_->exact();
    const Real least = difference(round_to(exact, format_at(subject_->outputs[0])), exact);
    const bool has_room = least.is_finite() && ratio(error_, least) >= 2;
    double left = 1;
    do {
      go_wider();
      left = error_left(candidates_);
    } while (left > 0.5 && has_room && 2 * wide_.precision <= Format::max_precision);
    if (left > 0.5) {
      return {.format = wide_, .error_left = left};
    }
    Nodes nodes = without_needless(by_worst_first());
    const bool is_fewest = try_smaller_sets(nodes);
    return {nodes, wide_, error_left(nodes), is_fewest};
  }

private:
  [[nodiscard]] Format format_at(Node node) const {
    return format_of(subject_->code[node].rounding, attributor_->format());
  }

  [[nodiscard]] bool can_widen(Node node) const {
    return can_round(subject_->code[node].op) && !format_at(node).includes(wide_);
  }

  void go_wider() {
    wide_ = wider_than(wide_);
    candidates_.clear();
    for (Node n = 0; n < shares_.size(); ++n) {
      if (can_widen(n)) {
        candidates_.push_back(n);
      }
    }
    std::ranges::stable_sort(candidates_, std::greater(), [&](Node node) { return shares_[node]; });
  }

  const Tape& widened(const Nodes& nodes) {
    tape_.code = subject_->code;
    for (const Node node : nodes) {
      tape_.code[node].rounding = fixed_rounding(wide_);
    }
    return tape_;
  }

  Real error_with(const Nodes& nodes) {
    RoundedMachine machine(widened(nodes), attributor_->format());
    machine.run(attributor_->inputs());
    const Node output = subject_->outputs[0];
    return difference(round_to(machine.value(output), format_at(output)), attributor_->exact());
  }

  /// Any finite error is nothing beside an infinite one.
  double error_left(const Nodes& nodes) {
    const Real error = error_with(nodes);
    if (!error_.is_finite()) {
      return error.is_finite() ? 0 : 1;
    }
    return ratio(error, error_);
  }

  bool halves(const Nodes& nodes) { return error_left(nodes) <= 0.5; }

  /// Widening one rounding changes all that follow, so each round blames afresh. Once the work is
  /// spent, a round doubles the set.
  Nodes by_worst_first() {
    Nodes chosen;
    std::vector<bool> is_chosen(subject_->code.size());
    for (std::uint64_t spent = 0; !halves(chosen); spent += runs_in_attribution) {
      std::vector<Attribution::Part> parts = attributor_->attribute(tape_, false).roundings;
      std::ranges::stable_partition(parts, &Attribution::Part::adds);
      Nodes next = map_vector(parts, &Attribution::Part::node);
      next.insert(next.end(), candidates_.begin(), candidates_.end());
      const std::size_t size = spent < runs_ ? chosen.size() + 1 : 2 * chosen.size();
      for (const Node node : next) {
        if (chosen.size() < size && can_widen(node) && !is_chosen[node]) {
          is_chosen[node] = true;
          chosen.push_back(node);
        }
      }
    }
    return chosen;
  }

  Nodes without_needless(Nodes chosen) {
    for (std::uint64_t k = chosen.size(), runs = 0; k-- > 0 && runs < runs_; ++runs) {
      Nodes others = chosen;
      others.erase(others.begin() + static_cast<long>(k));
      if (!others.empty() && halves(others)) {
        chosen = others;
      }
    }
    return chosen;
  }

  /// Replaces `chosen` by the smallest set that will do. False if the work ran out first.
  bool try_smaller_sets(Nodes& chosen) {
    std::uint64_t runs = 0;
    for (std::size_t size = 1; size < chosen.size(); ++size) {
      std::vector<std::size_t> places(size);
      std::iota(places.begin(), places.end(), 0);
      do {
        if (++runs > runs_) {
          return false;
        }
        const Nodes tried = map_vector(places, [&](std::size_t k) { return candidates_[k]; });
        if (halves(tried)) {
          chosen = tried;
          return true;
        }
      } while (next_choice(places, candidates_.size()));
    }
    return true;
  }

  const Tape* subject_;
  const Attributor* attributor_;
  /// As it last ran.
  Tape tape_;
  Format wide_;
  /// For each stage.
  std::uint64_t runs_;
  Real error_;
  std::vector<double> shares_;
  /// With the largest share first.
  Nodes candidates_;
};

} // namespace

WideningFound find_widening(const Tape& subject, const Attributor& attributor,
                            const Attribution& attribution, std::uint64_t work) {
  return Widener(subject, attributor, attribution, work).run();
}

} // namespace ulpgauge::explain
