// An iteration as its subject runs it, with rounding, in memory that does not grow with the steps.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/tape/point_machine.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge {

/// Gives the bits that calling the step's subject again and again would. For one thread.
class RoundedOrbit {
public:
  /// At step 0. `inputs` are the step's, less the measurements. The iteration must outlive it.
  RoundedOrbit(const Iteration& iteration, std::span<const Real> inputs, const Format& format);

  /// Goes forward to a step, at most the iteration's count. False if it stops before one that fails
  /// the rounded conditions of Signature::termination.
  bool advance_to(std::uint64_t step);

  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  /// Of the last step. Requires that there was one.
  [[nodiscard]] std::vector<Real> outputs() const;

private:
  struct Feed {
    std::size_t output = 0;
    std::size_t input = 0;
    Rounding from{};
    Rounding to{};
  };

  [[nodiscard]] Real fed_value(const Feed& feed) const;
  void step_in_doubles();
  bool step_in_mpfr();

  const Iteration* iteration_;
  Format format_;
  std::vector<Feed> feeds_;
  std::uint64_t steps_ = 0;

  /// Present if the hardware gives the step's bits. The members after `doubles_` are then unused.
  std::optional<PointMachine> hardware_;
  std::vector<double> doubles_;

  std::optional<RoundedMachine> machine_;
  std::optional<RoundedMachine> termination_;
  std::vector<Real> arguments_;
  std::vector<Real> outputs_;
};

/// The subject of a whole run. Its outputs are NaN if a step fails Signature::termination.
KernelSubject iterated_subject(Iteration iteration);

} // namespace ulpgauge
