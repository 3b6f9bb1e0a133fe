// Looks for the sums of terms that follow the errors of some samples most closely for their length.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "ulpgauge/study/finder/terms.hpp"

namespace ulpgauge::finder {

class Fit {
public:
  /// In bits.
  struct Score {
    /// The largest error over the sum: the constant that it needs.
    double worst = 0;
    /// By how much the sum, with that constant, exceeds the error on average.
    double looseness = 0;
    /// The root mean square of the errors' excess over the average. Unlike `worst`, it falls when a
    /// term mends one of several faults.
    double spread = 0;
    /// As `length_of` counts.
    double length = 0;
  };

  /// The sizes must outlive it.
  explicit Fit(const std::vector<Size>& sizes) : sizes_(&sizes), bits_(sizes.size()) {}

  /// Typical samples count most for the looseness, and all count alike for the constant.
  void add_sample(double error_bits, std::span<const double> size_bits, bool is_typical);
  /// Tries sums of up to `most_terms` of these. It needs a typical sample.
  void search(std::span<const Monomial> monomials, std::size_t most_terms);

  /// Of the sums tried that have a value at every sample, the one with the least looseness plus
  /// length, where `characters_per_bit` of length count as one bit. Empty if there is none.
  Sum best(double characters_per_bit);
  Score score(const Sum& sum);
  /// Whether each term follows the error in some of the first `samples` where it is the greater
  /// part of the sum. One that does not is there by an accident of the samples, in place of an
  /// unknown term.
  bool is_borne_out(const Sum& sum, std::size_t samples);
  /// The samples' numbers, from the one with the largest error over the sum.
  std::vector<std::size_t> worst_first(const Sum& sum);

private:
  struct Choice {
    const Monomial* monomial;
    double length;
    /// Of its bits, over the typical samples.
    double mean;
  };

  [[nodiscard]] bool has_value(const Monomial& monomial) const;
  /// The bits of a monomial over the error.
  [[nodiscard]] double excess_at(const Monomial& monomial, std::size_t sample) const;
  std::vector<double> excesses(const Sum& sum);
  std::vector<Sum> extensions(const Sum& sum, const std::vector<Choice>& choices);
  void polish(Sum sum);
  void refresh();

  const std::vector<Size>* sizes_;
  std::vector<double> errors_;
  /// For each size, at each sample.
  std::vector<std::vector<double>> bits_;
  std::vector<std::size_t> typical_;

  /// What follows is as of this many samples.
  std::size_t refreshed_ = 0;
  std::vector<double> weights_;
  std::vector<bool> is_ever_zero_;
  std::vector<bool> is_ever_infinite_;
  std::map<Monomial, std::vector<double>> columns_;
  std::map<Sum, Score> tried_;
};

} // namespace ulpgauge::finder
