#include "ulpgauge/study/finder/part_finder.hpp"

#include <set>

#include "ulpgauge/study/finder/bits.hpp"
#include "ulpgauge/study/finder/fit.hpp"
#include "ulpgauge/study/finder/underflow.hpp"

namespace ulpgauge::finder {
namespace {

using Parts = std::array<PartBase, characters_per_bit.size()>;

constexpr std::size_t most_searches = 3;
constexpr std::size_t most_rounds = 8;
constexpr std::size_t most_terms = 6;
constexpr int highest_power = 6;
/// Measured errors are noisy, and more terms would follow the noise.
constexpr std::size_t most_terms_for_noise = 3;
/// A climb that gains less than this, in bits, has not broken a sum.
constexpr double unbroken = 0.6;
/// A sum does not hold at any scale if a far one needs this many times its constant.
constexpr double broken_far_away = 1.25;
/// Holding at any scale is worth this many bits of looseness.
constexpr double worth_of_any_scale = 2;
/// The roundings' binades alone make a base about this loose.
constexpr double ideal_looseness = 1.5;
/// If even the simplest sum is longer, one with less reach is looked for.
constexpr double simple_length = 50;

Reach reach_by_symmetry(const PartTask& task) {
  return task.homogeneity->symmetries() > 0 ? Reach::any_units : Reach::domain;
}

/// A longer base may be the price of holding at any scale, so length counts for half.
double cost_of(const PartBase& part, std::size_t taste) {
  return part.looseness + part.length / (2 * characters_per_bit.at(taste));
}

class Attempt {
public:
  Attempt(const PartTask& task, Outputs outputs, Vocabulary& vocabulary, Reach reach)
      : task_(&task), outputs_(outputs), vocabulary_(&vocabulary), reach_(reach),
        fit_(vocabulary.sizes()), monomials_(vocabulary.terms()) {
    if (task.explorer->model() != nullptr) {
      std::ranges::for_each(task.explorer->survey(outputs, reach), [&](auto& each) { add(each); });
    }
    for (const Sample& sample : task.measured) {
      if (outputs.has(sample.output)) {
        add(sample);
      }
    }
  }

  Parts run() {
    unclimbed_ = samples_.size();
    Parts parts;
    if (std::ranges::none_of(samples_, &Sample::is_typical)) {
      return parts;
    }
    bool is_broken = true;
    for (std::size_t round = 0; round < most_rounds && (is_broken || round < 2); ++round) {
      if (round < most_searches) {
        fit_.search(monomials_,
                    task_->explorer->model() != nullptr ? most_terms : most_terms_for_noise);
      }
      is_broken = false;
      for (std::size_t k = 0; k < parts.size(); ++k) {
        parts[k].sum = fit_.best(characters_per_bit.at(k));
        is_broken = attack(parts[k].sum) || is_broken;
        grow(parts[k].sum);
      }
    }
    for (PartBase& part : parts) {
      if (!part.sum.empty()) {
        part = described(part.sum);
      }
    }
    return parts;
  }

  /// Adds the underflow term.
  void finish(PartBase& part) {
    part.underflow = plain_underflow_term(task_->format);
    if (part.sum.empty() || task_->explorer->model() == nullptr || !task_->fits_underflow) {
      return;
    }
    if (!underflows_) {
      underflows_ = task_->explorer->survey_underflow(outputs_);
    }
    const UnderflowTerm term =
        underflow_term(*vocabulary_, task_->format, part.sum, function_of(part.sum), part.constant,
                       *underflows_, *std::ranges::find_if(samples_, &Sample::is_typical));
    part.underflow = term.text;
    part.constant = term.constant;
  }

private:
  void add(const Sample& sample) {
    fit_.add_sample(bits_of(sample.error), vocabulary_->bits_at(sample), sample.is_typical);
    samples_.push_back(sample);
  }

  [[nodiscard]] Explorer::Base function_of(const Sum& sum) const {
    const std::string text = text_of(sum, vocabulary_->sizes(), task_->format);
    return base_function(base_tape(*task_->kernel, outputs_, text).value(), outputs_,
                         task_->format);
  }

  /// Whether it found a sample that is clearly worse than the sum's worst so far.
  bool attack(const Sum& sum) {
    if (sum.empty() || task_->explorer->model() == nullptr || !attacked_.insert(sum).second) {
      return false;
    }
    const Explorer::Base base = function_of(sum);
    const double before = fit_.score(sum).worst;
    const std::vector<std::size_t> order = fit_.worst_first(sum);
    for (const std::size_t rank : {0U, 3U, 12U, 50U}) {
      if (rank < order.size()) {
        Sample found = task_->explorer->climb(samples_[order[rank]], base, reach_);
        found.is_typical = false;
        add(found);
      }
    }
    return fit_.score(sum).worst > before + unbroken;
  }

