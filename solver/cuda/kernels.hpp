#pragma once

// The launches that host code may make. Each is checked, and goes to the default stream unless
// it is given another.

#include <cuda_runtime_api.h>

#include <span>
#include <string>
#include <vector>

#include "solver/plan/sector.hpp"
#include "solver/plan/tables.hpp"
#include "solver/plan/tile_tasks.hpp"

namespace curlwave::cuda {

/// A kernel and the launch bounds that it declares.
struct KernelEntry {
  std::string name;
  const void* function = nullptr;
  int threads = 0;
  int blocks = 0;  // resident on a multiprocessor

  template <class... Arguments>
  KernelEntry(std::string title, void (*kernel)(Arguments...), int most_threads, int resident)
      : name(std::move(title)),
        function(reinterpret_cast<const void*>(kernel)),
        threads(most_threads),
        blocks(resident) {}
};

template <class Real>
struct SplitKernels {
  /// One step in place: H, then E.
  static void step(const PlanView<Real>& plan, Real* state, int step);
  static std::vector<KernelEntry> entries();
};

struct TileList {
  const TileTask* tasks = nullptr;
  const int* neighbours = nullptr;
  unsigned* trips_by_task = nullptr;  // that each has finished
  unsigned trips = 0;                 // that have been launched
  int count = 0;
  int shared_bytes = 0;
};

template <class Real>
struct StatePair {
  Real* from = nullptr;
  Real* to = nullptr;
  Real* side_to = nullptr;  // the media's part of the side buffer, if the tiles step poles
};

template <class Real>
struct BlockedKernels {
  /// Takes the tiles' cells from one copy into the other, by one of `kTileDepths`, and with poles
  /// by `kPoleTileDepth`. If nothing was queued since these tiles' last trip, the two may overlap.
  static void steps(const PlanView<Real>& plan, TileList& tiles, const StatePair<Real>& states,
                    int first_step, int depth, bool overlaps, cudaStream_t stream = nullptr);
  static std::vector<KernelEntry> entries();
};

template <class Real>
struct RepairKernels {
  /// Half a step, in place.
  static void step(const PlanView<Real>& plan, Real* state, Field field,
                   std::span<const Sector> sectors, int step);
  static void carry(const PlanView<Real>& plan, const StatePair<Real>& states,
                    std::span<const Sector> sectors);
  static void settle_interfaces(const PlanView<Real>& plan, Real* state, int step);
  static std::vector<KernelEntry> entries();
};

/// The gauges of a monitor or a port, which are of like size and share their frequencies.
template <class Real>
struct GaugeBatch {
  Real* side = nullptr;
  const Gauge* gauges = nullptr;
  int count = 0;
  int frequencies = 0;
  std::int64_t nodes = 0;
  std::int64_t most_nodes = 0;  // in one gauge
  Real* held = nullptr;         // [sample][gauge][node], if it holds samples back
};

template <class Real>
struct Phases {
  const Real* values = nullptr;
  int stride = 0;
  int samples = 0;
};

template <class Real>
struct GaugeKernels {
  static void hold(const Layout& layout, const Real* state, const GaugeBatch<Real>& batch,
                   int sample);
  /// Adds the samples that the batch holds, or else one of `state`.
  static void add(const Layout& layout, const Real* state, const GaugeBatch<Real>& batch,
                  const Phases<Real>& phases);
};

template <class Real>
struct StateKernels {
  static void copy_side(std::span<const SideCopy> copies, const Real* from, Real* to,
                        cudaStream_t stream = nullptr);
  static void refresh_ghosts(const Layout& layout, const GhostRegion* regions, int count,
                             Real* state);
  static void gather(const Layout& layout, const Real* state, const Region& nodes, Real* to);
  static void energy_by_band(const PlanView<Real>& plan, const Real* state, double* bands);
  /// Adds to `sum`.
  static void hash(const Layout& layout, const Real* state, std::uint64_t* sum);
  static std::vector<KernelEntry> entries();
};

}  // namespace curlwave::cuda
