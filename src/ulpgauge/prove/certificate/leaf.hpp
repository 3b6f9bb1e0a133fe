// The bound that the checker finds for one output on a box (proofs/certificate/Ratio.v).
#pragma once

#include "ulpgauge/prove/certificate/passes.hpp"

namespace ulpgauge::certificate {

class LeafBound {
public:
  LeafBound(const Output& output, const Format& format);

  /// The least `ulps` that the checker accepts there; infinite if there is none.
  double operator()(std::span<const Range> box);

private:
  Range ratio(Form error);
  Range cover(Node node, bool by_root, Terms& terms);
  Range cover_both(const Step& step, bool by_root, Terms& terms);
  Range take_input(Node node, Terms& terms) const;
  [[nodiscard]] Range values(Node node) const { return base_.cells()[node].values.plain(); }

  Passes subject_;
  Passes base_;
  std::vector<Range> ranges_;
  std::size_t visits_ = 0;
};

/// Puts second, where the checker looks for it, each factor of the base that reads neither a scaled
/// input nor tiny.
void order_factors(Output& output);

} // namespace ulpgauge::certificate
