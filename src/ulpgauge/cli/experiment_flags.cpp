#include "ulpgauge/cli/experiment_flags.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/cli/input_flags.hpp"
#include "ulpgauge/cli/kernel_flags.hpp"
#include "ulpgauge/cli/proof_flags.hpp"
#include "ulpgauge/model/input_error.hpp"
#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::uint64_t most_threads = 1024;

/// A relative path that starts from one folder, as one that starts from another.
class PathMover {
public:
  PathMover(const fs::path& from, const fs::path& to) : from_(whole(from)), to_(whole(to)) {}

  [[nodiscard]] std::string path(const std::string& text) const {
    return from_ == to_ || fs::path(text).is_absolute()
               ? text
               : (from_ / text).lexically_normal().lexically_proximate(to_).string();
  }

  /// FILE#NAME, or a built-in kernel.
  [[nodiscard]] std::string kernel(const std::string& text) const {
    const std::string file = file_of(text);
    return is_kernel_file(text) ? path(file) + text.substr(file.size()) : text;
  }

  /// A compiler's flags, of which those for headers and libraries hold paths.
  [[nodiscard]] Words flags(Words words) const {
    for (std::size_t k = 0; k < words.size(); ++k) {
      for (const std::string flag : {"-I", "-L", "-isystem", "-iquote", "-idirafter", "-include"}) {
        if (words[k] == flag && k + 1 < words.size()) {
          ++k;
          words[k] = path(words[k]);
        } else if (words[k].starts_with(flag) && words[k] != flag) {
          words[k] = flag + path(words[k].substr(flag.size()));
        }
      }
    }
    return words;
  }

  [[nodiscard]] std::string command(const std::string& text) const {
    Words words = split(text, ' ');
    if (words[0].find('/') != std::string::npos) {
      // Without a slash it would be looked for in PATH.
      words[0] = (fs::path(".") / path(words[0])).string();
    }
    return join(flags(words), " ");
  }

private:
  static fs::path whole(const fs::path& folder) {
    return fs::weakly_canonical(fs::absolute(folder / ".")) / "";
  }

  fs::path from_;
  fs::path to_;
};

/// Applies `move` to the text, or to the list of texts, under a key, if there is one.
template <class Move>
void move_texts(ExperimentDraft& draft, const std::string& table, const char* key, Move move) {
  for (ExperimentDraft::Entry entry : draft.entries(table)) {
    if (entry.key == key) {
      const Setting holder = Setting::parse("value = " + entry.value, entry.origin);
      const Words texts =
          map_vector(move(map_vector(holder.all_under("value"), &Setting::text)), toml_string);
      entry.value = holder.at("value").kind() == Setting::Kind::list ? toml_list(texts) : texts[0];
      draft.set(table, entry);
    }
  }
}

