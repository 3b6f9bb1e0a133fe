#include "ulpgauge/subjects/registry.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include <fmt/core.h>

#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/rigid_body/kernels.hpp"
#include "ulpgauge/subjects/skeleton/chain/kernel.hpp"
#include "ulpgauge/subjects/skeleton/chain/problem.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

namespace fs = std::filesystem;
using Name = std::optional<std::string>;

std::vector<NamedKernel> read_fpcore(const fs::path& path, const Name& name) {
  const std::vector<fpcore::Core> cores = fpcore::read_cores(path);
  return name ? std::vector{fpcore::find_core(cores, *name)} : cores;
}

struct FileKind {
  std::string_view extension;
  /// What messages call its kernels.
  std::string_view plural;
  /// The kernel of that name or, without a name, all of them; at least one.
  std::vector<NamedKernel> (*read)(const fs::path&, const Name&);
};

constexpr std::array file_kinds{FileKind{".fpcore", "cores", read_fpcore}};

struct KernelPath {
  const FileKind* kind;
  std::string file;
  Name name;
};

/// Both FILE and NAME may hold a '#', so FILE ends at the first one that follows an extension.
std::optional<KernelPath> split_path(const std::string& text) {
  const std::string marked = lower_case(text) + '#';
  for (std::size_t at = 0; (at = marked.find('#', at)) != std::string::npos; ++at) {
    for (const FileKind& kind : file_kinds) {
      if (std::string_view(marked).substr(0, at).ends_with(kind.extension)) {
        return KernelPath{&kind, text.substr(0, at),
                          at < text.size() ? Name(text.substr(at + 1)) : std::nullopt};
      }
    }
  }
  return std::nullopt;
}

const Kernel& find_unless_file(const std::string& text) {
  if (text.find_first_of("./#") == std::string::npos) {
    return find_kernel(text);
  }
  std::vector<std::string> extensions(file_kinds.size());
  std::transform(file_kinds.begin(), file_kinds.end(), extensions.begin(),
                 [](const FileKind& kind) { return kind.extension; });
  throw InputError(fmt::format("{} is no built-in kernel, and kernels are read only from {} files",
                               quote(text), join(extensions, ", ")));
}

NamedKernel read_only_kernel(const KernelPath& path, const fs::path& folder) {
  const std::vector<NamedKernel> all = path.kind->read(folder / path.file, path.name);
  const NamedKernel& first = all.front();
  if (all.size() > 1) {
    throw InputError(printable(path.file),
                     fmt::format("the file has {} {}; choose one, as in {}", all.size(),
                                 path.kind->plural, quote(path.file + '#' + first.name)));
  }
  if (!first.unsupported.empty()) {
    throw InputError(first.place, fmt::format("{} uses {}, which is not supported",
                                              quote(first.name), first.unsupported));
  }
  return first;
}

/// A heading is matched in any letter case, stands in NAME=VALUE lists, and must not start as a
/// spreadsheet's formula does.
void require_headings(const NamedKernel& named) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz_0123456789.*+-";
  const std::vector<std::string> outputs = columns_of(named.kernel.outputs);
  std::set<std::string> taken(outputs.begin(), outputs.end());
  for (const std::string& column : columns_of(named.kernel.inputs)) {
    const std::string key = lower_case(column);
    if (key.find_first_not_of(allowed) != std::string::npos ||
        allowed.find(key[0]) > allowed.find('_') || !taken.insert(key).second) {
      throw InputError(named.place,
                       fmt::format("rename the argument {}: a column's name starts with a letter, "
                                   "has only letters, digits and _.*+-, and differs from the "
                                   "others in more than letter case",
                                   quote(column)));
    }
  }
}

