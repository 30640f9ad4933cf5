#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace curlwave::io {

/// ASCII letters only.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);

std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Word processors' spaces, minus signs and micro signs, as their ASCII counterparts.
std::string with_plain_symbols(std::string_view text);

bool is_utf8(const std::string& text);

/// All of `text` as a number, whatever the locale. It may be infinite or NaN.
std::optional<double> to_number(std::string_view text);

/// Users' text made fit for a terminal: in quotes, cut if long, and without control characters.
std::string in_quotes(std::string_view text);

/// Control characters replaced by '?', but for line breaks.
std::string printable(std::string_view text);

}  // namespace curlwave::io
