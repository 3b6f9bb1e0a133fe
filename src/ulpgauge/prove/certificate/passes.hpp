// The checker's two passes over a tape (proofs/certificate/Forward.v and Backward.v).
#pragma once

#include "ulpgauge/prove/certificate/forms.hpp"
#include "ulpgauge/prove/certificate/statement.hpp"

namespace ulpgauge::certificate {

struct Slope {
  Node operand = 0;
  Form factor;
};

/// What is known of an instruction throughout a box.
struct Cell {
  bool is_known = false;
  Form values{Range()};
  bool is_exact = false;
  Form local;
  std::vector<Slope> slopes;
};

class Passes {
public:
  Passes(Steps steps, const Format& format, bool rounds, std::vector<bool> scaled);

  /// `ranges` is that of tiny, and then the box.
  void forward(std::span<const Range> ranges);
  /// The result's error, in units of u.
  Form backward();

  [[nodiscard]] const FormatLimits& limits() const { return limits_; }
  [[nodiscard]] const Steps& steps() const { return steps_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

private:
  void literal(const Rational& number, const Format& format, Cell& cell) const;
  void operate(const Step& step, Cell& cell) const;
  void round_operation(const Step& step, Cell& cell) const;
  void root(Node operand, Cell& cell) const;
  void select(const Step& step, Cell& cell) const;
  void round(const Kind& kind, const Form& z, Cell& cell) const;
  void add_slope(Node operand, const Form& factor, Cell& cell) const;

  Steps steps_;
  FormatLimits limits_;
  bool rounds_;
  std::vector<bool> scaled_;
  std::span<const Range> ranges_;
  std::vector<Cell> cells_;
  std::vector<Form> weights_;
};

} // namespace ulpgauge::certificate
