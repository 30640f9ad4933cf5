#include "io/files/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "io/files/text.hpp"
#include "solver/base/errors.hpp"

namespace curlwave::io {
namespace {

using Cells = std::vector<std::string>;

struct Line {
  int number;
  std::string_view text;
};

/// A spreadsheet's errors, such as #N/A, are not comments.
bool is_comment(const Line& line) {
  const std::string_view text = trimmed(line.text);
  return text.starts_with('#') && (text.size() == 1 || text[1] < 'A' || text[1] > 'Z');
}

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

/// Empty cells are dropped. With spaces as the separator, "time (ns)" is one cell.
Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool is_quoted = false;
  for (const char c : line) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      const bool is_unit = separator == ' ' && (c == '(' || c == '[') && cells.back().empty();
      if (is_unit && cells.size() > 1) cells.pop_back();
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  std::erase(cells, "");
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

/// The names of the columns, from the lines just above the data: a row of units joins the names.
Cells header_above(std::span<const Line> lines, char separator, std::size_t columns) {
  Cells header;
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const bool is_remark = is_comment(*line);
    const Cells cells = split(is_remark ? trimmed(line->text).substr(1) : line->text, separator);
    if (!is_remark && line == lines.rbegin() && cells.size() <= columns &&
        std::any_of(cells.begin(), cells.end(), number_in)) {
      throw InputError(fmt::format("line {}: {} is neither a header nor a row of numbers",
                                   line->number, in_quotes(line->text)));
    }
    if (header.empty()) {
      header = cells;
    } else if (cells.size() == columns) {
      header.resize(columns);  // a row of units may lack some
      for (std::size_t c = 0; c < columns; ++c) header[c] = cells[c] + " " + header[c];
      break;
    }
  }
  return header;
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
  table.header = header_above(std::span(lines).first(first), separator, table.columns);
  for (const Line& line : std::span(lines).subspan(first)) {
    if (!is_comment(line)) add_row(line, separator, table);
  }
  return table;
}

}  // namespace curlwave::io
