// Text for messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge {

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// ASCII letters only.
std::string lower_case(std::string_view text);

/// A user's text made safe for a terminal: control characters and bytes that are not UTF-8 become
/// \xNN escapes.
std::string printable(std::string_view text);

/// `printable`, in single quotes, and cut short if it is long.
std::string quote(std::string_view text);

/// One word for a POSIX shell, quoted if it needs to be.
std::string shell_word(std::string_view text);

/// "unknown kernel 'x'; did you mean 'y'?", where `kind` is "kernel" and 'y' is the nearest name.
std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& valid);

} // namespace ulpgauge
