#include "ulpgauge/study/check/given.hpp"

#include <algorithm>

#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge::check {
namespace {

template <class T> T dot_of(std::span<const T> a, std::span<const T> b) {
  T sum = a[0] * b[0];
  for (std::size_t k = 1; k < a.size(); ++k) {
    sum = sum + a[k] * b[k];
  }
  return sum;
}

/// Rewrites `exact` as the form of the same rotation that lies nearest to `given`.
template <class T> void take_nearest_form(Role role, std::span<const T> given, std::span<T> exact) {
  const T along = dot_of<T>(given, exact);
  const T square = dot_of<T>(exact, exact);
  const T pi = T::pi();
  const T turn = 2 * pi;
  for (std::size_t k = 0; k < exact.size(); ++k) {
    T& x = exact[k];
    if (role == Role::quaternion) {
      x = select(along < T(0), -x, x);
    } else if (role == Role::mrp) {
      x = select(2 * along + 1 < square, -x / square, x);
    } else if (role == Role::rotation_vector) {
      x = select(along < square - pi * sqrt(square), x - turn * x / sqrt(square), x);
    } else if (role == Role::angles && exact.size() == 1) {
      x = select(given[k] > pi, turn - x, x);
    } else if (role == Role::angles) {
      x = select(given[k] - x > pi, x + turn, select(x - given[k] > pi, x - turn, x));
    }
  }
}

template <class T>
void take_nearest_forms(std::span<const Group> groups, std::span<const T> given,
                        std::span<T> exact) {
  std::size_t first = 0;
  for (const Group& group : groups) {
    const std::size_t size = group.columns.size();
    take_nearest_form(group.role, given.subspan(first, size), exact.subspan(first, size));
    first += size;
  }
}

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
    take_nearest_forms<TracedExact>(kernel.outputs,
                                    convert(kernel.outputs, values_of(given), degree), exact);
  }
  return builder.finish(nodes_of(convert(kernel.outputs, exact, 1 / degree)));
}

class GivenReference final : public OpaqueReference {
public:
  GivenReference(const Kernel& kernel, bool as_rotations)
      : plain_(kernel.reference), outputs_(kernel.outputs),
        input_count_(columns_of(kernel.inputs).size()), as_rotations_(as_rotations) {}

  [[nodiscard]] std::vector<Group> extras() const override { return plain_.extras(); }

  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> row,
                                              const Format& format) const override {
    std::vector<Interval> exact = plain_.linked_inputs(row.first(input_count_), format);
    if (as_rotations_) {
      std::vector<Interval> given;
      for (const Real& value : row.subspan(input_count_)) {
        given.emplace_back(value.is_finite() ? value : Real());
      }
      take_nearest_forms<Interval>(outputs_, given, exact);
      follow_exact_attitude(exact, given.size());
    }
    return exact;
  }

  [[nodiscard]] int top_precision(const Format& format) const override {
    return plain_.top_precision(format, ladder_for(format).top);
  }

private:
  /// An extra attitude, such as real RK4's, must stay on the side of the exact one, which is the
  /// first output: a base may contain their difference.
  void follow_exact_attitude(std::span<Interval> exact, std::size_t first_extra) const {
    for (const Group& extra : extras()) {
      if (extra.role == Role::quaternion) {
        take_nearest_form<Interval>(extra.role, exact.first(4), exact.subspan(first_extra, 4));
      }
      first_extra += extra.columns.size();
    }
  }

  KernelReference plain_;
  std::vector<Group> outputs_;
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
