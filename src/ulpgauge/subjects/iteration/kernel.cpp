#include "ulpgauge/subjects/iteration/kernel.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/io/table/input_rows.hpp"
#include "ulpgauge/measure/exact_orbit.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/model/populations.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/iteration/feeds.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::iteration {
namespace {

using Names = std::vector<std::string>;

bool is_state(const Iteration& iteration, std::size_t input) {
  return std::ranges::count(iteration.feeds, input) != 0;
}

/// Its place in a row of the measurements, if an input is one.
std::optional<std::size_t> cell_of(const Iteration& iteration, std::size_t input) {
  const auto found = std::ranges::find(iteration.measurements, input);
  return found == iteration.measurements.end()
             ? std::nullopt
             : std::optional<std::size_t>(found - iteration.measurements.begin());
}

/// A table that has only some columns of a vector has most likely misspelt the others.
void refuse_partial_groups(const Iteration& iteration) {
  for (const auto& [group, first] : slots_of(iteration.step.inputs)) {
    Names measured;
    Names missing;
    for (std::size_t k = 0; k < group->columns.size(); ++k) {
      if (!is_state(iteration, first + k)) {
        (cell_of(iteration, first + k) ? measured : missing).push_back(group->columns[k]);
      }
    }
    if (!measured.empty() && !missing.empty()) {
      throw InputError(fmt::format("the table has the column {}, but not {} of the same group",
                                   quote(measured[0]), quote(missing[0])));
    }
  }
}

/// The reader's advice names --columns, which here is for another table.
InputRows read_table(const KernelRequest& request, const std::vector<TableColumn>& columns) {
  const IterationRequest& asked = *request.iteration;
  try {
    return read_input_rows(request.folder, asked.measurements, columns, asked.measurement_columns,
                           asked.count);
  } catch (const InputError& error) {
    std::string message = error.what();
    if (const std::size_t flag = message.rfind("--columns"); flag != std::string::npos) {
      message.insert(flag + 2, "measurement-");
    }
    throw InputError(message);
  }
}

/// Gives the notes of the table's reader.
std::string read_measurements(const KernelRequest& request, Iteration& iteration) {
  const Kernel& step = iteration.step;
  const std::vector<TableColumn> all =
      table_columns(step.inputs, request.format.value_or(step.default_format));
  std::vector<TableColumn> wanted;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (!is_state(iteration, k)) {
      wanted.push_back(all[k]);
    }
  }
  if (wanted.empty()) {
    throw InputError("an output feeds every input, so none can come from a table");
  }
  const std::string& file = request.iteration->measurements;
  InputRows table = read_table(request, wanted);
  if (table.rows.size() < iteration.count) {
    throw InputError(printable(file),
                     fmt::format("each of the {} steps takes a row, but the table has only {}",
                                 iteration.count, table.rows.size()));
  }
  iteration.measurements = map_vector(table.columns, [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(all, name, &TableColumn::name) - all.begin());
  });
  iteration.rows = std::make_shared<const std::vector<std::vector<Real>>>(std::move(table.rows));
  at_place(printable(file), [&] { refuse_partial_groups(iteration); });
  return table.notes;
}

std::vector<Group> without_measurements(const Iteration& iteration) {
  std::vector<Group> groups;
  for (const auto& [group, first] : slots_of(iteration.step.inputs)) {
    Group rest{group->name, {}, {}, Role::plain, group->format};
    for (std::size_t k = 0; k < group->columns.size(); ++k) {
      if (!cell_of(iteration, first + k)) {
        rest.columns.push_back(group->columns[k]);
      }
    }
    rest.shape = {rest.columns.size(), 1};
    if (!rest.columns.empty()) {
      groups.push_back(rest.columns == group->columns ? *group : rest);
    }
  }
  return groups;
}

/// A tape on the step's inputs as one on the run's, at the first step.
Tape at_first_step(const Tape& tape, const Iteration& iteration, std::span<const Group> inputs) {
  TapeBuilder builder;
  std::vector<Node> arguments = add_columns(builder, inputs);
  TapeBuilder columns;
  const std::vector<Node> all = add_columns(columns, iteration.step.inputs);
  for (std::size_t k = 0; k < iteration.measurements.size(); ++k) {
    const std::size_t column = iteration.measurements[k];
    arguments.insert(
        arguments.begin() + static_cast<std::ptrdiff_t>(column),
        builder.literal(to_hex(iteration.rows->front()[k]), columns.at(all[column]).rounding));
  }
  return builder.finish(builder.splice(tape, arguments));
}

