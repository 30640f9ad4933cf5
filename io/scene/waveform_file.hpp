#pragma once

#include <string_view>

#include "solver/scene/waveform.hpp"

namespace curlwave::io {

/// From a table of times and values. Throws an InputError.
Waveform parse_waveform(std::string_view text);

}  // namespace curlwave::io
