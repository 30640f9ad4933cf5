#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "solver/base/text.hpp"

namespace curlwave::cli {

int devices() {
  say(fmt::format("CPU: {}, {}, {} threads, {} free", cpu_name(),
                  cpu::name_of(cpu::instruction_sets().back()), default_threads(),
                  describe_bytes(free_host_memory())));
  const cuda::GpuSearch found = cuda::find_gpus();
  if (found.gpus.empty()) say("GPU: none; " + found.why_none);
  for (const cuda::Gpu& gpu : found.gpus) {
    say(fmt::format("GPU {}: {}, compute capability {:.1f}, {} multiprocessors, {} of {} free",
                    gpu.index, gpu.name, gpu.capability / 10.0, gpu.multiprocessors,
                    describe_bytes(static_cast<double>(cuda::free_bytes(gpu))),
                    describe_bytes(static_cast<double>(gpu.memory_bytes))));
    say("  kernel          precision  registers  local bytes  launch bounds  occupancy");
    for (const cuda::KernelUsage& kernel : cuda::kernel_usage(gpu)) {
      say(fmt::format("  {:<15} {:<10} {:>9} {:>12} {:>10} x {} {:>9.0f}%", kernel.name,
                      name_of(kernel.precision), kernel.registers, kernel.local_bytes,
                      kernel.threads, kernel.blocks, 100 * kernel.occupancy));
    }
  }
  return kDone;
}

}  // namespace curlwave::cli
