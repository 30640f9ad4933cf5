#include <algorithm>
#include <utility>

#include "solver/cuda/backend.hpp"
#include "solver/cuda/check.hpp"
#include "solver/cuda/kernels.hpp"
#include "solver/cuda/memory.hpp"
#include "solver/plan/plan_view.hpp"
#include "solver/step/state_access.hpp"

namespace curlwave::cuda {
namespace {

template <class Real>
class PinnedSamples final : public Samples {
 public:
  PinnedSamples(std::shared_ptr<PinnedBuffer> buffer, std::size_t count)
      : buffer_(std::move(buffer)), count_(count) {}
  std::size_t bytes() const override { return buffer_->capacity(); }
  void copy(std::size_t first, std::span<double> to) const override {
    std::call_once(waited_, [&] { buffer_->wait_until_filled(); });
    const std::span values(static_cast<const Real*>(buffer_->data()), count_);
    std::copy_n(values.subspan(first).begin(), to.size(), to.begin());
  }

 private:
  std::shared_ptr<PinnedBuffer> buffer_;
  std::size_t count_;
  mutable std::once_flag waited_;
};

template <class Real>
class CudaSchedule final : public Schedule {
 public:
  CudaSchedule(const Plan& plan, const std::vector<Tile>& tiles)
      : view_(make_view<Real>(plan, [this](const auto& table) { return arena_.store(table); })),
        depth_(plan.blocking.depth),
        states_{new_state()} {
    const std::size_t chunk = plan.longest_chunk();
    view_.signals = signals_ = arena_.reserve<Real>(chunk * view_.signal_count, "the signals");
    view_.taps = arena_.reserve<Real>(chunk * view_.tap_count * kComponents, "the probes");
    hash_ = arena_.reserve<std::uint64_t>(1, "the hash");
    const std::vector<GhostRegion> ghosts = ghost_regions(layout());
    ghosts_ = {arena_.store(ghosts), ghosts.size()};
    if (tiles.empty()) return;

    states_.to = new_state();
    tiles_ = {arena_.store(tiles), static_cast<int>(tiles.size()), 0};
    for (const Tile& tile : tiles) {
      tiles_.shared_bytes =
          std::max(tiles_.shared_bytes, shared_bytes_of(tile, layout(), sizeof(Real)));
    }
  }

  SamplesPtr advance(int steps, std::span<const double> signals) override {
    const std::vector<Real> rounded(signals.begin(), signals.end());
    DeviceArena::upload(signals_, rounded.data(), rounded.size() * sizeof(Real));
    for (int step = 0; step < steps;) {
      if (blocked()) {
        step += BlockedKernels<Real>::steps(view_, tiles_, states_, step,
                                            std::min(depth_, steps - step));
        std::swap(states_.from, states_.to);
      } else {
        SplitKernels<Real>::step(view_, state(), step++);
      }
      refresh_ghosts();
    }
    const std::size_t count = std::size_t{kComponents} * steps * view_.tap_count;
    return samples(count, [&](Real* to) {
      if (count == 0) return;
      check(cudaMemcpyAsync(to, view_.taps, count * sizeof(Real), cudaMemcpyDeviceToHost),
            "copying the probes' samples");
    });
  }

  SamplesPtr gather(const Region& nodes) override {
    return samples(cell_count(nodes) * kComponents,
                   [&](Real* to) { StateKernels<Real>::gather(layout(), state(), nodes, to); });
  }

  std::size_t bytes() const override { return arena_.bytes(); }

  std::vector<double> energy_by_band() override {
    const std::size_t count = band_count(layout());
    const std::shared_ptr<PinnedBuffer> buffer = pool_->borrow(count * sizeof(double));
    auto* const bands = static_cast<double*>(buffer->data());
    StateKernels<Real>::energy_by_band(view_, state(), bands);
    check(cudaStreamSynchronize(nullptr), "the stepping kernels or the health check");
    return {bands, bands + count};
  }

  std::uint64_t field_hash() override {
    std::uint64_t hash = 0;
    DeviceArena::upload(hash_, &hash, sizeof hash);
    StateKernels<Real>::hash(layout(), state(), hash_);
    download(&hash, hash_, sizeof hash);
    return hash;
  }

  void read(std::int64_t offset, std::span<std::byte> to) override {
    download(to.data(), state() + offset, to.size());
  }

  void write(std::int64_t offset, std::span<const std::byte> from) override {
    DeviceArena::upload(state() + offset, from.data(), from.size());
  }

  void clear() override { cleared(state()); }

  void refresh_ghosts() override {
    if (ghosts_.empty()) return;
    StateKernels<Real>::refresh_ghosts(layout(), ghosts_.data(), static_cast<int>(ghosts_.size()),
                                       state());
  }

 private:
  const Layout& layout() const { return view_.layout; }
  Real* state() const { return states_.from; }
  bool blocked() const { return tiles_.count > 0; }

  Real* new_state() { return cleared(arena_.reserve<Real>(layout().size, "the fields")); }

  Real* cleared(Real* state) const {
    check(cudaMemsetAsync(state, 0, layout().size * sizeof(Real)), "clearing the fields");
    return state;
  }

  /// Waits for all earlier work, so a fault in any kernel surfaces here.
  static void download(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost),
          "the stepping kernels or the copy after them");
  }

  template <class Fill>
  SamplesPtr samples(std::size_t count, Fill fill) {
    std::shared_ptr<PinnedBuffer> buffer = pool_->borrow(count * sizeof(Real));
    fill(static_cast<Real*>(buffer->data()));
    buffer->mark_filled();
    return std::make_shared<PinnedSamples<Real>>(std::move(buffer), count);
  }

  DeviceArena arena_;
  std::shared_ptr<PinnedPool> pool_ = std::make_shared<PinnedPool>();
  PlanView<Real> view_;
  int depth_;
  StatePair<Real> states_;  // split has only `from`
  Real* signals_ = nullptr;
  std::uint64_t* hash_ = nullptr;
  std::span<const GhostRegion> ghosts_;
  TileList tiles_;
};

}  // namespace

std::unique_ptr<Schedule> make_schedule(const Plan& plan, Precision precision, const Gpu& gpu,
                                        const std::vector<Tile>& tiles) {
  check(cudaSetDevice(gpu.index), "starting the device");
  return with_real(precision, [&](auto zero) -> std::unique_ptr<Schedule> {
    using Real = decltype(zero);
    for (const KernelEntry& kernel : BlockedKernels<Real>::entries()) {
      check(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 gpu.shared_bytes),
            "reserving shared memory for " + kernel.name);
    }
    return std::make_unique<CudaSchedule<Real>>(plan, tiles);
  });
}

}  // namespace curlwave::cuda
