// The text of the lines that a tape's origins name.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// The headers in kernels/, as they were when this program was built.
std::span<const EmbeddedFile> kernel_headers();

/// For Trial::quote_source. Relative paths start from `folder`. A line that cannot be read is left
/// empty, and a long one is cut short.
std::function<void(Explanation::Entry&)> source_quoter(std::filesystem::path folder);

} // namespace ulpgauge
