// The C program that calls a user's function in a child process, and how it talks to its parent.
//
// They share an array of doubles: the slots below, the inputs of a block, and its outputs. Each
// sets `state`, and wakes the other with a byte on a socket.
#pragma once

#include <cstdint>
#include <string>

namespace ulpgauge::source::harness {

/// The child's descriptors.
constexpr int socket_descriptor = 3;
constexpr int memory_descriptor = 4;

enum Slot : std::uint8_t {
  state,
  input_count,
  output_count,
  sample_count,
  /// How many samples of the block have their outputs.
  finished,
  /// The program's own mode: the sum of 1 if it flushes results and 2 if it flushes operands.
  flushes,
  /// Of a call of an elementary function. The result takes the place of the first operand.
  operation,
  is_binary32,
  first_operand,
  second_operand,
  slot_count,
};

enum State : std::uint8_t { working, idle, changed_mode, needs_function };

/// Its `main` is `__wrap_main`, for a link with --wrap=main. With `rounds_correctly` it also
/// defines libm's elementary functions, which it asks its parent to compute.
std::string text(bool rounds_correctly);

/// The adapter with calls that keep the program's floating-point mode to the user's function alone.
/// Otherwise a mode that flushes would also flush the adapter's own conversions.
std::string with_mode_switches(const std::string& adapter, const std::string& symbol);

} // namespace ulpgauge::source::harness
