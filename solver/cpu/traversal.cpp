#include "solver/cpu/traversal.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "solver/cpu/flush_denormals.hpp"
#include "solver/plan/grid.hpp"
#include "solver/step/state_access.hpp"

namespace curlwave::cpu {
namespace {

struct alignas(64) Counter {
  std::atomic<std::int64_t> value{0};

  /// Gives way while it waits. OpenMP's barriers spin, which stalls a run whenever another thread,
  /// such as the one that writes results, wants the core.
  void wait_for(std::int64_t least) const {
    while (value.load(std::memory_order_acquire) < least) std::this_thread::yield();
  }
};

/// One of the threads that step together.
class Member {
 public:
  explicit Member(Counter& arrivals) : arrivals_(arrivals) {}

  const int rank = omp_get_thread_num();
  const int team = omp_get_num_threads();

  void meet_the_others() {
    arrivals_.value.fetch_add(1, std::memory_order_acq_rel);
    arrivals_.wait_for(++meetings_ * team);
  }

  /// Calls `visit(rows)` for this member's share of a region's rows, a plane at a time.
  template <class Visit>
  void for_own_rows(const Region& region, Visit visit) const {
    const std::int64_t height = region[1].size();
    const std::int64_t count = height * region[2].size();
    const std::int64_t end = count * (rank + 1) / team;
    for (std::int64_t row = count * rank / team; row < end; row += height - row % height) {
      const int y = region[1].begin + static_cast<int>(row % height);
      const auto last = static_cast<int>(std::min<std::int64_t>(y + end - row, region[1].end));
      visit(Rows{{y, last}, region[2].begin + static_cast<int>(row / height)});
    }
  }

 private:
  Counter& arrivals_;
  std::int64_t meetings_ = 0;
};

template <class Real, class Work>
void as_team(const Traversal<Real>& traversal, Work work) {
  Counter arrivals;
#pragma omp parallel num_threads(traversal.threads)
  {
    const GpuDenormals<Real> denormals;
    Member member(arrivals);
    work(member);
    member.meet_the_others();
  }
}

template <class Real>
void refresh_ghost_row(const Layout& layout, const GhostRegion& region, Real* state, int y, int z) {
  const StateArray& array = region.array;
  // The real cells that a row stands for follow one another until they wrap around.
  for (int x = region.cells[0].begin; x < region.cells[0].end;) {
    const Index3 real = real_cell_of(layout, {x, y, z});
    const int count = std::min(region.cells[0].end - x, layout.real_cells(0).end - real[0]);
    for (std::int64_t c = 0; c < array.components; ++c) {
      std::copy_n(state + array.offset(real[0], real[1], real[2]) + c * array.pitch, count,
                  state + array.offset(x, y, z) + c * array.pitch);
    }
    x += count;
  }
}

template <class Real>
void refresh_own_ghosts(const Traversal<Real>& traversal, Member& member) {
  for (const GhostRegion& region : traversal.ghosts) {
    member.for_own_rows(region.cells, [&](Rows rows) {
      for (int y = rows.y.begin; y < rows.y.end; ++y) {
        refresh_ghost_row(traversal.plan.layout, region, traversal.state, y, rows.z);
      }
    });
  }
  if (!traversal.ghosts.empty()) member.meet_the_others();
}

/// Bands as tall as keep a thread's planes in the cache, and the same number for every thread.
int sweep_bands(int rows, std::int64_t row_bytes, int depth, int threads) {
  constexpr std::int64_t kCacheBytes = 4 << 20;  // a core's usual share of the last level
  constexpr std::int64_t kFewestRows = 4;
  const std::int64_t height = std::max(kCacheBytes / (row_bytes * (depth + 2)), kFewestRows);
  const int bands = round_up(static_cast<int>(divide_up<std::int64_t>(rows, height)), threads);
  return std::min(bands, rows);
}

}  // namespace

template <class Real>
void Traversal<Real>::refresh_ghosts() const {
  as_team(*this, [&](Member& member) { refresh_own_ghosts(*this, member); });
}

template <class Real>
void Traversal<Real>::split(int steps) const {
  as_team(*this, [&](Member& member) {
    for (int step = 0; step < steps; ++step) {
      for (const Field field : {kH, kE}) {
        member.for_own_rows(plan.layout.fields.cells,
                            [&](Rows rows) { kernels.step_field[field](plan, state, rows, step); });
        member.meet_the_others();
      }
      refresh_own_ghosts(*this, member);
    }
  });
}

// A row can take a step once the rows below it in y and z have taken that step, and those above it
// the one before. So a band of rows sweeps along z with each step one plane behind the last and one
// row lower, and needs only that the band below it keeps ahead.
template <class Real>
void Traversal<Real>::blocked(int steps, int depth) const {
  const int rows = plan.layout.extent[1];
  const int planes = plan.layout.extent[2];
  const int bands = sweep_bands(rows, plan.layout.fields.row_stride * sizeof(Real), depth, threads);
  const auto first_row = [&](int band, int level) {
    const auto unshifted = static_cast<int>(std::int64_t{rows + depth / 2} * band / bands);
    return band == bands ? rows : std::clamp(unshifted - level, 0, rows);
  };
  std::vector<Counter> waves_done(bands);
  const auto sweep = [&](int band, int first_step, int levels) {
    std::int64_t done = waves_done[band].value.load(std::memory_order_relaxed);
    for (int wave = 0; wave < planes + levels - 1; ++wave) {
      if (++done; band > 0) waves_done[band - 1].wait_for(done);
      for (int level = std::max(0, wave + 1 - planes); level < std::min(levels, wave + 1);
           ++level) {
        const Range own{first_row(band, level), first_row(band + 1, level)};
        kernels.step_both(plan, state, {own, wave - level}, first_step + level);
      }
      waves_done[band].value.store(done, std::memory_order_release);
    }
  };
  as_team(*this, [&](Member& member) {
    for (int step = 0; step < steps; step += depth) {
      for (int band = member.rank; band < bands; band += member.team) {
        sweep(band, step, std::min(depth, steps - step));
      }
      member.meet_the_others();
      refresh_own_ghosts(*this, member);
    }
  });
}

template struct Traversal<float>;
template struct Traversal<double>;

int preferred_depth(const Grid& grid) {
  int depth = 12;
  for (const GridAxis& axis : grid.axes) {
    // Ghosts as deep as the block are stepped too; keep them a small share of the axis.
    if (axis.periodic() && !axis.collapsed()) depth = std::min(depth, std::max(axis.cells / 24, 1));
  }
  return depth;
}

}  // namespace curlwave::cpu
