// Compiled code against a meaning of your own, with a role, a named output and no files.
#include <cstdio>

#include <ulpgauge/api/gauge.hpp>

/// The height of the z axis after turning by a unit quaternion, which is stored scalar last.
void height(const float* q, float* out) { *out = 1 - 2 * (q[0] * q[0] + q[1] * q[1]); }

int main() {
  const auto meaning = [](auto q) {
    const auto tilt = q[0] * q[0] + q[1] * q[1];
    return 1 - 2 * tilt / (tilt + q[2] * q[2] + q[3] * q[3]);
  };
  const auto subject = ulpgauge::Subject::from_function<float>("up", {{"q", 4}}, height, meaning);
  const auto run = subject.with_outputs({{"height"}}).run(R"toml(
    roles = { q = "quaternion:xyzw" }
    inputs = { population = "rotations" }
    claim = [
      { name = "relative", base = "abs(out_height)", ulps = 1000, expect = "refuted" },
      { name = "absolute", base = "1", ulps = 4 },
    ])toml");
  const auto& q = run.claims.at(0).worst_inputs;
  std::printf("%sThe worst q is %a %a %a %a\n", run.text.c_str(), q[0], q[1], q[2], q[3]);
  return run.exit_code;
}
