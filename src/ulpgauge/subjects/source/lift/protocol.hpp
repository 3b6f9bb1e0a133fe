// What the library and the program ulpgauge-lift agree on.
#pragma once

namespace ulpgauge::source {

/// Raise it when requests, answers or prepared modules change. It is part of the cache's keys.
constexpr int protocol = 3;
/// The program's exit code for bad input, whose message is then on standard error.
constexpr int refused = 2;

} // namespace ulpgauge::source
