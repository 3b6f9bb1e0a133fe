#include "ulpgauge/subjects/fpcore/core.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/subjects/fpcore/core_kernel.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

constexpr std::string_view malformed = "is malformed: ";

bool is_malformed(const Core& core) { return core.unsupported.starts_with(malformed); }

InputError refusal_of(const Core& core) {
  return {core.place, core.unsupported.substr(malformed.size())};
}

std::string place_of(const Malformed& fault, const std::string& file) {
  return fmt::format("{}:{}:{}", printable(file), fault.line, fault.column);
}

/// It asks nothing of the form, so that a malformed core has its name too.
std::string name_of_core(const Datum& form, std::size_t number) {
  const auto key = std::ranges::find_if(form.items, [](const Datum& x) { return x.is(":name"); });
  if (form.items.end() - key > 1 && !key[1].is_list()) {
    return key[1].text;
  }
  const Datum* const identifier = identifier_of(form);
  return identifier != nullptr ? identifier->text : fmt::format("core {}", number);
}

Core read_core(const Form& form, File& shared, const std::string& file,
               const std::optional<Format>& format) {
  Core core{.place = fmt::format("{}:{}", printable(file), form.datum.line)};
  try {
    if (form.fault) {
      throw Malformed(*form.fault);
    }
    core.kernel = core_kernel(Definition(form.datum), shared, format);
  } catch (const Unsupported& unsupported) {
    core.unsupported = unsupported.feature;
  } catch (const Malformed& fault) {
    core.place = place_of(fault, file);
    core.unsupported = std::string(malformed) + fault.cause;
  }
  return core;
}

} // namespace

std::vector<Core> parse_cores(std::string_view text, const std::string& file,
                              const std::optional<Format>& format, const std::string& origin) {
  std::vector<Form> forms;
  try {
    forms = read_forms(text);
  } catch (const Malformed& fault) {
    throw InputError(place_of(fault, file), fault.cause);
  }
  if (forms.empty()) {
    throw InputError(printable(file), "the file has no core");
  }
  File shared{.origin = origin};
  for (const Form& form : forms) {
    if (const Datum* identifier = identifier_of(form.datum)) {
      shared.named[identifier->text].push_back(&form);
    }
  }
  std::vector<Core> cores;
  for (const Form& form : forms) {
    Core& core = cores.emplace_back(read_core(form, shared, file, format));
    core.name = core.kernel.name = name_of_core(form.datum, cores.size());
  }
  const auto faulty = std::ranges::find_if(cores, is_malformed);
  if (faulty != cores.end() && std::ranges::count(cores, "", &Core::unsupported) == 0) {
    throw refusal_of(*faulty);
  }
  std::map<std::string, std::size_t> uses;
  for (const Core& core : cores) {
    ++uses[core.name];
  }
  for (std::size_t k = 0; k < cores.size(); ++k) {
    cores[k].name += uses[cores[k].name] > 1 ? fmt::format(" (core {})", k + 1) : "";
  }
  return cores;
}

std::vector<Core> read_cores(const std::filesystem::path& path, const std::optional<Format>& format,
                             const std::string& origin) {
  return parse_cores(read_file(path, max_file_bytes), path.string(), format, origin);
}

std::string why_skipped(const Core& core) {
  return is_malformed(core) ? core.unsupported
                            : "uses " + core.unsupported + ", which is not supported";
}

const Core& find_core(std::span<const Core> cores, const std::string& name) {
  std::vector<std::string> names;
  std::vector<const Core*> found;
  for (const Core& core : cores) {
    names.push_back(printable(core.name));
    if (core.name == name || core.kernel.name == name) {
      found.push_back(&core);
    }
  }
  if (found.size() > 1) {
    throw InputError(fmt::format("{} cores are named {}; choose one, as in {}", found.size(),
                                 quote(name), quote(found[0]->name)));
  }
  if (found.empty()) {
    throw InputError(unknown_name("core", name, names));
  }
  if (is_malformed(*found[0])) {
    throw refusal_of(*found[0]);
  }
  return *found[0];
}

} // namespace ulpgauge::fpcore
