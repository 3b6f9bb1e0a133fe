// GLM's own templates on the tracing scalar, which lets a claim about them be proved.
#define GLM_FORCE_XYZW_ONLY // GLM's unions cannot hold a scalar that has a constructor.
#include <array>
#include <cstdio>

#include <glm/glm.hpp>
#include <ulpgauge/api/gauge.hpp>
#include <ulpgauge/api/traced_limits.hpp>

int main() {
  const auto mirror = [](auto in) {
    using Vector = glm::vec<3, ulpgauge::Traced>;
    const Vector normal = glm::normalize(Vector(in[3], in[4], in[5]));
    const Vector ray = glm::reflect(Vector(in[0], in[1], in[2]), normal);
    return std::array{ray.x, ray.y, ray.z};
  };
  const auto run = ulpgauge::Subject::from_template("mirror", {{"v", 3}, {"n", 3}}, mirror).run(R"(
    format = "binary32"
    inputs = { v = [-1, 1], n = [-1, 1], n2 = [0.5, 1] }
    claim = [
      { name = "of-the-norm", base = "norm(v) + tiny", ulps = 16, expect = "proved" },
      { name = "is-a-reflection", error = "computed - v + 2 * dot(n, v) / dot(n, n) * n", ulps = 16 },
    ])");
  std::fputs(run.text.c_str(), stdout);
  return run.exit_code;
}
