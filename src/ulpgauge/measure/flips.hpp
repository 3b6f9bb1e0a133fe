// A flip: on the way that the subject's run takes to an output, a comparison or a function with a
// jump decides otherwise than it does in real arithmetic. Each function here takes a subject's
// tape, and the output columns that count. Where inputs carry error, real arithmetic is on their
// `true_inputs` (model/input_error.hpp).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ulpgauge/number/real.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// From the subject's inputs to an exact 1 where nothing flips, and to 0 elsewhere.
Tape stability_of(const Tape& subject, std::span<const std::size_t> outputs,
                  const std::optional<Tape>& true_inputs = {});

/// A first flip at these inputs, as "less at FILE:LINE", or "less". Empty if none is certain.
std::string flip_at(const Tape& subject, std::span<const std::size_t> outputs, const Format& format,
                    std::span<const Real> inputs, const std::optional<Tape>& true_inputs = {});

/// Every operation of the tape that certainly decides otherwise at these inputs, in order, whether
/// or not an output reads it there.
std::vector<Node> flips_at(const Tape& subject, const Format& format, std::span<const Real> inputs);

/// As `flip_at`, the first comparison or jump that reads a number that may have been rounded. If
/// there is none, nothing can flip. The tape may also be a meaning.
std::string first_rounded_jump(const Tape& subject, std::span<const std::size_t> outputs,
                               const Format& format);

} // namespace ulpgauge
