// What is done to a module once, before it is cached.
#pragma once

#include "ulpgauge/subjects/source/lift/program/llvm.hpp"

namespace ulpgauge::lifter {

/// Settles what LLVM leaves to the code generator, so that the tape and any build of the module
/// agree, and makes the source file's own functions external. Gives the list of those.
llvm::json::Array prepare(llvm::Module& module);

/// For messages: demangled, and without parameters.
std::string readable_name(llvm::StringRef symbol);

} // namespace ulpgauge::lifter
