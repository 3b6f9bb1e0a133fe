// How much the meaning itself moves with its inputs, whatever formula computes it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/study/explain/output_error.hpp"

namespace ulpgauge::explain {

/// Of one exact output f, at one input.
struct Sensitivity {
  Real value;
  /// |x df/dx| for each input column x. It is 0 for those that `measured_inputs` leaves out.
  std::vector<Real> terms;

  /// The sum of the terms, over |f|. Nothing if both are 0.
  [[nodiscard]] std::optional<double> condition() const;
  /// To first order, the most that rounding each input and the result once could make it err by.
  [[nodiscard]] Real unavoidable_error(std::span<const Format> inputs, const Format& output) const;
};

/// The columns that hold rounded numbers: neither counts, nor the deviations of uncertain inputs.
std::vector<std::size_t> measured_inputs(const Kernel& kernel);

/// From the derivatives of a meaning that is a tape. For one thread.
class Conditioning {
public:
  Conditioning(const Kernel& kernel, const Format& format, std::size_t output);
  Conditioning(const Conditioning&) = delete;
  Conditioning& operator=(const Conditioning&) = delete;

  /// Nothing where the meaning has no derivative that is known.
  std::optional<Sensitivity> at(std::span<const Real> inputs);

private:
  Format format_;
  std::vector<std::size_t> columns_;
  /// To the output, and then its derivative in each of `columns_`. Empty if those are not known.
  Tape tape_;
  IntervalMachine machine_;
};

/// For any meaning, by moving each input in turn to a neighbouring number. Nothing if the
/// enclosures are too wide to show the change.
std::optional<Sensitivity> sensitivity_by_steps(const Kernel& kernel, const Format& format,
                                                OutputEvaluator& evaluator, std::size_t output,
                                                std::span<const Real> inputs);

} // namespace ulpgauge::explain