void read_file_problem(KernelPath path, const CaseSource& source, Trial& trial) {
  const Setting& root = source.root;
  const Setting kernel = root.at("kernel");
  if (const auto core = root.find("core")) {
    if (path.name) {
      core->refuse("the core is named twice: here, and after the '#' in kernel");
    }
    path.name = core->text();
  }
  const NamedKernel named = at_place(root.find("core").value_or(kernel).place(),
                                     [&] { return read_only_kernel(path, source.folder); });
  at_place(kernel.place(), [&] { refuse_reserved_names(named); });
  if (!root.find("inputs")) {
    root.set("inputs", kernel.sibling_table());
  }
  trial.input_files.push_back(path.file);
  read_problem_of(named.kernel, source, trial);
  trial.replay = {Replay::Verb::bound, path.file, {"--name=" + named.name}};
}

} // namespace

const std::vector<Kernel>& all_kernels() {
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> all;
    for (const auto family : {dynamics_kernels, trajectory_kernels, frame_kernels,
                              transform_kernels, rotation_kernels, build_variant_kernels}) {
      std::vector<Kernel> members = family();
      std::move(members.begin(), members.end(), std::back_inserter(all));
    }
    return all;
  }();
  return kernels;
}

const Kernel& find_kernel(std::string_view name) {
  std::vector<std::string> names = chain::kernel_names();
  if (std::count(names.begin(), names.end(), name) != 0) {
    throw InputError(quote(name) + " has no fixed columns, and runs only in an experiment");
  }
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.name == name) {
      return kernel;
    }
    names.push_back(kernel.name);
  }
  throw InputError(unknown_name("kernel", name, names));
}

bool is_kernel_file(const std::string& text) { return split_path(text).has_value(); }

std::string file_of(const std::string& text) {
  const std::optional<KernelPath> path = split_path(text);
  return path ? path->file : text;
}

std::vector<NamedKernel> resolve_kernels(const std::string& text) {
  const std::optional<KernelPath> path = split_path(text);
  return path ? path->kind->read(path->file, path->name) : std::vector{resolve_kernel(text)};
}

NamedKernel resolve_kernel(const std::string& text) {
  const std::optional<KernelPath> path = split_path(text);
  NamedKernel named = path ? read_only_kernel(*path, {})
                           : NamedKernel{.name = text, .kernel = find_unless_file(text)};
  require_headings(named);
  return named;
}

void refuse_reserved_names(const NamedKernel& named) {
  constexpr std::array reserved{"out", "computed", "ulp", "eps", "tiny", "table", "population"};
  for (const Group& input : named.kernel.inputs) {
    if (std::count(reserved.begin(), reserved.end(), input.name) != 0) {
      throw InputError(
          named.place,
          fmt::format("rename the argument {}, which claims use otherwise", quote(input.name)));
    }
  }
}

DomainBuilder default_domain(const NamedKernel& named, const Format& format) {
  DomainBuilder domain(named.kernel, format);
  for (const Group& group : named.kernel.inputs) {
    domain.range(group.name, group.role == Role::count ? 0 : -1, 1);
  }
  if (named.is_built_in()) {
    return domain;
  }
  const std::vector<std::string> columns = columns_of(named.kernel.inputs);
  const AllowedBox allowed = allowed_box(named.kernel, format);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const AllowedRange& range = allowed.ranges[k];
    if (range.lo > range.hi) {
      throw InputError(named.place, range.obstacle(columns[k], format));
    }
    at_place(named.place + ": input " + quote(columns[k]), [&] {
      domain.range(columns[k],
                   range.lo.is_finite() ? range.lo : std::min(-1.0, 2 * range.hull().hi),
                   range.hi.is_finite() ? range.hi : std::max(1.0, 2 * range.hull().lo));
    });
  }
  return domain;
}

void read_named_problem(const CaseSource& source, Trial& trial) {
  if (chain::read_problem(source, trial)) {
    return;
  }
  const Setting kernel = source.root.at("kernel");
  if (const std::optional<KernelPath> path = split_path(kernel.text())) {
    read_file_problem(*path, source, trial);
  } else {
    read_problem_of(kernel.parsed(find_unless_file), source, trial);
    trial.replay = {Replay::Verb::check, kernel.text()};
  }
}

} // namespace ulpgauge
