#pragma once

#include "io/yaml/tree.hpp"

namespace curlwave::io {

/// "FILE:LINE:COLUMN: error: key: cause; remedy".
std::string summarise(const Diagnostic& diagnostic, const std::string& file);

/// Each in the order of the file, with its line of `text` and a mark under the place.
std::string describe(std::vector<Diagnostic> diagnostics, const std::string& file,
                     std::string_view text);

/// The known word nearest to a mistyped one, if any is near.
std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& known);

}  // namespace curlwave::io