/// The flags that stand for keys, but for --input. Their paths start from the working folder.
void set_keys(ExperimentDraft& draft, const Arguments& arguments, const KernelRequest& request) {
  const PathMover mover("", draft.folder());
  const auto set = [&](const char* flag, const char* table, const char* key, auto value) {
    if (arguments.has(flag)) {
      draft.set(table, {key, value(flag), flag});
    }
  };
  const auto text = [&](const char* flag) { return toml_string(arguments.text(flag)); };
  const auto count = [&](const char* flag) { return std::to_string(*arguments.count(flag)); };
  set("--cflag", "", "cflags",
      [&](auto) { return toml_list(map_vector(mover.flags(request.cflags), toml_string)); });
  set("--meaning", "", "meaning", [&](auto) { return toml_string(mover.kernel(request.meaning)); });
  set("--build", "", "build", [&](auto) { return toml_string(mover.command(request.build)); });
  set("--iterate", "", "iterate", count);
  set("--measurements", "", "measurements",
      [&](const char* flag) { return toml_string(mover.path(arguments.text(flag))); });
  set("--measurement-columns", "", "measurement_columns", text);
  for (const auto& [output, input] : assignments(arguments, "--feed", "OUTPUT=INPUT")) {
    draft.set("feed", {output, toml_string(input), "--feed"});
  }
  set("--format", "", "format", text);
  set("--samples", "", "samples", count);
  set("--seed", "", "seed", count);
  set("--fused", "", "fused", text);
  set("--libm-ulps", "", "libm_ulps",
      [&](const char* flag) { return toml_number(arguments.text(flag)); });
  for (const auto& [group, role] : request.roles) {
    draft.set("roles", {group, toml_string(role), "--role"});
  }
  for (const auto& [name, value] : request.integers) {
    draft.set("inputs", {name, std::to_string(value), "--integer"});
  }
  for (const std::string& error : arguments.list("--input-error")) {
    const auto [name, size] =
        at_place("--input-error", [&] { return DeclaredError::parse(error); });
    Words parts;
    for (const auto& [kind, amount] :
         {std::pair{"ulps", size.ulps}, {"rel", size.rel}, {"abs", size.abs}}) {
      if (amount != 0) {
        parts.push_back(fmt::format("{} = {}", kind, toml_number(fmt::format("{}", amount))));
      }
    }
    draft.set("input_error", {name, "{ " + (parts.empty() ? "ulps = 0" : join(parts, ", ")) + " }",
                              "--input-error"});
  }
  set("--search", "search", "evaluations", count);
  set("--effort", "proof", "effort", count);
}

Fields assume_inputs(const std::string& kernel, const KernelRequest& request, Fields given) {
  const ResolvedKernel named = resolve_with_integers(kernel, request, given);
  return assumed_inputs(named, request.format.value_or(named.kernel.default_format), given);
}

/// The most that one sample takes: those of an iteration, or of a trajectory.
double steps_of(const Problem& problem) {
  const Iteration* const iteration = problem.kernel.subject.as_iteration();
  double steps = iteration != nullptr ? static_cast<double>(iteration->count) : 1;
  for (const auto& [group, first] : slots_of(problem.kernel.inputs)) {
    if (group->role == Role::count && group->name == "steps") {
      steps = std::max(steps, problem.domain.box[first].hi);
    }
  }
  return steps;
}

/// Fills in what neither a flag nor the file says. A sample of a run costs all its steps, so a long
/// run gets fewer.
void set_effort(ExperimentDraft& draft, const DefaultEffort& effort, double steps) {
  constexpr double steps_at_full_effort = 10;
  const auto usual = [&](std::uint64_t count) {
    const double scaled =
        static_cast<double>(count) * steps_at_full_effort / std::max(steps, steps_at_full_effort);
    return fmt::format("{:.0f}", std::ceil(scaled));
  };
  // A table's rows, or a model's poses, are the samples.
  if (!draft.has("", "samples") && !draft.has("inputs", "table") && !draft.has("", "models") &&
      !draft.has("inputs", "models")) {
    draft.set("", {"samples", usual(effort.samples)});
  }
  if (!draft.has("search", "evaluations")) {
    draft.set("search", {"evaluations", usual(effort.search_evaluations)});
  }
}

} // namespace

ResolvedKernel resolve_with_integers(const std::string& kernel, KernelRequest request,
                                     Fields& given) {
  request.has_spare_integers = true;
  for (const auto& [name, value] : given) {
    const std::optional<Rational> number = parse_rational(value);
    if (value == "true" || value == "false") {
      request.integers.emplace(name, value == "true" ? 1 : 0);
    } else if (number && number->get_den() == 1 && number->get_num().fits_slong_p()) {
      request.integers.emplace(name, number->get_num().get_si());
    }
  }
  ResolvedKernel named = resolve_only_kernel(kernel, request);
  std::erase_if(given, [&](const auto& input) { return named.integers.contains(input.first); });
  return named;
}

