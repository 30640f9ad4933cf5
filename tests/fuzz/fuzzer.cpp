// libFuzzer's entry point; `scripts/fuzz` builds and runs it.

#include <cstdint>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t kLongestQuantity = 64;
  const std::string text(data, data + size);
  curlwave::testing::exercise_scene(text);
  curlwave::testing::exercise_table(text);
  curlwave::testing::exercise_quantity(text.substr(0, std::min(text.find('\n'), kLongestQuantity)));
  return 0;
}
