// Random C functions against their native builds.
#include <cstdlib>

#include "subjects/source/lift/native.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

/// Writes a function from a grammar. In a rule, `$` and a letter stand for another rule. Integers
/// stay small and indices in range, so only a conversion to `int` can be undefined.
class Generator {
public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  static constexpr const char* preamble = R"(#include <math.h>
#include <string.h>
typedef struct { float u; double v; } pair;
static const float table[4] = {0.1f, -2.5f, 0.0f, 7.0f};
static float clamp(float x, float top) { if (x > top) return top; return x < -top ? -top : x; }
static pair turn(pair p, float x) { if (p.u < x) p.v -= x; else p.u *= x; return p; }
static void swap(float* p, float* q) { float t = *p; *p = *q; *q = t; }
)";

  std::string function(std::uint64_t number) {
    return fmt::format("{} f{}(const float a[4], float x, double y, float r[3]) {{\n",
                       random_() % 2 == 0 ? "float" : "double", number) +
           expand("float z = a[0], t[4] = {x, a[1], 1, a[2]}, *q = t; pair p = {a[3], y};\n"
                  "int i = 0, j = 1, k = 2;\n$S$S$S$S"
                  "r[0] = t[k & 3] + *q; r[1] = p.u - (float)p.v + (j + k); return x + z * y;\n}\n",
                  0);
  }

private:
  struct Rule {
    /// The first of these, which do not recur, are all that is used deep down.
    std::size_t leaves;
    std::vector<std::string_view> forms;
  };

  std::string expand(std::string_view form, int depth) {
    static const std::map<char, Rule> rules{
        {'V', {7, {"x", "z", "y", "t[$I & 3]", "p.u", "*q", "r[$N]"}}},
        {'N', {3, {"0", "1", "2"}}},
        {'I', {4, {"i", "j", "k", "$N", "(j + $N)", "(k ^ j)", "($C)", "(k * 3 % 4)"}}},
        {'O', {4, {"+", "-", "*", "/"}}},
        {'R', {6, {"<", ">", "<=", ">=", "==", "!="}}},
        {'K', {6, {"0.0f", "-0.0f", "1.0f", "0.1f", "-2.5", "3"}}},
        {'E',
         {6,
          {"$V",
           "$V",
           "$V",
           "a[$I & 3]",
           "table[$I & 3]",
           "(float)$K",
           "($E $O $E)",
           "($E $O $E)",
           "($E $O $E)",
           "($E $O $E)",
           "(- $E)",
           "($C ? $E : $E)",
           "sqrtf($E)",
           "fabs($E)",
           "fminf($E, $E)",
           "fmax($E, $E)",
           "floorf($E)",
           "(float)$E",
           "(float)$I",
           "clamp($E, $E)",
           "fmaf($E, $E, $E)",
           "copysignf($E, $V)",
           "expf($E)",
           "sin($E)"}}},
        {'C',
         {3,
          {"$E $R $E", "$E < $E", "$V > $K", "($C && $C)", "($C || $C)", "!($C)", "$I $R $I",
           "isnan($E)", "$V < INFINITY"}}},
        {'A',
         {10,
          {"$V = $E;\n", "$V = $E;\n", "$V $O= $E;\n", "$V $O= $E;\n", "j = $I & 7;\n",
           "k = $I & 7;\n", "q = &t[$I & 3];\n", "swap(q, &t[$I & 3]);\n", "p = turn(p, $E);\n",
           "memmove(t + $N, t + 1, 8);\n"}}},
        {'B', {1, {"$A", "$A", "if ($C) break;\n", "if ($C) continue;\n", "$S"}}},
        {'W',
         {3,
          {"while (z > 1) z *= 0.5f;\n", "z += table[(int)clamp(x, 100) & 3];\n",
           "do { x = x * 0.25f; } while (fabsf(x) > 0.1f);\n"}}},
        {'S',
         {1,
          {"$A", "$A", "$A", "$A", "if ($C) {\n$S$S}\n", "if ($C) {\n$S} else {\n$S}\n",
           "if ($C) {\n$A} else if ($C) {\n$A}\n", "for (int i = 0; i < 3; i++) {\n$B$B}\n",
           "for (int i = (j + $N) & 1; i <= $N; i++) {\n$B$A}\n", "if ($C) return $E;\n",
           "switch ($I) {\ncase 0: $A case 1: $S break;\ncase 3: $A break;\ndefault: $A}\n",
           "if ($C) {\n$A} else {\n$X}\n"}}},
        {'X', {2, {"$A", "$A", "$W"}}}};
    std::string text;
    for (std::size_t k = 0; k < form.size(); ++k) {
      if (form[k] != '$') {
        text += form[k];
        continue;
      }
      const Rule& rule = rules.at(form[++k]);
      const std::size_t count = depth >= 4 ? rule.leaves : rule.forms.size();
      text += expand(rule.forms[random_() % count], depth + 1);
    }
    return text;
  }

  std::mt19937_64 random_;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(random_programs, Lifting, *needs_lifter())

// Function n comes from seed n. ULPGAUGE_PROGRAMS sets how many there are.
BOOST_AUTO_TEST_CASE(give_their_native_bits) {
  const char* const asked = std::getenv("ULPGAUGE_PROGRAMS");
  const std::uint64_t programs = asked == nullptr ? 100 : std::stoull(asked);
  constexpr int samples = 32;
  Counts total;
  for (std::uint64_t n = 0; n < programs;) {
    std::string text = Generator::preamble;
    for (const std::uint64_t end = std::min(programs, n + 250); n < end; ++n) {
      text += Generator(n).function(n);
    }
    const Counts counts =
        check_bits(source::compile_module(write("random.c", text)), samples, {}, false);
    total = {total.compared + counts.compared, total.mismatches + counts.mismatches};
  }
  BOOST_TEST(total.mismatches == 0U);
  BOOST_TEST(total.compared > programs * samples * 3 / 4);
  if (asked != nullptr) {
    fmt::print("# {} programs, {} inputs compared, {} mismatches\n", programs, total.compared,
               total.mismatches);
  }
}

BOOST_AUTO_TEST_SUITE_END()
