// Replays the fuzzers' corpus, and seeded mutations of it.
#include <random>
#include <set>

#include "fuzz/parsers.hpp"
#include "support/harness.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/support/text.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

std::string mutated(std::string bytes, std::mt19937_64& random) {
  const std::size_t at = random() % bytes.size();
  const std::string piece = bytes.substr(random() % bytes.size(), 1 + random() % 12);
  switch (random() % 4) {
  case 0: return bytes.erase(at, piece.size());
  case 1: return bytes.insert(at, piece);
  case 2: return bytes.insert(at, "999999999999999999999");
  default: bytes[at] = static_cast<char>(random()); return bytes;
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(fuzz_corpus)

BOOST_AUTO_TEST_CASE(parsers_accept_or_refuse_and_never_crash) {
  std::mt19937_64 random(8);
  for (const auto& entry : parsers) {
    const std::string& parser = entry.first;
    const std::filesystem::directory_iterator folder(source_path("tests/fuzz/corpus/" + parser));
    for (const auto& file : std::set<std::filesystem::path>(begin(folder), end(folder))) {
      const std::string bytes = read_file(file, 1U << 20U);
      // A file's name says what is right for it.
      BOOST_TEST(feed(parser, bytes) == file.filename().string().starts_with("good"), file);
      for (int trial = 0; trial < 200; ++trial) {
        const std::string variant = mutated(bytes, random);
        BOOST_TEST_INFO(parser << ": " << printable(variant));
        BOOST_CHECK_NO_THROW(feed(parser, variant));
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