std::vector<Parameter> with_experiment_flags(std::vector<Parameter> parameters) {
  using enum Parameter::Kind;
  parameters.insert(parameters.end(),
                    {{repeated_option, "--input",
                      "For a group or a column: x=LO,HI or x=LO,HI,log[,signed] or x=VALUE, or a "
                      "population such as q=rotations"},
                     {repeated_option, "--input-error",
                      "The error that an input already carries: x=ulps:0.5, x=rel:R or x=abs:A"},
                     {option, "--format", format_help},
                     {option, "--samples", "How many random inputs to try"},
                     {option, "--search", "How many inputs each search for the worst may try"},
                     {option, "--seed", "Which inputs (default: 1)"},
                     {option, "--threads", "Threads (default: all cores)"}});
  return with_proof_flags(with_kernel_flags(std::move(parameters)));
}

FlaggedExperiment experiment_of(const Arguments& arguments, const std::string& kernel,
                                const DefaultEffort& effort) {
  const bool is_file = lower_case(kernel).ends_with(".toml");
  FlaggedExperiment flagged{is_file ? ExperimentDraft::read(kernel) : ExperimentDraft(kernel)};
  ExperimentDraft& draft = flagged.draft;
  if (!draft.entries("vary").empty()) {
    throw InputError(draft.entries("vary").front().origin,
                     "this verb takes one case, so leave [vary] out");
  }
  if (!is_file) {
    draft.set("", {"kernel", toml_string(kernel)});
  }
  const KernelRequest request = kernel_request(arguments);
  const Fields given = assignments(arguments, "--input", "NAME=LO,HI or NAME=VALUE");
  for (const auto& [name, value] : given) {
    draft.set("inputs", input_entry(name, value));
  }
  if (!is_file) {
    flagged.assumed = assume_inputs(kernel, request, given);
  }
  Words assumed;
  for (const auto& [name, value] : flagged.assumed) {
    draft.set("inputs", input_entry(name, value));
    assumed.push_back(printable("--input " + shell_word(name + '=' + value)));
  }
  set_keys(draft, arguments, request);

  // Only the problem tells how long its runs are.
  const ExperimentDraft without_effort = draft;
  set_effort(draft, effort, 1);
  flagged.experiment = draft.load(read_named_problem);
  if (const double steps = steps_of(flagged.trial().problem); steps > 1) {
    draft = without_effort;
    set_effort(draft, effort, steps);
    flagged.experiment = draft.load(read_named_problem);
  }
  if (!assumed.empty()) {
    fmt::print(stderr, "note: some inputs have no range, so this is assumed: {}\n",
               join(assumed, " "));
  }
  fmt::print(stderr, "{}", flagged.trial().notes);
  return flagged;
}

std::string text_to_save(ExperimentDraft draft, const fs::path& file) {
  const PathMover mover(draft.folder(), file.parent_path());
  const auto each = [&](auto move) {
    return [&mover, move](const Words& texts) {
      return map_vector(texts, [&](const std::string& text) { return (mover.*move)(text); });
    };
  };
  move_texts(draft, "", "kernel", each(&PathMover::kernel));
  move_texts(draft, "", "meaning", each(&PathMover::kernel));
  move_texts(draft, "", "build", each(&PathMover::command));
  move_texts(draft, "", "cflags", [&](const Words& flags) { return mover.flags(flags); });
  move_texts(draft, "", "measurements", each(&PathMover::path));
  move_texts(draft, "", "models", each(&PathMover::path));
  move_texts(draft, "inputs", "models", each(&PathMover::path));
  move_texts(draft, "inputs", "table", each(&PathMover::path));
  return draft.text();
}

unsigned threads_of(const Arguments& arguments, const Ranks& ranks) {
  const std::uint64_t threads = arguments.count("--threads").value_or(default_threads(ranks));
  if (threads == 0 || threads > most_threads) {
    throw InputError("--threads", fmt::format("must be from 1 to {}", most_threads));
  }
  return static_cast<unsigned>(threads);
}

} // namespace ulpgauge::cli
