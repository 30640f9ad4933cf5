#include "io/yaml/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "io/files/text.hpp"

namespace curlwave::io {
namespace {

std::string heading(const Diagnostic& diagnostic, const std::string& file) {
  return printable(fmt::format("{}:{}:{}: {}: {}{}{}{}", file, diagnostic.where.line,
                               diagnostic.where.column, diagnostic.is_error ? "error" : "warning",
                               diagnostic.key, diagnostic.from_command_line ? " (from --set)" : "",
                               diagnostic.key.empty() ? "" : ": ", diagnostic.cause));
}

std::string_view line_of(std::string_view text, int number) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  for (; number > 1; --number) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string excerpt(const Diagnostic& diagnostic, std::string_view text) {
  constexpr std::size_t kContext = 70;
  std::string_view line = line_of(text, diagnostic.where.line);
  std::size_t column = std::min<std::size_t>(diagnostic.where.column - 1, line.size());
  const std::size_t cut = column > kContext ? column - kContext : 0;
  line = line.substr(cut, 2 * kContext);
  column -= cut;
  // Columns count bytes, and the mark must count characters.
  const auto width = std::count_if(line.begin(), line.begin() + column,
                                   [](unsigned char c) { return (c & 0xc0) != 0x80; });
  return fmt::format("{:>5} | {}\n      | {:>{}} {}\n", diagnostic.where.line,
                     printable(replaced(std::string(line), "\t", " ")), "^", width + 1,
                     printable(diagnostic.remedy));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string summarise(const Diagnostic& diagnostic, const std::string& file) {
  return heading(diagnostic, file) + "; " + printable(diagnostic.remedy);
}

std::string describe(std::vector<Diagnostic> diagnostics, const std::string& file,
                     std::string_view text) {
  constexpr std::size_t kMostShown = 100;
  std::stable_sort(diagnostics.begin(), diagnostics.end(), [](const auto& a, const auto& b) {
    return std::tie(b.is_error, a.where) < std::tie(a.is_error, b.where);
  });
  const bool can_quote = !text.empty() && text.find('\0') == std::string_view::npos;
  std::string all;
  for (std::size_t i = 0; i < std::min(diagnostics.size(), kMostShown); ++i) {
    const Diagnostic& each = diagnostics[i];
    all += can_quote && !each.from_command_line ? heading(each, file) + "\n" + excerpt(each, text)
                                                : summarise(each, file) + "\n";
  }
  if (diagnostics.size() > kMostShown) {
    all += fmt::format("and {} more\n", diagnostics.size() - kMostShown);
  }
  return all;
}

std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& known) {
  constexpr std::size_t kLongestWord = 64;
  const std::string typed = lower_case(word.substr(0, kLongestWord));
  std::optional<std::string> nearest;
  std::size_t least = std::min(typed.size(), std::max<std::size_t>(typed.size() / 2 + 1, 3));
  for (const std::string& candidate : known) {
    const std::string lower = lower_case(std::string_view(candidate).substr(0, kLongestWord));
    const bool is_part = std::min(typed.size(), lower.size()) >= 3 &&
                         (typed.starts_with(lower) || lower.starts_with(typed));
    const std::size_t distance =
        std::min<std::size_t>(edit_distance(typed, lower), is_part ? 2 : 99);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace curlwave::io
