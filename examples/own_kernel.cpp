// Your own kernel: linear interpolation. Is its error small beside its result, or its ends?
#include <cstdio>

#include <ulpgauge/api/gauge.hpp>

template <class T> T mix(T a, T b, T t) { return a + t * (b - a); }

int main() {
  const auto subject = ulpgauge::Subject::from_template(
      "mix", {{"a"}, {"b"}, {"t"}}, [](auto in) { return mix(in[0], in[1], in[2]); });
  const char* const experiment = R"toml(
    format = "binary32"
    inputs = { a = [-100, 100], b = [-100, 100], t = [0, 1] }
    search = { evaluations = 200_000 }
    claim = [
      { name = "relative", base = "abs(out)", ulps = 1000, expect = "refuted" },
      { name = "of-the-ends", base = "abs(a) + abs(b) + tiny", ulps = 2 },
      { name = "absolute", base = "100", ulps = 2, expect = "proved" },
    ])toml";
  const auto summary = subject.gauge(experiment, "results");
  std::fputs(summary.text.c_str(), stdout);
  return summary.exit_code;
}
