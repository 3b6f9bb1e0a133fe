#include "ulpgauge/subjects/skeleton/chain/kernel.hpp"

#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/subjects/skeleton/chain/references.hpp"

namespace ulpgauge::chain {
namespace {

template <class T> std::vector<Interval> exact_outputs(const Skeleton<T>& skeleton, Target target) {
  std::map<std::size_t, ExactMatrix> worlds;
  const std::size_t last = skeleton.links.size() - 1;
  visit_exact_worlds(skeleton.links, [&](std::size_t n, const ExactMatrix& world) {
    if (n == last || std::ranges::count(skeleton.slots, n, &Skeleton<T>::Slot::link) != 0) {
      worlds.emplace(n, world);
    }
  });
  std::vector<Interval> outputs(target == Target::vertex ? 3 : 0);
  ExactMatrix matrix = worlds.at(last);
  for (const auto& slot : skeleton.slots) {
    matrix = worlds.at(slot.link).times(convert<Interval>(slot.inverse_bind));
    for (std::size_t r = 0; r < outputs.size(); ++r) {
      Interval moved = matrix.at(r, 3);
      for (std::size_t c = 0; c < 3; ++c) {
        moved = moved + matrix.at(r, c) * convert<Interval>(skeleton.position[c]);
      }
      outputs[r] = outputs[r] + convert<Interval>(slot.weight) * moved;
    }
  }
  const Window window = window_of(target);
  for (std::size_t r = 0; r < window.rows && target != Target::vertex; ++r) {
    for (std::size_t c = window.first_column; c < window.end_column; ++c) {
      outputs.push_back(matrix.at(r, c));
    }
  }
  return outputs;
}

template <class T>
std::vector<Interval> enclose_carries(const Tape& tape, const Evaluation<T>& sample,
                                      const Format& format) {
  IntervalMachine machine(tape, format);
  const auto step = [&](const auto& link, auto inherited, auto carried) {
    machine.load(link);
    machine.enclose(inherited);
    std::ranges::move(machine.outputs(), carried.begin());
    return true;
  };
  return sample.template run_carries<Real, Interval>(tape.outputs.size(), step);
}

template <class T> Evaluation<T> evaluate(const Setup& setup, std::span<const Real> inputs) {
  Evaluation<T> sample;
  sample.run(setup, convert_all<double>(inputs));
  return sample;
}

/// By Target.
constexpr std::array corrected_bases{"corrected_chain_base", "corrected_linear_base",
                                     "corrected_slot_base", "corrected_vertex_base"};

class ChainSubject final : public OpaqueSubject {
public:
  explicit ChainSubject(std::shared_ptr<const Setup> setup) : setup_(std::move(setup)) {}

  [[nodiscard]] std::vector<Real> run(std::span<const Real> inputs,
                                      const Format& format) const override {
    return format == Format::binary32()
               ? convert_all<Real>(evaluate<float>(*setup_, inputs).outputs)
               : convert_all<Real>(evaluate<SoftFloat>(*setup_, inputs).outputs);
  }

  [[nodiscard]] std::optional<AffineChain> as_affine_chain() const override {
    const Target target = setup_->target;
    std::optional<AffineChain> chain = setup_->limits;
    if (!chain || setup_->against_original ||
        (target != Target::translation && target != Target::linear)) {
      return std::nullopt;
    }
    chain->base = corrected_bases.at(static_cast<std::size_t>(target));
    return chain;
  }

private:
  std::shared_ptr<const Setup> setup_;
};

class ChainReference final : public OpaqueReference {
public:
  explicit ChainReference(std::shared_ptr<const Setup> setup) : setup_(std::move(setup)) {}

  [[nodiscard]] std::vector<Group> extras() const override {
    std::vector<Group> groups;
    for (const auto& names : {base_names(setup_->target), setup_->carries.names}) {
      for (const std::string& name : names) {
        groups.push_back(scalar_group(name));
      }
    }
    return groups;
  }

  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> inputs,
                                              const Format& format) const override {
    return format == Format::binary32()
               ? enclosures_of(evaluate<float>(*setup_, inputs), format)
               : enclosures_of(evaluate<SoftFloat>(*setup_, inputs), format);
  }

  /// Uneven scales can cost a bit a link.
  [[nodiscard]] int top_precision(const Format& format) const override {
    return ladder_for(format, 8192, 4).top;
  }

private:
  template <class T>
  [[nodiscard]] std::vector<Interval> enclosures_of(const Evaluation<T>& sample,
                                                    const Format& format) const {
    const Skeleton<T>& skeleton = sample.skeleton;
    std::vector<Interval> values(sample.outputs.size(), Interval::undefined());
    if (setup_->against_original) {
      values = convert_all<Interval>(sample.expected);
    } else if (std::all_of(skeleton.links.begin(), skeleton.links.end(),
                           [](const auto& link) { return all_finite(link.local); }) &&
               std::all_of(skeleton.slots.begin(), skeleton.slots.end(),
                           [](const auto& slot) { return all_finite(slot.inverse_bind); })) {
      values = exact_outputs(skeleton, setup_->target);
    }
    for (const Wide<T>& base : sample.bases) {
      values.push_back(convert<Interval>(base));
    }
    if (!setup_->carries.names.empty()) {
      const std::vector<Interval> carries = enclose_carries(setup_->carries.step, sample, format);
      values.insert(values.end(), carries.begin(), carries.end());
    }
    return values;
  }

  std::shared_ptr<const Setup> setup_;
};

} // namespace

std::vector<std::string> kernel_names() {
  return {"chain", "chain_linear", "skin_slot", "skinned_vertex"};
}

Kernel make_kernel(std::shared_ptr<const Setup> setup, std::vector<Group> inputs) {
  const Target target = setup->target;
  const auto number = static_cast<std::size_t>(target);
  constexpr std::array summaries{"The world translation at the end of a chain",
                                 "The linear part of the world matrix at the end of a chain",
                                 "A joint's world matrix times its inverse bind matrix",
                                 "A vertex skinned to weighted slots"};

  const bool is_point = target == Target::translation || target == Target::vertex;
  Kernel kernel{{.name = kernel_names()[number] + (setup->against_original ? "_rescaled" : ""),
                 .summary = summaries.at(number),
                 .conventions = "Matrices are affine and act on columns. A root has depth 0.",
                 .default_format = Format::binary32(),
                 .inputs = std::move(inputs),
                 .outputs = {is_point ? vector_group("out", "xyz")
                                      : matrix_group("out", window_of(target).rows)},
                 .default_base = corrected_bases.at(number),
                 .default_ulps = 3.000001}};
  kernel.subject = KernelSubject(std::make_shared<ChainSubject>(setup));
  kernel.reference = KernelReference(std::make_shared<ChainReference>(std::move(setup)));
  return kernel;
}

} // namespace ulpgauge::chain
