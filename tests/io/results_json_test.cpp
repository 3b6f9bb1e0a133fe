#include "ulpgauge/io/results_json.hpp"

#include <random>

#include "support/example_results.hpp"
#include "support/harness.hpp"
#include "ulpgauge/io/json_writer.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(results_json)

namespace {

const std::string minimal = R"({"schema": 1, "title": "T", "kernel": "k", "format": "binary64",
 "seed": 1, "claims": [{"name": "c", "base": "1", "ulps": 12, "verdict": "held", "samples": 1e6,
 "excluded": 0, "unresolved": 0, "proved_ulps": null, "proved_by": null, "later": [1],
 "worst": {"lo": 4.06, "hi": "inf", "output": "out_y", "inputs": {"s1": "0x1.8p-1"}}}],
 "run": {"seconds": 0.1, "threads": 2, "ranks": 1, "resumed_samples": 0}})";

std::string refusal_of(const std::string& json) {
  return refusal([&] { results_from_json(json, "r.json"); });
}

std::string refusal_with(const std::string& part, const std::string& replacement) {
  return refusal_of(std::string(minimal).replace(minimal.find(part), part.size(), replacement));
}

} // namespace

BOOST_AUTO_TEST_CASE(every_field_is_written_and_read_back) {
  const std::string json = to_json(results_full_of("a \"é\"\n"));
  const Results read = results_from_json(json, "r.json");
  BOOST_TEST(to_json(read) == json);
  BOOST_TEST(read.seed == 18446744073709551615U);
  BOOST_TEST(read.claims.at(0).quantiles.at(0).error.lo == 5e-324);
  BOOST_TEST(read.claims.at(0).worst->replay == "a \"é\"\n");
  for (int count = 11; count <= 23; ++count) {
    BOOST_TEST(contains(json, ": " + std::to_string(count)));
  }
}

BOOST_AUTO_TEST_CASE(a_claim_keeps_its_nulls_and_the_order_of_its_inputs) {
  const std::string json = to_json(example_claim());
  BOOST_TEST(contains(json, R"("proved_ulps": null)"));
  BOOST_TEST(contains(json, R"("proved_by": null)"));
  BOOST_TEST(contains(json, R"("inputs": {"s2": "0x1p-1", "s1": "0x1.8p-1"})"));
  BOOST_TEST(!contains(json, "\"row\""));
}

BOOST_AUTO_TEST_CASE(the_fixed_fields_are_enough) {
  const ClaimResult claim = results_from_json(minimal, "r.json").claims.at(0);
  BOOST_TEST(claim.kernel == "k");
  BOOST_TEST(claim.samples == 1000000U);
  BOOST_TEST(std::isinf(claim.worst->error.hi));
  BOOST_TEST(!claim.proved_ulps);
}

BOOST_AUTO_TEST_CASE(a_witness_of_many_inputs_keeps_their_order) {
  Results results = results_full_of("x");
  Fields& inputs = results.claims.at(0).worst->inputs;
  for (int k = 50'000; k > 0; --k) {
    inputs.emplace_back("m" + std::to_string(k), "0x1p+0");
  }
  BOOST_TEST((results_from_json(to_json(results), "r").claims.at(0).worst->inputs == inputs));
}

// The double nearest to 0.1 is 0.10000000000000000555...
BOOST_AUTO_TEST_CASE(an_enclosure_printed_outward_holds_as_decimals) {
  BOOST_TEST(json::outward({0.1, 0.1}).text().text == R"({"lo": 0.1, "hi": 0.10000000000000001})");
  BOOST_TEST(json::outward({0, infinity}).text().text == R"({"lo": 0, "hi": "inf"})");
}

BOOST_AUTO_TEST_CASE(bytes_that_are_not_utf8_are_replaced) {
  BOOST_TEST(results_from_json(to_json(results_full_of("a\xff")), "r").title == "a\xef\xbf\xbd");
}

BOOST_AUTO_TEST_CASE(a_refusal_has_the_place_and_the_cause) {
  BOOST_TEST(contains(refusal_with("\"schema\": 1", "\"schema\": 2"), "schema is newer"));
  BOOST_TEST(contains(refusal_with("\"excluded\":", "\"excluded\""), "r.json:3: malformed JSON"));
  BOOST_TEST(
      contains(refusal_with("4.06", "true"), "r.json: claims[0].worst.lo: expected a number"));
  BOOST_TEST(contains(refusal_with("\"inf\"", "4"), "claims[0].worst: lo is above hi"));
  BOOST_TEST(contains(refusal_with("4.06", "\"nan\""), "must be 0 or more"));
  BOOST_TEST(contains(refusal_with("1e6", "-1"), "claims[0].samples: expected a whole number"));
  BOOST_TEST(contains(refusal_with("1e6", "1.5"), "claims[0].samples: expected a whole number"));
  BOOST_TEST(contains(refusal_with(": 2,", ": 4294967296,"), "run.threads: expected a whole"));
  BOOST_TEST(contains(refusal_with("held", "hold"), "did you mean 'held'"));
  BOOST_TEST(
      contains(refusal_with("\"base\"", "\"bass\""), "claims[0]: the field 'base' is missing"));
  BOOST_TEST(contains(refusal_with("\"later\"", "\"ulps\""), "'ulps' twice"));
  BOOST_TEST(contains(refusal_of(std::string(100000, '[')), "nested more than 32 deep"));
  std::string zeros = "[";
  for (int k = 0; k < 5'600'000; ++k) {
    zeros += "0,";
  }
  BOOST_TEST(contains(refusal_of(zeros + "0]"), "more than 5400000 values"));
  BOOST_TEST(contains(refusal_of(minimal + '\0'), "zero byte"));
  BOOST_TEST(contains(refusal_of(""), "r.json:1: malformed JSON"));
}

BOOST_AUTO_TEST_CASE(a_damaged_file_is_refused_by_name_or_read_consistently) {
  const std::string json = to_json(results_full_of("x"));
  const std::string alphabet = "{}[]\",:-e0 9\\\xff";
  std::mt19937 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string damaged = json;
    const std::size_t place = random() % json.size();
    const std::size_t length = random() % 3;
    damaged.replace(place, length, 1, alphabet[random() % alphabet.size()]);
    if (const std::string message = refusal_of(damaged); message != "(accepted)") {
      BOOST_TEST(message.starts_with("r.json"));
    } else {
      const std::string again = to_json(results_from_json(damaged, "r.json"));
      BOOST_TEST(to_json(results_from_json(again, "r.json")) == again);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_large_study_reads_back) {
  // Bins with the shortest numbers are the densest that results get: over 4,000,000 values here.
  Results results = example_results();
  results.claims.resize(1);
  results.claims[0].histogram.assign(1, {{0, 0}, 1});
  std::string text = to_json(results);
  const std::string bin = "\n        "
                          R"({"lo": 0, "hi": 0, "count": 1})";
  std::string bins;
  for (int k = 0; k < 1'000'000; ++k) {
    bins += bin + ',';
  }
  text.insert(text.find(bin), bins);
  BOOST_TEST(results_from_json(text, "r.json").claims[0].histogram.size() == 1'000'001U);
}

BOOST_AUTO_TEST_SUITE_END()
