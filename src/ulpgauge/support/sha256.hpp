#pragma once

#include <string>
#include <string_view>

namespace ulpgauge {

/// In lower-case hex, as sha256sum prints it.
std::string sha256(std::string_view bytes);

} // namespace ulpgauge
