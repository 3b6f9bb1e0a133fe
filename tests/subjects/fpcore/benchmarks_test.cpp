// Formulas whose values were worked out elsewhere, and FPBench's suite.
#include <map>
#include <set>

#include "subjects/fpcore/cores.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/number/numeral.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

/// The word after `label`; empty if the text lacks it.
std::string word_after(const std::string& text, const std::string& label) {
  const std::size_t at = text.find(label);
  if (at == std::string::npos) {
    return "";
  }
  const std::size_t start = text.find_first_not_of(' ', at + label.size());
  return text.substr(start, text.find_first_of(" ,\n", start) - start);
}

std::set<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".fpcore") {
      files.insert(entry.path());
    }
  }
  return files;
}

} // namespace

BOOST_AUTO_TEST_SUITE(fpcore_benchmarks)

BOOST_AUTO_TEST_CASE(each_formula_gives_the_values_that_its_file_states) {
  int checked = 0;
  for (const auto& file : files_in(source_path("tests/data/formulas"))) {
    BOOST_TEST_INFO_SCOPE(file);
    const std::string text = read_file(file, 1U << 20U);
    const Kernel kernel = kernel_of(text);
    const std::string point = text.substr(text.find(";; point:"));
    const Inputs inputs = map_vector(columns_of(kernel.inputs), [&](const std::string& name) {
      return parse_number(word_after(point, " " + name + " ="), Format::binary64()).value();
    });
    BOOST_TEST(terminates(kernel, inputs));
    BOOST_TEST(computed(kernel, inputs)[0] == std::stod(word_after(text, ";; computed:")));
    // It is stated to 25 digits.
    const Rational right = parse_rational(word_after(text, ";; right:")).value();
    const Rational slack = abs(right) * Rational(1e-24) + Rational(1e-70);
    const Interval exact = enclosures(kernel.reference.tape(), kernel.default_format, inputs)[0];
    BOOST_TEST((right - slack <= to_rational(exact.lower())));
    BOOST_TEST((to_rational(exact.upper()) <= right + slack));
    ++checked;
  }
  BOOST_TEST(checked == 14);
}

BOOST_AUTO_TEST_CASE(all_of_fpbench_is_read, *needs_shared()) {
  std::size_t count = 0;
  std::map<std::string, std::string> skipped;
  for (const auto& file : files_in(shared_path("data/fpbench"))) {
    for (const fpcore::Core& core : fpcore::read_cores(file)) {
      ++count;
      if (!core.unsupported.empty()) {
        skipped[core.name] = core.unsupported;
      }
    }
  }
  BOOST_TEST(count == 126U);
  // Three loops never end, and the rocket's has two million passes.
  for (const char* name : {"Circle", "Euler Oscillator", "Filter"}) {
    BOOST_TEST(skipped[name] == "a loop of over 10000 passes");
  }
  BOOST_TEST(skipped["Rocket Trajectory"] == "over 100000 operations once unrolled");
  BOOST_TEST(skipped.size() == 4U);
}

BOOST_AUTO_TEST_SUITE_END()
