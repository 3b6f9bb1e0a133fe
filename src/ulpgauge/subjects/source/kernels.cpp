#include "ulpgauge/subjects/source/kernels.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/subjects/source/build.hpp"
#include "ulpgauge/subjects/source/native_check.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/process.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::source {
namespace {

namespace fs = std::filesystem;

/// The source, and the headers that are not the system's. The hash of the IR covers those too.
std::vector<std::string> files_of(const std::string& file, const Module& module,
                                  const fs::path& folder) {
  const fs::path start = fs::weakly_canonical(fs::absolute(folder / "."));
  std::vector<std::string> files{file};
  for (const fs::path& included : module.included) {
    const fs::path whole = fs::weakly_canonical(start / included);
    const std::string relative = whole.lexically_proximate(start).string();
    const bool is_outside = relative.starts_with("../");
    if (!(is_outside && whole.string().starts_with("/usr/")) &&
        !fs::equivalent(whole, start / file)) {
      files.push_back(relative);
    }
  }
  return files;
}

void measure_machine_code(const std::string& file, const Module& module, const Lifted& lifted,
                          const KernelRequest& request, ResolvedKernel& resolved) {
  Kernel& kernel = resolved.kernel;
  if (request.format.value_or(kernel.default_format) != kernel.default_format) {
    throw InputError(resolved.place, "machine code runs only in its own format, which is " +
                                         kernel.default_format.name());
  }
  const bool is_requested = !request.build.empty();
  const std::shared_ptr<const NativeProgram> program =
      is_requested ? build_as_requested(file, module, lifted, request)
                   : build_ir(module, lifted, false);
  const std::string build = is_requested ? printable(request.build) : "the function's IR";
  if (is_requested) {
    resolved.compiled.emplace_back("compiler of the build " + build, program->compiler);
  }
  resolved.compiled.emplace_back("program of the build " + build, program->sha256);
  resolved.build = std::make_shared<BuildLog>(
      fmt::format("The subject is machine code from {}, with the platform's libm. It {}.", build,
                  program->underflow()),
      columns_of(kernel.inputs));
  kernel.subject = native_subject(program, kernel.default_format, resolved.build);
}

/// The conditions under which the function ends: as they are rounded, if the subject is its tape,
/// and in real arithmetic, for its meaning.
Tape termination_of(const Tape& rounded, std::span<const Group> inputs, bool is_subject) {
  TapeBuilder builder;
  const std::vector<Node> arguments = add_columns(builder, inputs);
  std::vector<Node> ends = builder.splice(rounded, arguments, Rounding::exact);
  if (is_subject) {
    std::ranges::copy(builder.splice(rounded, arguments), std::back_inserter(ends));
  }
  return builder.finish(ends);
}

ResolvedKernel kernel_of(const std::string& file, const Module& module, const Lifted& lifted,
                         const KernelRequest& request) {
  ResolvedKernel resolved{{lifted.function.name, lifted.function.place, "", {lifted.signature}}};
  resolved.files = files_of(file, module, request.folder);
  resolved.compiled = {{"compiler of " + file, module.compiler},
                       {"IR of " + file, module.ir_sha256}};
  resolved.integers = lifted.used;
  Kernel& kernel = resolved.kernel;
  kernel.summary = "A function at " + lifted.function.place;
  if (!lifted.tape && request.meaning.empty()) {
    resolved.unsupported = fmt::format("{} at {}", lifted.no_meaning, lifted.no_meaning_place);
    resolved.refusal = fmt::format(
        "has no meaning in real arithmetic: {}: {}. To measure its machine code, say what it "
        "should "
        "compute with `meaning` (--meaning): a second function, an FPCore or a built-in kernel. "
        "`build` (--build) chooses the compiler and its flags",
        lifted.no_meaning_place, lifted.no_meaning);
    return resolved;
  }
  const bool is_built = !lifted.tape || !request.build.empty();
  // Beside a build and another meaning, the tape has no part to play.
  if (lifted.tape && (!is_built || request.meaning.empty())) {
    kernel.define(*lifted.tape);
    if (kernel.termination) {
      kernel.termination = termination_of(*kernel.termination, kernel.inputs, !is_built);
    }
    if (!request.is_only_listed) {
      resolved.checks.push_back(check_tape(lifted, build_ir(module, lifted, true)));
    }
  } else {
    kernel.termination.reset();
  }
  if (is_built) {
    measure_machine_code(file, module, lifted, request, resolved);
  }
  return resolved;
}

} // namespace

std::vector<ResolvedKernel> read_kernels(const std::string& file,
                                         const std::optional<std::string>& name,
                                         const KernelRequest& request) {
  const Module module =
      compile_module(request.folder / file, request.cflags, name.value_or(""), request.folder);
  if (name || module.functions.size() < 2) {
    const SourceFunction& function = find_function(module, name.value_or(""));
    return {kernel_of(file, module, lift(module, function, request.integers), request)};
  }
  return map_vector(module.functions, [&](const SourceFunction& function) {
    try {
      return kernel_of(file, module, lift(module, function, request.integers), request);
    } catch (const InputError& error) {
      // One function's needs must not hide the others.
      ResolvedKernel refused{{function.name, function.place,
                              fmt::format("code that cannot be run ({})", error.what())},
                             std::string("cannot be run: ") + error.what()};
      refused.kernel.name = function.name;
      refused.compiled = {{"IR of " + file, module.ir_sha256}};
      return refused;
    }
  });
}

std::string missing_for(const std::string& file, const KernelRequest& request) {
  std::vector<std::string> programs;
  if (lower_case(file).ends_with(".rs")) {
    programs.emplace_back("rustc");
  }
  if (!request.build.empty()) {
    programs.push_back(words_of(request.build).front());
  }
  for (const std::string& program : programs) {
    const bool is_path = program.find('/') != std::string::npos;
    if (!find_program(is_path ? (request.folder / program).string() : program)) {
      return quote(program) + " is not installed";
    }
  }
  return missing_for_lifting();
}

} // namespace ulpgauge::source
