#include "io/files/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files/text.hpp"
#include "solver/base/errors.hpp"

namespace curlwave::io {
namespace {

using Cells = std::vector<std::string>;

struct Line {
  int number;
  std::string_view text;
};

std::vector<Line> lines_with_content(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    if (line.find_first_not_of(" \t,;|\"") != std::string_view::npos)
      lines.push_back({number, line});
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  return lines;
}

/// Empty cells at either end are dropped.
Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool in_quotes = false;
  for (const char c : line) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (c != separator || in_quotes) {
      cells.back() += c;
    } else if (!cells.back().empty() || (separator != ' ' && cells.size() > 1)) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(const std::string& cell) {
  return to_number(replaced(cell, ",", "."));
}

bool is_data(const Cells& cells) {
  return cells.size() > 1 && std::all_of(cells.begin(), cells.end(), [](const std::string& cell) {
           return number_in(cell).has_value();
         });
}

/// The first line that some separator splits into numbers, and that separator.
std::pair<std::size_t, char> find_data(const std::vector<Line>& lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const char separator : {';', '\t', '|', ',', ' '}) {
      if (is_data(split(lines[i].text, separator))) return {i, separator};
    }
  }
  throw InputError("no line holds two or more numbers");
}

/// A line above the data that starts with a number is a damaged row, not a title.
void refuse_damaged_row(const Line& line, char separator) {
  const Cells cells = split(line.text, separator);
  if (cells.size() > 1 && number_in(cells.front())) {
    throw InputError(
        fmt::format("line {}: {} is not a row of numbers", line.number, in_quotes(line.text)));
  }
}

void add_row(const Line& line, char separator, Table& table) {
  const Cells cells = split(line.text, separator);
  if (cells.size() != table.columns) {
    throw InputError(fmt::format("line {}: {} has {} values, and the first row has {}", line.number,
                                 in_quotes(line.text), cells.size(), table.columns));
  }
  for (const std::string& cell : cells) {
    const std::optional<double> value = number_in(cell);
    if (!value) {
      throw InputError(fmt::format("line {}: {} is not a number", line.number, in_quotes(cell)));
    }
    table.values.push_back(*value);
  }
  table.lines.push_back(line.number);
}

}  // namespace

Table parse_table(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.find('\0') != std::string_view::npos) throw InputError("it is not UTF-8 text");
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string plain = with_plain_symbols(text);
  const std::vector<Line> lines = lines_with_content(plain);
  const auto [first, separator] = find_data(lines);
  Table table;
  table.columns = split(lines[first].text, separator).size();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view content = trimmed(lines[i].text);
    if (i >= first) {
      if (!content.starts_with('#')) add_row(lines[i], separator, table);
      continue;
    }
    if (i + 1 == first) refuse_damaged_row(lines[i], separator);
    const Cells cells =
        split(content.starts_with('#') ? content.substr(1) : lines[i].text, separator);
    if (i + 1 == first || cells.size() == table.columns) table.header = cells;
  }
  return table;
}

}  // namespace curlwave::io
