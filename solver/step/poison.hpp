#pragma once

#include <cstdlib>

namespace curlwave {

/// Bytes that read as NaN in either precision.
inline constexpr int kPoisonByte = 0xff;

/// With CURLWAVE_POISON set, schedules fill each allocation with NaN before using it, so that a
/// read of memory that nothing wrote shows in the result.
inline bool poisons_allocations() { return std::getenv("CURLWAVE_POISON") != nullptr; }

}  // namespace curlwave
