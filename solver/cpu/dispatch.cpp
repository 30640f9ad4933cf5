#include "solver/cpu/kernels.hpp"

namespace curlwave::cpu {

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::kPortable};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    sets.push_back(InstructionSet::kAvx2);
  }
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    sets.push_back(InstructionSet::kAvx512);
  }
#endif
  return sets;
}

std::string_view name_of(InstructionSet set) {
  return std::array{"portable code", "AVX2", "AVX-512"}[static_cast<int>(set)];
}

template <class Real>
Kernels<Real> kernels_for([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::kAvx512) return compiled_kernels<Real, InstructionSet::kAvx512>();
  if (set == InstructionSet::kAvx2) return compiled_kernels<Real, InstructionSet::kAvx2>();
#endif
  return compiled_kernels<Real, InstructionSet::kPortable>();
}

template Kernels<float> kernels_for(InstructionSet);
template Kernels<double> kernels_for(InstructionSet);

}  // namespace curlwave::cpu
