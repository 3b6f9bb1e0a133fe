#include "ulpgauge/study/check/given.hpp"

#include <algorithm>

#include "ulpgauge/measure/nearest_form.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge::check {
namespace {

/// The kernel's meaning in the table's units and forms.
Tape given_meaning(const Kernel& kernel, const Conventions& conventions) {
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

  const auto inputs = convert(
      kernel.inputs, values_of(builder.inputs(kernel.reference.tape().input_count)), degree);
  std::vector<Node> given = builder.inputs(kernel.reference.tape().outputs.size());
  auto exact = values_of(builder.splice(kernel.reference.tape(), nodes_of(inputs)));
  if (conventions.as_rotations) {
    // A NaN is an infinite error, and must not leave the row without an exact value.
    for (Node& node : given) {
      node = select(is_finite(Traced::of(node)), Traced::of(node), Traced(0)).node();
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

Format output_format(const Kernel& kernel, const Format& format) {
  Format widest = format;
  for (std::size_t k = 0; k < columns_of(kernel.outputs).size(); ++k) {
    const Format own = kernel.subject.output_format(k, format);
    widest = widest.includes(own) ? widest : own;
  }
  return widest;
}

Kernel with_given_outputs(const Kernel& kernel, const Conventions& conventions) {
  Kernel given = kernel;
  for (const std::string& column : columns_of(kernel.outputs)) {
    given.inputs.push_back(scalar_group("given." + column));
  }
  const std::size_t width = columns_of(given.inputs).size();
  for (RoundedBase& base : given.rounded_bases) {
    base.tape.input_count = width;
  }
  if (given.precondition) {
    given.precondition->input_count = width;
  }
  given.subject = trace(width, [&](const std::vector<Traced>& row) {
    return std::span(row).subspan(columns_of(kernel.inputs).size());
  });
  given.reference =
      kernel.reference.has_tape()
          ? KernelReference(given_meaning(kernel, conventions))
          : KernelReference(std::make_shared<GivenReference>(kernel, conventions.as_rotations));
  return given;
}

} // namespace ulpgauge::check
