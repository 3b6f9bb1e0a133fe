#include "ulpgauge/subjects/fpcore/core.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/subjects/fpcore/translator.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::fpcore {
namespace {

constexpr std::size_t max_arguments = 256;

/// What `read` makes of a property, if the core has it. Anything unsupported is traced to its key.
template <class Read>
std::optional<Tape> read_property(const Annotated& core, const std::string& key, Read read) try {
  const Datum* const value = core.find(key);
  return value != nullptr ? std::optional(read(*value)) : std::nullopt;
} catch (const Unsupported& unsupported) {
  throw Unsupported{unsupported.feature + " in " + key};
}

Tape read_meaning(Translator& translator, const Datum& spec) {
  const Tape tape = translator.number(spec, Rounding::exact);
  if (std::ranges::any_of(tape.code, [](const Instruction& instruction) {
        return instruction.rounding != Rounding::exact && can_round(instruction.op);
      })) {
    throw Unsupported{"a rounding context"};
  }
  return without_rounding(tape);
}

void translate(const Datum& arguments, const Annotated& rest, std::size_t& literal_bytes,
               Core& core) {
  const Format format = rest.format().value_or(Format::binary64());
  if (format.emax > Format::binary64().emax) {
    throw Unsupported{"an exponent range wider than binary64's"};
  }
  Translator translator(arguments.items, format, literal_bytes);
  core.kernel = {{.name = core.name,
                  .summary = "An FPCore formula",
                  .conventions = "Literals are real numbers, so their rounding counts.",
                  .default_format = format,
                  .outputs = {scalar_group("out")}}};
  for (const Datum& argument : arguments.items) {
    core.kernel.inputs.push_back(scalar_group(argument.text));
  }
  core.kernel.define(translator.number(*rest.body, Rounding::subject));
  core.kernel.precondition =
      read_property(rest, ":pre", [&](const Datum& pre) { return translator.precondition(pre); });
  if (const auto meaning = read_property(
          rest, ":spec", [&](const Datum& spec) { return read_meaning(translator, spec); })) {
    core.kernel.reference = *meaning;
  }
}

Core read_core(const Datum& form, std::size_t number, std::size_t& literal_bytes) {
  if (form.items.empty() || !form.items[0].is("FPCore")) {
    throw Malformed(form, "(FPCore (ARGUMENTS) PROPERTIES EXPRESSION) is expected here");
  }
  const bool has_identifier = form.items.size() > 1 && form.items[1].kind == Datum::Kind::atom;
  const std::size_t at = has_identifier ? 2 : 1;
  if (at >= form.items.size() || !form.items[at].is_list()) {
    throw Malformed(form, "the core has no list of arguments");
  }
  if (form.items[at].items.size() > max_arguments) {
    throw Malformed(form.items[at], fmt::format("a core has at most {} arguments", max_arguments));
  }
  const Annotated rest(form, at + 1);
  Core core{.name = has_identifier ? form.items[1].text : fmt::format("core {}", number)};
  if (const Datum* name = rest.find(":name"); name != nullptr && !name->is_list()) {
    core.name = name->text;
  }
  try {
    translate(form.items[at], rest, literal_bytes, core);
  } catch (const Unsupported& unsupported) {
    core.unsupported = unsupported.feature;
    core.kernel = {{.name = core.name}};
  }
  return core;
}

} // namespace

std::vector<Core> parse_cores(std::string_view text, const std::string& file) {
  std::vector<Core> cores;
  try {
    std::size_t literal_bytes = 0;
    for (const Datum& form : read_data(text)) {
      cores.push_back(read_core(form, cores.size() + 1, literal_bytes));
      cores.back().place = fmt::format("{}:{}", printable(file), form.line);
    }
  } catch (const Malformed& fault) {
    throw InputError(fmt::format("{}:{}:{}", printable(file), fault.line, fault.column),
                     fault.cause);
  }
  if (cores.empty()) {
    throw InputError(printable(file), "the file has no core");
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

std::vector<Core> read_cores(const std::filesystem::path& path) {
  return parse_cores(read_file(path, max_file_bytes), path.string());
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
  return *found[0];
}

} // namespace ulpgauge::fpcore
