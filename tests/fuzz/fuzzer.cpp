// libFuzzer's entry point, for the parser that ULPGAUGE_PARSER names (docs/architecture.md).
#include <cstdint>
#include <cstdlib>

#include "fuzz/parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const parser = std::getenv("ULPGAUGE_PARSER");
  ulpgauge::testing::feed(parser != nullptr ? parser : "expression", {data, data + size});
  return 0;
}
