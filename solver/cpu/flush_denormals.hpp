#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace curlwave::cpu {

/// While it lives, this thread treats denormals as a GPU does: flushed in single precision only.
template <class Real>
class GpuDenormals {
 public:
  GpuDenormals() : saved_(control()) {
    set_control(sizeof(Real) == sizeof(float) ? saved_ | kFlush : saved_ & ~kFlush);
  }
  GpuDenormals(const GpuDenormals&) = delete;
  GpuDenormals& operator=(const GpuDenormals&) = delete;
  ~GpuDenormals() { set_control(saved_); }

 private:
#ifdef __x86_64__
  static constexpr std::uint64_t kFlush = 0x8040;  // FTZ and DAZ
  static std::uint64_t control() { return _mm_getcsr(); }
  static void set_control(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#else
  static constexpr std::uint64_t kFlush = 1U << 24;  // FZ of AArch64
  static std::uint64_t control() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void set_control(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#endif

  std::uint64_t saved_;
};

}  // namespace curlwave::cpu
