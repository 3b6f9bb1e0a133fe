// --cflag, --meaning, --build, --role and --integer, for every verb that takes a kernel.
#pragma once

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/subjects/request.hpp"

namespace ulpgauge::cli {

/// `parameters`, and then those flags.
std::vector<Parameter> with_kernel_flags(std::vector<Parameter> parameters);

/// Each NAME=VALUE of a repeated flag. Throws InputError, which says to write `form`.
Fields assignments(const Arguments& arguments, const std::string& flag, const char* form);

/// Throws InputError.
KernelRequest kernel_request(const Arguments& arguments);

/// If the subject is a build and a call of it has failed, says so on standard error.
bool report_failures(const ResolvedKernel& resolved);

} // namespace ulpgauge::cli
