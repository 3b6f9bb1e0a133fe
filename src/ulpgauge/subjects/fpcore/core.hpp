// FPCore files (docs/fpcore.md).
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/sample/coordinate.hpp"

namespace ulpgauge::fpcore {

/// Its kernel's name is its :name, or else its identifier, or else "core N". Its own name is the
/// same, with " (core N)" added if the file has that name twice. The kernel has a scalar group for
/// each argument and one output, `out`. :pre is its precondition, and :spec its meaning.
using Core = NamedKernel;

/// `file` names the text in messages. Throws InputError, with the line and the column, for text
/// that is malformed or past the limits of datum.hpp, and for text with no core.
std::vector<Core> parse_cores(std::string_view text, const std::string& file);
std::vector<Core> read_cores(const std::filesystem::path& path);

/// Throws InputError, with the nearest name, unless just one core has that name.
const Core& find_core(std::span<const Core> cores, const std::string& name);

/// A core for each output of the kernel's subject, called KERNEL.OUTPUT, that computes the same
/// bits. Throws InputError if the subject has no tape, or has an operation that FPCore lacks.
std::string export_cores(const Kernel& kernel, const Format& format,
                         std::span<const DoubleInterval> box);

} // namespace ulpgauge::fpcore
