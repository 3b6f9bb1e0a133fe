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

/// Its name is its :name, or else its identifier, or else "core N". Its kernel has a scalar group
/// for each argument, and one output, `out`. Its box and its condition come from :pre.
using Core = NamedKernel;

/// `file` names the text in messages. Throws InputError, with the line and the column, for text
/// that is malformed or past the limits of datum.hpp, and for text with no core.
std::vector<Core> parse_cores(std::string_view text, const std::string& file);
std::vector<Core> read_cores(const std::filesystem::path& path);

/// The first core of that name. Throws InputError, with the nearest name.
const Core& find_core(std::span<const Core> cores, const std::string& name);

/// A core for each output of the kernel's subject, called KERNEL.OUTPUT, that computes the same
/// bits. Throws InputError if the subject has no tape, or has an operation that FPCore lacks.
std::string export_cores(const Kernel& kernel, const Format& format,
                         std::span<const DoubleInterval> box);

} // namespace ulpgauge::fpcore
