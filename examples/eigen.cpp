// Eigen's rotation of a vector by a quaternion, with quat_rotate as its meaning.
#include <cstdio>

#include <Eigen/Geometry>
#include <ulpgauge/api/gauge.hpp>

void rotate(const double* in, double* out) {
  const Eigen::Quaterniond q(in[0], in[1], in[2], in[3]);
  Eigen::Vector3d::Map(out) = q.normalized() * Eigen::Vector3d::Map(in + 4);
}

int main() {
  const auto subject = ulpgauge::Subject::from_function<double>("eigen", "quat_rotate", rotate);
  const char* const experiment = R"toml(
    inputs = { population = "rotations", v = [-1e3, 1e3] }
    search = { evaluations = 200_000 }
    claim = [
      { name = "of-the-norm", base = "norm(v) + tiny", ulps = 16 },
      { name = "relative", base = "abs(out)", ulps = 16, expect = "refuted" },
    ])toml";
  const auto summary = subject.gauge(experiment, "results");
  std::fputs(summary.text.c_str(), stdout);
  return summary.exit_code;
}
