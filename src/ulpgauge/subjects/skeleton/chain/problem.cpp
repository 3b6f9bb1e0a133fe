#include "ulpgauge/subjects/skeleton/chain/problem.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/subjects/skeleton/chain/inputs.hpp"
#include "ulpgauge/subjects/skeleton/chain/kernel.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using chain::CarryText;
using chain::Rescaling;

constexpr std::size_t most_carries = 32;

void read_rescaling(const Setting& inputs, chain::Setup& setup) {
  if (const auto rescale = inputs.find("rescale")) {
    setup.rescaling =
        static_cast<Rescaling>(rescale->choice("rescale", {"none", "document", "fold"}));
  } else if (const auto factor = inputs.find("factor")) {
    factor->refuse(R"(a factor needs rescale = "document" or "fold")");
  }
  setup.against_original = setup.rescaling != Rescaling::none;
  if (const auto against = inputs.find("against")) {
    setup.against_original = against->choice("against", {"exact", "original"}) == 1;
    if (setup.against_original && setup.rescaling == Rescaling::none) {
      against->refuse(R"(against = "original" needs rescale = "document" or "fold")");
    }
  }
}

bool is_identifier(const std::string& name) {
  const auto is_letter = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  };
  return !name.empty() && is_letter(name[0]) && std::all_of(name.begin(), name.end(), [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9');
  });
}

void add_carries(const Setting& table, const std::vector<std::string>& taken,
                 std::vector<CarryText>& texts) {
  const auto carries = table.find("carry");
  for (const Setting& carry : carries ? carries->entries() : std::vector<Setting>()) {
    const std::string& name = carry.key();
    if (!is_identifier(name) || std::count(taken.begin(), taken.end(), name) != 0 ||
        name.starts_with("out_") || name.starts_with("computed_")) {
      carry.refuse(quote(name) + " is taken, or is not a name; give the carry another");
    }
    const auto same = std::find_if(texts.begin(), texts.end(),
                                   [&](const CarryText& text) { return text.name == name; });
    if (same == texts.end()) {
      texts.push_back({name, carry.text(), carry.place()});
    } else if (same->expression != carry.text()) {
      carry.refuse(fmt::format("{} has another recurrence at {}; all claims share the carries, so "
                               "give this one another name",
                               quote(name), same->place));
    }
    if (texts.size() > most_carries) {
      carry.refuse(fmt::format("there are more than the limit of {} carries", most_carries));
    }
  }
}

chain::Carries read_carries(const Setting& root, chain::Target target,
                            std::span<const Group> inputs) {
  std::vector<std::string> taken = chain::base_names(target);
  taken.insert(taken.end(),
               {"out", "computed", "ulp", "eps", "tiny", "huge", "pi", "and", "or", "not"});
  for (const Group& group : inputs) {
    taken.push_back(group.name);
    taken.insert(taken.end(), group.columns.begin(), group.columns.end());
  }
  std::vector<CarryText> texts;
  add_carries(root, taken, texts);
  for (const char* key : {"claim", "finding"}) {
    for (const Setting& item : root.all_under(key)) {
      add_carries(item, taken, texts);
    }
  }
  return chain::compile_carries(texts);
}

/// The coordinates are the kernel's inputs themselves.
Domain domain_of(const std::vector<Coordinate>& coordinates) {
  TapeBuilder builder;
  Domain domain{.coordinates = coordinates,
                .recipe = builder.finish(builder.inputs(coordinates.size()))};
  for (const Coordinate& coordinate : coordinates) {
    domain.box.push_back(coordinate.range);
  }
  return domain;
}

/// A run is a function of its file, seed and samples, so running it again shows the same witness.
Replay replay_of(const CaseSource& source) {
  Replay replay{Replay::Verb::run, printable(source.file.string())};
  for (const std::string key : {"samples", "seed"}) {
    if (const auto value = source.root.find(key)) {
      replay.options.insert(replay.options.end(), {"--" + key, std::to_string(value->count())});
    }
  }
  return replay;
}

} // namespace

bool chain::read_problem(const CaseSource& source, Trial& trial) {
  const Setting& root = source.root;
  const Setting inputs = root.find("inputs").value_or(root.sibling_table());
  const auto kernel = root.find("kernel");
  const auto outer_models = root.find("models");
  const auto models = inputs.find("models") ? inputs.find("models") : outer_models;
  const std::vector<std::string> names = chain::kernel_names();
  if (!models && (!kernel || std::count(names.begin(), names.end(), kernel->text()) == 0)) {
    return false;
  }
  if (outer_models && inputs.find("models")) {
    outer_models->refuse("models is given both here and under [inputs]");
  }
  if (kernel && std::count(names.begin(), names.end(), kernel->text()) == 0) {
    kernel->refuse("with models, the kernel must be one of " + join(names, ", "));
  }

  const auto setup = std::make_shared<chain::Setup>();
  setup->target = static_cast<chain::Target>(kernel ? kernel->choice("kernel", names) : 0);
  read_rescaling(inputs, *setup);
  Problem& problem = trial.problem;
  problem.format = read_format(source, Format::binary32());
  chain::Inputs read =
      models ? chain::read_models(inputs, *models, source.folder, setup->target, trial)
             : chain::read_population(inputs, setup->target, problem.format);
  setup->source = read.source;
  setup->limits = read.limits;
  setup->carries = read_carries(root, setup->target, read.groups);

  problem.kernel = chain::make_kernel(setup, std::move(read.groups));
  problem.domain = domain_of(read.coordinates);
  problem.filter = chain::make_fast_filter(setup, problem.kernel);
  trial.replay = replay_of(source);
  return true;
}

} // namespace ulpgauge
