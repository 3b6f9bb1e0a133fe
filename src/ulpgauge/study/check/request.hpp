// What a table is to be held to, and the judge that holds one row to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/study/check/conventions.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge::check {

struct Request {
  /// Must outlive whatever is made from the request.
  const Kernel* kernel = nullptr;
  /// What names the kernel on a command line.
  std::string kernel_argument;
  Format format;
  CriterionText criterion;
  std::string unit = "ulps";
  Conventions conventions;
  /// Whether rows hold inputs alone, and the kernel's own subject computes the outputs.
  bool own_outputs = false;
  /// Where to look for kernels of the same meaning. Empty for a user's own kernel.
  Catalog catalog;
};

/// The kernel's default format, base and constant.
Request default_request(const Kernel& kernel);

struct Row {
  /// The first data row is 1.
  std::uint64_t number = 0;
  /// The inputs and then any outputs, as the table has them.
  std::vector<Real> cells;
};

/// Judges single rows in MPFR intervals. Throws InputError for a bad criterion.
class RowJudge {
public:
  explicit RowJudge(const Request& request);

  [[nodiscard]] const Request& request() const { return request_; }
  /// With one claim, whose kernel takes rows that `arrangement` has been applied to.
  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] const Rearrangement& arrangement() const { return arrangement_; }
  [[nodiscard]] std::size_t input_count() const { return input_count_; }
  /// Holds the last row judged.
  [[nodiscard]] const ErrorEvaluator& evaluator() const { return evaluator_; }

  SampleError operator()(std::span<const Real> cells) { return arranged(arrangement_(cells)); }
  /// Of a row that is in the kernel's conventions already.
  SampleError arranged(std::span<const Real> cells) { return evaluator_.confirm(cells, 0); }

private:
  Request request_;
  Trial trial_;
  Rearrangement arrangement_;
  std::size_t input_count_;
  ErrorEvaluator evaluator_;
};

} // namespace ulpgauge::check
