#pragma once

#include <stdexcept>

namespace curlwave {

/// The scene or the command is wrong. The message says what to change.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The machine cannot do what was asked: memory, disk or device.
struct MachineError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace curlwave
