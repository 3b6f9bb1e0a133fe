// fault = "KIND", or { kind = "KIND", size = X } or { kind = "KIND", site = N } (docs/search.md).
#include "ulpgauge/model/fault.hpp"

#include <array>
#include <utility>

#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using Kind = InjectedFault::Kind;

constexpr std::array<std::pair<std::string_view, std::optional<Kind>>, 8> kinds{{
    {"none", std::nullopt},
    {"relative", Kind::relative},
    {"offset", Kind::offset},
    {"negated", Kind::negated},
    {"zero", Kind::zero},
    {"misplaced", Kind::misplaced},
    {"flipped_sign", Kind::flipped_sign},
    {"dropped_term", Kind::dropped_term},
}};

std::optional<Kind> read_kind(const Setting& setting) {
  const std::string wanted = setting.text();
  std::vector<std::string> names;
  for (const auto& [name, kind] : kinds) {
    if (name == wanted) {
      return kind;
    }
    names.emplace_back(name);
  }
  setting.refuse(unknown_name("fault", wanted, names));
}

} // namespace

void read_fault(const CaseSource& source, Trial& trial) {
  const std::optional<Setting> setting = source.root.find("fault");
  if (!setting) {
    return;
  }
  const bool is_table = setting->kind() == Setting::Kind::table;
  const std::optional<Kind> kind = read_kind(is_table ? setting->at("kind") : *setting);
  if (!kind) {
    return;
  }
  InjectedFault fault{*kind};
  if (fault.has_size()) {
    if (!is_table) {
      setting->refuse("this fault needs a size, as in fault = { kind = \"" + setting->text() +
                      "\", size = 1e-6 }");
    }
    fault.size = setting->at("size").number();
  }
  if (const auto site = is_table && fault.has_site() ? setting->find("site") : std::nullopt) {
    fault.site = site->count();
  }
  Kernel& kernel = trial.problem.kernel;
  kernel = at_place(setting->place(), [&] { return with_fault(kernel, fault); });
  // `check` would replay a witness on the sound subject.
  trial.is_catalogued = false;
}

} // namespace ulpgauge
