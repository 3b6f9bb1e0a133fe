#pragma once

#include <stdexcept>
#include <string>

namespace ulpgauge {

/// Bad usage or input: the user can mend it, and the program exits with 2.
class InputError : public std::runtime_error {
public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  /// `place` reads "FILE:LINE", or as much of that as there is.
  InputError(const std::string& place, const std::string& cause)
      : std::runtime_error(place.empty() ? cause : place + ": " + cause) {}
};

/// Runs `action`, and puts `place` before the message of any InputError that it throws.
template <class Action> auto at_place(const std::string& place, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(place, error.what());
  }
}

} // namespace ulpgauge
