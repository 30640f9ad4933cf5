// A quick, repeatable cousin of the fuzzer.

#include <random>

#include "tests/fuzz/targets.hpp"
#include "tests/support/program.hpp"

namespace curlwave::testing {
namespace {

/// Swaps words for awkward ones, and now and then cuts or copies a stretch.
std::string mutated(std::string text, std::mt19937& engine) {
  static const std::vector<std::string> words{
      "0",     "-1",         "1e30", "1e-30",    ".inf", "-.inf",     ".nan",
      "1e999", "2147483648", "~",    "[]",       "{}",   "[0, 0, 0]", "&a 1",
      "*a",    "<<",         "pec",  "periodic", "box",  "volume",    "x",
      "1,5",   "3 mHz",      "\t",   "\"",       "\xff", "? ",        "7 steps"};
  for (auto edits = 1 + engine() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = engine() % text.size();
    const std::size_t start = text.find_last_of(" [{\n", at) + 1;
    const std::size_t length = text.find_first_of(",]}:\n", start) - start;
    if (const auto roll = engine() % 8; roll == 0) {
      text.erase(at, engine() % 40);
    } else if (roll == 1) {
      text.insert(engine() % text.size(), text.substr(at, engine() % 40));
    } else {
      text.replace(start, length, words[engine() % words.size()]);
    }
  }
  return text;
}

TEST(SeededFuzz, ScenesAreRefusedOrSound) {
  std::mt19937 engine(1);
  int accepted = 0;
  for (int i = 0; i < 2500; ++i) {
    const std::string text = mutated(kSmallScene, engine);
    ASSERT_NO_THROW(accepted += exercise_scene(text) ? 1 : 0) << text;
  }
  EXPECT_GT(accepted, 20);  // or the later checks were hardly reached
}

TEST(SeededFuzz, QuantitiesAndTablesAreRefusedOrSound) {
  std::mt19937 engine(2);
  for (int i = 0; i < 2000; ++i) {
    const std::string quantity = mutated("-1.5e-3 mA*um", engine);
    ASSERT_NO_THROW(exercise_quantity(quantity)) << quantity;
    const std::string table = mutated("title\n\"t (ns)\";v\n0; 1,5\n1e-3; 2\n", engine);
    ASSERT_NO_THROW(exercise_table(table)) << table;
  }
}

}  // namespace
}  // namespace curlwave::testing
