// GLM's matrix times a column, with mat4_column as its meaning.
#include <algorithm>
#include <cstdio>

#include <glm/gtc/type_ptr.hpp>
#include <ulpgauge/api/gauge.hpp>

void transform(const float* in, float* out) {
  // GLM stores columns, and ulpgauge lists rows.
  const glm::vec4 result = glm::transpose(glm::make_mat4(in)) * glm::make_vec4(in + 16);
  std::copy_n(glm::value_ptr(result), 4, out);
}

int main() {
  const auto subject = ulpgauge::Subject::from_function<float>("glm", "mat4_column", transform);
  const char* const experiment = R"toml(
    inputs = { population = "rigid", scale = 100 }
    search = { evaluations = 200_000 }
    claim = [{ name = "operands", base = "abs(a) * abs(v) + tiny", ulps = 2.000001 }])toml";
  const auto summary = subject.gauge(experiment, "results");
  std::fputs(summary.text.c_str(), stdout);
  return summary.exit_code;
}
