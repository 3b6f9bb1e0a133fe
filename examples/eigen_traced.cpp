// Eigen's own templates on the tracing scalar, which lets a claim about them be proved.
#include <cstdio>

#include <Eigen/Dense>
#include <ulpgauge/api/gauge.hpp>
#include <ulpgauge/api/traced_limits.hpp>

using Matrix = Eigen::Matrix<ulpgauge::Traced, 3, 3, Eigen::RowMajor>;
using Vector = Eigen::Vector3<ulpgauge::Traced>;

/// The size of each part of the solution. The return type makes Eigen evaluate its expression.
Vector sizes(std::span<const ulpgauge::Traced> in) {
  return (Matrix::Map(in.data()).inverse() * Vector::Map(&in[9])).cwiseAbs();
}

int main() {
  const auto subject = ulpgauge::Subject::from_template("solve", {{"a", 3, 3}, {"b", 3}}, sizes);
  const auto run = subject.run(R"toml(
    inputs = { a = [-0.1, 0.1], a00 = [1, 2], a11 = [1, 2], a22 = [1, 2], b = [-1, 1] }
    claim = [
      { name = "absolute", base = "1", ulps = 8, expect = "proved" },
      { name = "is-the-solution", error = "computed - abs(inv(a) * b)", ulps = 8 },
    ])toml");
  std::fputs(run.text.c_str(), stdout);
  return run.exit_code;
}
