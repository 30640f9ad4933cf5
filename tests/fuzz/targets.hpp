#pragma once

// What the parsers must do with any bytes at all. Each throws if that does not hold.

#include <string>

namespace curlwave::testing {

/// Refuses them with an InputError, or gives a scene that can be planned for and that means the
/// same when written out and read again. Returns whether it was a scene.
bool exercise_scene(const std::string& text);

/// Refuses them, or gives a number.
void exercise_quantity(const std::string& text);

/// Refuses them, or gives full rows.
void exercise_table(const std::string& text);

}  // namespace curlwave::testing
