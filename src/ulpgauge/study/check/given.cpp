#include "ulpgauge/study/check/given.hpp"

#include <algorithm>

#include "ulpgauge/measure/nearest_form.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/model/running_error.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge::check {
namespace {

/// The kernel's meaning in the table's units and forms. `outputs` are the groups of the given ones.
Tape given_meaning(const Kernel& kernel, std::span<const Group> outputs,
                   const Conventions& conventions) {
  TapeBuilder builder;
  const TraceScope tracing(builder);
  const TracedExact degree = TracedExact::pi() / 180;
  const auto convert = [&](const std::vector<Group>& groups, std::vector<TracedExact> values,
                           TracedExact factor) {
    auto value = values.begin();
    for (const Group& group : groups) {
      const bool is_in_degrees = conventions.applies_to(ConventionKind::degrees, kernel, group);
      for (std::size_t k = 0; k < group.columns.size(); ++k, ++value) {
        *value = is_in_degrees ? *value * factor : *value;
      }
    }
    return values;
  };
  const auto values_of = [](const std::vector<Node>& nodes) {
    std::vector<TracedExact> values;
    std::transform(nodes.begin(), nodes.end(), std::back_inserter(values), TracedExact::of);
    return values;
  };
  const auto nodes_of = [](const std::vector<TracedExact>& values) {
    std::vector<Node> nodes;
    std::transform(values.begin(), values.end(), std::back_inserter(nodes),
                   [](TracedExact value) { return value.node(); });
    return nodes;
  };

  const auto inputs =
      convert(kernel.inputs, values_of(add_columns(builder, kernel.inputs)), degree);
  std::vector<Node> given = add_columns(builder, outputs);
  auto exact = values_of(builder.splice(kernel.reference.tape(), nodes_of(inputs)));
  if (conventions.as_rotations) {
    // A NaN is an infinite error, and must not leave the row without an exact value.
    for (Node& node : given) {
      node = select(is_finite(Traced::of(node)), TracedExact::of(node), 0).node();
    }
    take_nearest_forms<TracedExact>(kernel, convert(kernel.outputs, values_of(given), degree),
                                    exact);
  }
  return builder.finish(nodes_of(convert(kernel.outputs, exact, 1 / degree)));
}

class GivenReference final : public OpaqueReference {
public:
  GivenReference(const Kernel& kernel, bool as_rotations)
      : kernel_(kernel), input_count_(columns_of(kernel.inputs).size()),
        as_rotations_(as_rotations) {}

  [[nodiscard]] std::vector<Group> extras() const override { return kernel_.reference.extras(); }

  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> row,
                                              const Format& format) const override {
    std::vector<Interval> exact = kernel_.reference.linked_inputs(row.first(input_count_), format);
    if (as_rotations_) {
      std::vector<Interval> given;
      for (const Real& value : row.subspan(input_count_)) {
        given.emplace_back(value.is_finite() ? value : Real());
      }
      take_nearest_forms<Interval>(kernel_, given, exact);
    }
    return exact;
  }

  [[nodiscard]] int top_precision(const Format& format) const override {
    return kernel_.reference.top_precision(format, ladder_for(format).top);
  }

private:
  Kernel kernel_;
  std::size_t input_count_;
  bool as_rotations_;
};

} // namespace

Kernel with_given_outputs(const Kernel& kernel, const Format& format,
                          const Conventions& conventions) {
  Kernel given = kernel;
  given.uncertainties.clear(); // Their deviations are no longer the last columns.
  const std::vector<std::string> columns = columns_of(kernel.outputs);
  const std::vector<Format> formats = output_formats(kernel, format);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    Group& group = given.inputs.emplace_back(scalar_group("given." + columns[k]));
    group.format = formats[k] == format ? std::nullopt : std::optional(formats[k]);
  }
  const std::size_t width = columns_of(given.inputs).size();
  for (RoundedBase& base : given.rounded_bases) {
    base.tape.input_count = width;
  }
  for (std::optional<Tape>* conditions : {&given.precondition, &given.termination}) {
    if (*conditions) {
      (*conditions)->input_count = width;
    }
  }
  TapeBuilder builder;
  const std::vector<Node> row = add_columns(builder, given.inputs);
  given.subject = builder.finish(std::span(row).last(columns.size()));
  given.reference =
      kernel.reference.has_tape()
          ? KernelReference(
                given_meaning(kernel, std::span(given.inputs).last(columns.size()), conventions))
          : KernelReference(std::make_shared<GivenReference>(kernel, conventions.as_rotations));
  return given;
}

Tape given_running_error(Kernel kernel, const Kernel& given, Conventions conventions) {
  kernel.reference = running_error_of(kernel);
  conventions.as_rotations = false;
  return given_meaning(kernel, std::span(given.inputs).subspan(kernel.inputs.size()), conventions);
}

} // namespace ulpgauge::check
