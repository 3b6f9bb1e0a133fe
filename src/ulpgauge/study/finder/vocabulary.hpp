// What the base of some outputs may be built from. It comes from the shapes of the kernel's groups
// and from its tape, and never from its default base.
#pragma once

#include <map>
#include <optional>

#include "ulpgauge/study/finder/explorer.hpp"
#include "ulpgauge/study/finder/terms.hpp"

namespace ulpgauge::finder {

/// What an expression calls those outputs: "out", "out_q" or "out[0:3]".
std::string name_of(const Signature& kernel, Outputs outputs);

/// From a sample's values to a base's, one for each of the outputs. Nothing if it does not compile.
std::optional<Tape> base_tape(const Kernel& kernel, Outputs outputs, const std::string& base);
/// The same as a function, for one thread.
Explorer::Base base_function(const Tape& tape, Outputs outputs, const Format& format);

class Vocabulary {
public:
  /// `tape` is the model's, or null.
  Vocabulary(const Kernel& kernel, const Format& format, const Homogeneity& homogeneity,
             Outputs outputs, const Tape* tape);

  [[nodiscard]] const std::vector<Size>& sizes() const { return sizes_; }
  /// The bits of each size.
  std::vector<double> bits_at(const Sample& sample);

  /// Products that scale as the outputs do under every symmetry.
  [[nodiscard]] const std::vector<Monomial>& terms() const { return terms_; }
  /// Short products of scalars: those that no symmetry changes, and all. The shortest come first.
  [[nodiscard]] const std::vector<Monomial>& ratios() const { return ratios_; }
  [[nodiscard]] const std::vector<Monomial>& short_products() const { return short_products_; }

private:
  /// Which products are made of a size.
  enum class Use : std::uint8_t { any, short_numerators, none };

  std::optional<std::size_t> add(const Size& size, Use use);
  void add_scalar_sizes();
  void add_entrywise_sizes();
  void add_tape_terms(const Tape& tape);
  void add_shared_sizes(const Tape& tape);
  void add_products(const std::vector<Factor>& factors, const Monomial& so_far, std::size_t count,
                    std::size_t most);
  [[nodiscard]] Degree degree_of(const Monomial& monomial) const;

  const Kernel* kernel_;
  Format format_;
  const Homogeneity* homogeneity_;
  Outputs outputs_;
  Degree target_;
  std::vector<Size> sizes_;
  std::vector<Use> uses_;
  std::vector<Degree> degrees_;
  /// By text; nothing for one that cannot be used.
  std::map<std::string, std::optional<std::size_t>> places_;
  /// Every size, for every output.
  TapeBuilder builder_;
  std::vector<Node> arguments_;
  std::vector<Node> values_;
  std::optional<PointMachine> machine_;
  std::vector<Monomial> terms_;
  std::vector<Monomial> ratios_;
  std::vector<Monomial> short_products_;
};

} // namespace ulpgauge::finder
