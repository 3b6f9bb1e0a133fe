// What a base has to follow: the first-order error of a tape at a point, which is the ideal base,
// and errors that were measured. All of it is an estimate in doubles, and no verdict rests on it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/tape/slopes.hpp"

namespace ulpgauge::finder {

/// Errors here are absolute, and divided by eps.
struct Measurement {
  /// The inputs, and then the exact outputs.
  std::vector<double> values;
  /// One for each output.
  std::vector<double> errors;
};

/// Of the sample that `evaluator` has just confirmed. Nothing unless every value is finite.
std::optional<Measurement> measurement_of(const ErrorEvaluator& evaluator,
                                          std::span<const Real> inputs, const Format& format);

/// The subject's tape, or else the meaning's with every operation rounded; or nothing.
std::optional<Tape> model_tape(const Kernel& kernel);

/// For one thread.
class ErrorModel {
public:
  struct Estimate {
    /// What the roundings, and any error of the inputs, can do together. 0 if underflow or overflow
    /// in the model's own arithmetic spoils it.
    double rounding = 0;
    /// What underflow can add, were `tiny` the model's.
    double underflow = 0;
  };

  ErrorModel(const Tape& tape, std::vector<Uncertainty> uncertainties, const Format& format);

  [[nodiscard]] const Tape& tape() const { return slopes_.tape(); }

  /// The format's, or a larger one if doubles could not hold the squares of numbers near that.
  static double tiny_of(const Format& format);

  /// Runs the tape, and gives the inputs and then the outputs.
  std::vector<double> run(std::vector<double> inputs);
  /// At the inputs of the last run.
  Estimate estimate(std::size_t output);

private:
  [[nodiscard]] double input_error() const;
  [[nodiscard]] double underflow_at(Node node) const;

  Format format_;
  std::vector<Uncertainty> uncertainties_;
  Slopes slopes_;
  std::vector<double> inputs_;
  /// For each node: the model's `tiny`, and the spacing of its subnormals in the model's own run.
  std::vector<double> tinies_;
  std::vector<double> least_spacings_;
};

} // namespace ulpgauge::finder
