#include "io/files/text.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace curlwave::io {
namespace {

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return text;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos;) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return result.append(text, done);
}

std::string with_plain_symbols(std::string_view text) {
  std::string plain(text);
  if (is_ascii(text)) return plain;
  for (const auto& [from, to] : {std::pair{"\u00a0", " "},
                                 {"\u202f", " "},
                                 {"\u2009", " "},
                                 {"\u2212", "-"},
                                 {"\u00b5", "u"},
                                 {"\u03bc", "u"},
                                 {"\u00b7", "*"},
                                 {"\u22c5", "*"},
                                 {"\u00b0", "deg"}}) {
    plain = replaced(std::move(plain), from, to);
  }
  return plain;
}

bool is_utf8(const std::string& text) {
  if (is_ascii(text)) return true;
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::replace_if(
      safe.begin(), safe.end(), [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; },
      '?');
  return safe;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  const std::string shown = replaced(printable(text.substr(0, kLongest)), "\n", "?");
  return std::string("'").append(shown).append(text.size() > kLongest ? "...'" : "'");
}

}  // namespace curlwave::io
