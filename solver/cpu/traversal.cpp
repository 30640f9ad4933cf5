#include "solver/cpu/traversal.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "solver/cpu/flush_denormals.hpp"
#include "solver/cpu/sweep.hpp"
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
  const std::size_t copies = traversal.side_ghosts.size();
  Real* const side = traversal.plan.side;
  for (std::size_t i = copies * member.rank / member.team;
       i < copies * (member.rank + 1) / member.team; ++i) {
    const SideCopy& copy = traversal.side_ghosts[i];
    std::copy_n(side + copy.from, copy.count, side + copy.to);
  }
  if (!traversal.ghosts.empty()) member.meet_the_others();
}

/// The whole team takes every row through one kernel.
template <class Real>
void pass(const Traversal<Real>& traversal, Member& member, typename Kernels<Real>::Step kernel,
          int step) {
  member.for_own_rows(traversal.plan.layout.fields.cells,
                      [&](Rows rows) { kernel(traversal.plan, traversal.state, rows, step); });
  member.meet_the_others();
}

template <class Real>
void pass_interfaces(const Traversal<Real>& traversal, Member& member, int step) {
  if (traversal.plan.interfaces.nodes.count == 0) return;
  pass(traversal, member, traversal.kernels.resolve, step);
  pass(traversal, member, traversal.kernels.settle, step);
}

}  // namespace

template <class Real>
void Traversal<Real>::refresh_ghosts() const {
  as_team(*this, [&](Member& member) { refresh_own_ghosts(*this, member); });
}

template <class Real>
void Traversal<Real>::settle_interfaces() const {
  as_team(*this, [&](Member& member) { pass_interfaces(*this, member, kNoStep); });
}

template <class Real>
void Traversal<Real>::accumulate(std::span<const Gauge> gauges,
                                 std::span<const Real> phases) const {
  constexpr int kPiece = 512;
  as_team(*this, [&](const Member& member) {
    std::array<Real, kPiece> values;
    int turn = 0;
    for (const Gauge& gauge : gauges) {
      const std::int64_t nodes = cell_count(gauge.nodes);
      for (std::int64_t first = 0; first < nodes; first += kPiece) {
        if ((turn = (turn + 1) % member.team) != member.rank) continue;
        const auto count = static_cast<int>(std::min<std::int64_t>(kPiece, nodes - first));
        for (int i = 0; i < count; ++i) {
          values[i] = gauged_value(plan.layout, state, gauge, cell_at(gauge.nodes, first + i));
        }
        for (int row = 0; row < 2 * gauge.frequencies.size(); ++row) {
          kernels.add_scaled(values.data(), phases[2 * gauge.frequencies.begin + row], count,
                             plan.side + gauge.sums + row * nodes + first);
        }
      }
    }
  });
}

template <class Real>
void Traversal<Real>::split(int steps) const {
  as_team(*this, [&](Member& member) {
    for (int step = 0; step < steps; ++step) {
      for (const Field field : {kH, kE}) pass(*this, member, kernels.step_field[field], step);
      pass_interfaces(*this, member, step);
      refresh_own_ghosts(*this, member);
    }
  });
}

template <class Real>
void Traversal<Real>::blocked(int steps, Blocking blocking) const {
  const Sweep sweep(plan, kernels, state, blocking, threads);
  std::vector<Counter> strides_done(sweep.bands());
  const auto take_band = [&](int band, Range block) {
    std::int64_t done = strides_done[band].value.load(std::memory_order_relaxed);
    strides_done[sweep.last_band_met_by(band)].wait_for(done);
    for (int stride = 0; stride < sweep.strides(block.size()); ++stride) {
      if (++done; band > 0) strides_done[band - 1].wait_for(done);
      sweep.take(band, stride, block);
      strides_done[band].value.store(done, std::memory_order_release);
    }
  };
  as_team(*this, [&](Member& member) {
    for (int step = 0; step < steps; step += blocking.depth) {
      for (int band = member.rank; band < sweep.bands(); band += member.team)
        take_band(band, {step, std::min(step + blocking.depth, steps)});
      if (ghosts.empty()) continue;  // so the pipeline stays full
      member.meet_the_others();
      refresh_own_ghosts(*this, member);
    }
  });
}

template struct Traversal<float>;
template struct Traversal<double>;

int preferred_depth(const Grid& grid, int reach, int ranks) {
  int depth = 24;
  if (ranks > 1) {  // ghosts add up to a tenth to a slab
    const int cuts = ranks == 2 && !grid.axes[2].periodic() ? 1 : 2;
    depth = std::clamp(grid.axes[2].nodes() / (ranks * 10 * cuts * reach), 4, depth);
  }
  for (const GridAxis& axis : grid.axes) {
    // Ghosts as deep as the block are stepped too; keep them a small share of the axis.
    if (axis.periodic() && !axis.collapsed())
      depth = std::min(depth, std::max(axis.cells / (24 * reach), 1));
  }
  return depth;
}

}  // namespace curlwave::cpu