  /// Offers the next search each term times each ratio, which may be longer than any term so far.
  void grow(const Sum& sum) {
    for (const Term& term : sum) {
      if (grown_.insert(term.monomial).second) {
        for (const Monomial& ratio : vocabulary_->ratios()) {
          Monomial product = times(term.monomial, ratio);
          if (std::ranges::all_of(
                  product, [](auto& f) { return std::abs(f.halves) <= 2 * highest_power; })) {
            monomials_.push_back(std::move(product));
          }
        }
      }
    }
  }

  /// The mean bits of the outputs over the sum.
  [[nodiscard]] double typical_output(const Explorer::Base& base) const {
    const std::size_t inputs = columns_of(task_->kernel->inputs).size();
    double sum = 0;
    double count = 0;
    for (const Sample& sample : samples_) {
      const double ratio = sample.values[inputs + sample.output] / base(sample);
      if (sample.is_typical && std::isnormal(ratio)) {
        sum += bits_of(ratio);
        ++count;
      }
    }
    return sum / std::max(count, 1.0);
  }

  /// As many coefficients as can be are 1, unless the constant would then be far below 1, or far
  /// above it only because the base is in other units than the outputs.
  Sum normalised(Sum sum) {
    constexpr double lowest = -1.5;
    constexpr double highest = 3.5;
    const double worst = fit_.score(sum).worst;
    const double output = typical_output(function_of(sum));
    const auto misfit = [&](const Term& unit) {
      const bool fits =
          worst + unit.shift >= lowest && std::min(worst, output) + unit.shift <= highest;
      return std::tuple(!fits, -std::ranges::count(sum, unit.shift, &Term::shift), unit.shift);
    };
    const Term unit = std::ranges::min(sum, {}, misfit);
    const int offset = !std::get<0>(misfit(unit))    ? -unit.shift
                       : worst + unit.shift < lowest ? static_cast<int>(std::floor(worst))
                                                     : static_cast<int>(std::min(worst, output));
    std::ranges::for_each(sum, [&](Term& term) { term.shift += offset; });
    return sum;
  }

  PartBase described(const Sum& sum) {
    PartBase part{.outputs = outputs_,
                  .sum = normalised(sum),
                  .sizes = vocabulary_->sizes(),
                  .looseness = fit_.score(sum).looseness,
                  .length = fit_.score(sum).length,
                  .reach = reach_};
    const Explorer::Base base = function_of(part.sum);
    for (const Sample& sample : samples_) {
      part.constant = std::max(part.constant, sample.error / base(sample));
    }
    if (reach_ == Reach::any_scale &&
        !(fit_.is_borne_out(sum, unclimbed_) && holds_far_away(base, part.constant))) {
      part.reach = reach_by_symmetry(*task_);
      part.looseness += 2 * worth_of_any_scale;
    }
    return part;
  }

  /// What it finds is kept from the fit, which would only patch the sum at that one sample.
  bool holds_far_away(const Explorer::Base& base, double constant) {
    const std::optional<Sample> far = task_->explorer->worst_far_away(samples_, base);
    return !far || far->error <= broken_far_away * constant * base(*far);
  }

  const PartTask* task_;
  Outputs outputs_;
  Vocabulary* vocabulary_;
  Reach reach_;
  Fit fit_;
  std::vector<Monomial> monomials_;
  /// In the order of the fit's.
  std::vector<Sample> samples_;
  /// How many of them were there before any climb.
  std::size_t unclimbed_ = 0;
  std::optional<std::vector<Sample>> underflows_;
  std::set<Sum> attacked_;
  std::set<Monomial> grown_;
};

} // namespace

Parts find_part(const PartTask& task, Outputs outputs) {
  ErrorModel* const model = task.explorer->model();
  Vocabulary vocabulary(*task.kernel, task.format, *task.homogeneity, outputs,
                        model != nullptr ? &model->tape() : nullptr);
  const Reach near = reach_by_symmetry(task);
  Attempt first(task, outputs, vocabulary, model != nullptr ? Reach::any_scale : near);
  Parts parts = first.run();
  std::ranges::for_each(parts, [&](PartBase& part) { first.finish(part); });
  const auto is_good = [](const PartBase& part) {
    return part.reach == Reach::any_scale && part.looseness < ideal_looseness + worth_of_any_scale;
  };
  if (model != nullptr &&
      !(parts[0].reach == Reach::any_scale && parts[0].length <= simple_length &&
        is_good(parts[1]) && is_good(parts[2]))) {
    Attempt second(task, outputs, vocabulary, near);
    Parts nearer = second.run();
    for (std::size_t k = 0; k < parts.size(); ++k) {
      if (!nearer[k].sum.empty() &&
          (parts[k].sum.empty() ||
           cost_of(nearer[k], k) + worth_of_any_scale < cost_of(parts[k], k))) {
        second.finish(nearer[k]);
        parts[k] = nearer[k];
      }
    }
  }
  // If the model misses even typical errors, it says little of those outside the domain.
  if (std::ranges::any_of(task.measured,
                          [&](auto& s) { return s.is_typical && outputs.has(s.output); })) {
    std::ranges::for_each(parts, [&](PartBase& part) { part.reach = near; });
  }
  return parts;
}

} // namespace ulpgauge::finder
