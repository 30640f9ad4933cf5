#include "solver/cpu/traversal.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "solver/cpu/flush_denormals.hpp"
#include "solver/plan/grid.hpp"

namespace curlwave::cpu {
namespace {

int knob(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text ? std::atoi(text) : fallback;
}

struct alignas(64) Progress {
  std::atomic<int> waves{0};
};

/// Bands as tall as keep a thread's planes in the cache, and the same number for every thread.
int band_count(int rows, std::int64_t row_bytes, int steps, int threads) {
  const std::int64_t kCacheBytes = knob("CW_CACHE", 4096) * 1024;
  constexpr std::int64_t kFewestRows = 4;
  const std::int64_t height = std::max(kCacheBytes / (row_bytes * (steps + 2)), kFewestRows);
  const int bands = round_up(static_cast<int>(divide_up<std::int64_t>(rows, height)), threads);
  return std::min(bands, rows);
}

}  // namespace

template <class Real>
void Traversal<Real>::split(int step) const {
  const Index3 extent = plan.layout.extent;
#pragma omp parallel num_threads(threads)
  {
    const GpuDenormals<Real> denormals;
    for (const Field field : {kH, kE}) {
#pragma omp for collapse(2) schedule(static)
      for (int z = 0; z < extent[2]; ++z) {
        for (int y = 0; y < extent[1]; ++y) {
          kernels.step_field[field](plan, state, {{y, y + 1}, z}, step);
        }
      }
    }
  }
}

// A row can take a step once the rows below it in y and z have taken that step, and those above it
// the one before. So a band of rows sweeps along z with each step one plane behind the last and one
// row lower, and needs only that the band below it keeps ahead.
template <class Real>
void Traversal<Real>::blocked(int first_step, int steps) const {
  const Index3 extent = plan.layout.extent;
  const int bands =
      band_count(extent[1], plan.layout.fields.row_stride * sizeof(Real), steps, threads);
  const auto first_row = [&](int band, int level) {
    const auto unshifted = static_cast<int>(std::int64_t{extent[1] + steps / 2} * band / bands);
    return band == bands ? extent[1] : std::clamp(unshifted - level, 0, extent[1]);
  };
  std::vector<Progress> progress(bands);
#pragma omp parallel num_threads(threads)
  {
    const GpuDenormals<Real> denormals;
    for (int band = omp_get_thread_num(); band < bands; band += omp_get_num_threads()) {
      for (int wave = 0; wave < extent[2] + steps - 1; ++wave) {
        while (band > 0 && progress[band - 1].waves.load(std::memory_order_acquire) <= wave) {
          std::this_thread::yield();
        }
        for (int level = std::max(0, wave + 1 - extent[2]); level < std::min(steps, wave + 1);
             ++level) {
          const Rows rows{{first_row(band, level), first_row(band + 1, level)}, wave - level};
          kernels.step_both(plan, state, rows, first_step + level);
        }
        progress[band].waves.store(wave + 1, std::memory_order_release);
      }
    }
  }
}

template struct Traversal<float>;
template struct Traversal<double>;

int preferred_depth(const Grid& grid) {
  int depth = knob("CW_DEPTH", 12);
  for (const GridAxis& axis : grid.axes) {
    // Ghosts as deep as the block are stepped too; keep them a small share of the axis.
    if (axis.periodic() && !axis.collapsed()) depth = std::min(depth, std::max(axis.cells / 24, 1));
  }
  return depth;
}

}  // namespace curlwave::cpu