/// An opaque subject's outputs have the formats of their groups, and not those of a tape.
std::vector<Group> outputs_with_formats(const Kernel& step) {
  std::vector<Group> groups = step.outputs;
  for (std::size_t g = 0, next = 0; g < groups.size() && step.subject.has_tape(); ++g) {
    const Tape& tape = step.subject.tape();
    std::vector<Format> fixed;
    for (std::size_t k = 0; k < groups[g].columns.size(); ++k) {
      if (const Rounding rounding = tape.code[tape.outputs[next++]].rounding; is_fixed(rounding)) {
        fixed.push_back(format_of(rounding, step.default_format));
      }
    }
    if (fixed.size() == groups[g].columns.size()) {
      groups[g].format = widest_format(fixed);
    }
  }
  return groups;
}

/// An output that feeds nothing may be a part of the state whose name does not match.
std::string note_on_spare_outputs(const Iteration& iteration) {
  Names spare;
  for (const auto& [group, first] : slots_of(iteration.step.outputs)) {
    const auto feeds = std::span(iteration.feeds).subspan(first, group->columns.size());
    if (std::ranges::none_of(feeds, [](const auto& input) { return input.has_value(); })) {
      spare.push_back(group->name);
    }
  }
  return spare.empty() ? "" : printable("note: no input is fed by " + join(spare, ", ")) + '\n';
}

std::string describe(const Iteration& iteration) {
  const Names inputs = columns_of(iteration.step.inputs);
  const Names pairs = map_vector(name_feeds(iteration.step, iteration.feeds), [](const auto& feed) {
    return feed.first + " becomes " + feed.second;
  });
  const Names measured =
      map_vector(iteration.measurements, [&](std::size_t k) { return inputs[k]; });
  return fmt::format("It runs {} times, and each time {}{}.", iteration.count, join(pairs, ", "),
                     measured.empty() ? ""
                                      : ", and a row of the table gives " + join(measured, " "));
}

Kernel kernel_of(const Iteration& iteration) {
  const Kernel& step = iteration.step;
  Kernel run{{.name = step.name,
              .summary = step.summary,
              .conventions =
                  step.conventions + (step.conventions.empty() ? "" : " ") + describe(iteration),
              .default_format = step.default_format,
              .inputs = without_measurements(iteration),
              .outputs = outputs_with_formats(step),
              .definitions = step.definitions,
              .has_fault = step.has_fault},
             iterated_subject(iteration),
             iterated_reference(iteration)};
  if (step.precondition) {
    run.precondition = at_first_step(*step.precondition, iteration, run.inputs);
  }
  for (const RoundedBase& base : step.rounded_bases) {
    run.rounded_bases.push_back({base.name, at_first_step(base.tape, iteration, run.inputs)});
  }
  // The step's own tolerance is for one step. This one lets the errors of the steps add up.
  std::string steps = std::to_string(iteration.count);
  if (std::ranges::count(run.inputs, "steps", &Group::name) == 0) {
    run.definitions["steps"] = std::exchange(steps, "steps");
  }
  run.default_base = steps + " * (max(abs(out)) + tiny)";
  return run;
}

/// The same check on rows that lack the measurements. Those come from the table, row after row.
TapeCheck with_measurements(const TapeCheck& check, const Iteration& iteration) {
  const Names inputs = columns_of(iteration.step.inputs);
  const auto cells = map_vector(check.columns, [&](const std::string& name) {
    return cell_of(iteration,
                   static_cast<std::size_t>(std::ranges::find(inputs, name) - inputs.begin()));
  });
  TapeCheck rest;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (!cells[k]) {
      rest.columns.push_back(check.columns[k]);
    }
  }
  rest.run = [run = check.run, cells, table = iteration.rows](auto given) {
    std::vector<std::vector<Real>> rows;
    for (const std::vector<Real>& row : given) {
      const std::vector<Real>& measured = (*table)[rows.size() % table->size()];
      auto next = row.begin();
      rows.push_back(
          map_vector(cells, [&](const auto& cell) { return cell ? measured[*cell] : *next++; }));
    }
    run(rows);
  };
  return rest;
}

} // namespace

std::uint64_t checked_count(std::uint64_t count) {
  if (count == 0 || count > max_count) {
    throw InputError(fmt::format("a run has from 1 to {} steps", max_count));
  }
  return count;
}

void apply(const KernelRequest& request, ResolvedKernel& resolved) {
  if (!request.iteration) {
    return;
  }
  const Kernel& step = resolved.kernel;
  if (!step.reference.has_tape()) {
    throw InputError(quote(step.name) + " is a whole run already; iterate one step of it");
  }
  Iteration iteration{step, checked_count(request.iteration->count),
                      find_feeds(step, request.iteration->feeds)};
  if (const std::string& file = request.iteration->measurements; !file.empty()) {
    resolved.notes +=
        at_place("the measurements", [&] { return read_measurements(request, iteration); });
    resolved.files.push_back(file);
    for (TapeCheck& check : resolved.checks) {
      check = with_measurements(check, iteration);
    }
  }
  resolved.notes += note_on_spare_outputs(iteration);
  resolved.kernel = kernel_of(iteration);
}

} // namespace ulpgauge::iteration
