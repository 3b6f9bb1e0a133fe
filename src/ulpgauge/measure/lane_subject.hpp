// An iteration's subject, run on a whole block of samples at once.
#pragma once

#include <cstdint>
#include <vector>

#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/reference/vector/lane_machine.hpp"

namespace ulpgauge {

/// Gives the bits that a RoundedOrbit does. For one thread.
class LaneSubject {
public:
  /// The step's subject must be a tape, and the iteration must outlive it.
  LaneSubject(const Iteration& iteration, const Format& format);

  /// Sets the first columns of `results` to the inputs and then the outputs. Gives a bit for each
  /// lane on which those mean nothing, or on which a step failed Signature::termination.
  [[nodiscard]] std::uint64_t run(const Block& inputs, Block& results);

private:
  void copy_output(std::size_t output, Lanes& to) const;
  void feed();
  [[nodiscard]] std::uint64_t unended_lanes() const;

  const Iteration* iteration_;
  /// The input that each fed output becomes.
  std::vector<std::size_t> fed_;
  /// Its outputs are the step's, then a value for each of `fed_`, and then the rounded conditions.
  Tape tape_;
  lanes::LaneMachine machine_;
  Block arguments_;
  std::vector<Lanes> next_;
};

} // namespace ulpgauge
