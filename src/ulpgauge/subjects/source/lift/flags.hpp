// Requests to a compiler that would make a tape, or a cached module, differ from the user's code.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ulpgauge::source {

/// Throws InputError for a flag that changes the arithmetic, or that hides what a module depends
/// on.
void check_cflags(std::span<const std::string> cflags);

/// The first line of C or C++ with an `optimize` pragma or attribute that changes the arithmetic.
/// It reads the text, since such a line is often under an #if that hides it from clang.
std::optional<std::size_t> fast_math_line(std::string_view text);

} // namespace ulpgauge::source
