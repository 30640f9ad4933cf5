#include <algorithm>
#include <utility>

#include "solver/cuda/backend.hpp"
#include "solver/cuda/check.hpp"
#include "solver/cuda/gauge_sums.hpp"
#include "solver/cuda/trips.hpp"
#include "solver/plan/plan_view.hpp"
#include "solver/plan/side_state.hpp"
#include "solver/step/state_access.hpp"

namespace curlwave::cuda {
namespace {

template <class Real>
class PinnedSamples final : public RawSamples {
 public:
  PinnedSamples(std::shared_ptr<PinnedBuffer> buffer, std::size_t count)
      : RawSamples(sizeof(Real)), buffer_(std::move(buffer)), count_(count) {}
  std::size_t bytes() const override { return buffer_->capacity(); }
  std::span<const std::byte> raw() const override {
    if (count_ > 0) std::call_once(waited_, [&] { buffer_->wait_until_filled(); });
    return {static_cast<const std::byte*>(buffer_->data()), count_ * sizeof(Real)};
  }

 private:
  std::shared_ptr<PinnedBuffer> buffer_;
  std::size_t count_;
  mutable std::once_flag waited_;
};

template <class Real>
class CudaSchedule final : public Schedule {
 public:
  CudaSchedule(const Plan& plan, std::vector<Tile> tiles, const RepairZone& repairs, Ranks* ranks)
      : view_(make_view<Real>(plan, [this](const auto& table) { return arena_.store(table); })),
        depth_(tiles.empty() ? plan.blocking.depth : tiles.front().depth),
        ranks_to_agree_with_(plan.layout.has_cuts() ? ranks : nullptr),
        side_values_(plan.side_values),
        media_values_(plan.media.side_values),
        side_(new_side(side_values_)),
        states_{new_state()},
        gauge_sums_(plan.spectra, layout(), side_, arena_) {
    const std::size_t chunk = plan.longest_chunk(plan.taps.count);
    view_.signals = signals_ = arena_.reserve<Real>(chunk * view_.signal_count, "the signals");
    view_.taps = arena_.reserve<Real>(chunk * view_.tap_count * kComponents, "the probes");
    hash_ = arena_.reserve<std::uint64_t>(1, "the hash");
    view_.side = side_;
    ghosts_ = arena_.store_as_span(ghost_regions(layout()));
    side_ghosts_ = arena_.store_as_span(side_ghost_copies(plan.media, layout()));
    if (layout().has_cuts()) halo_.emplace(plan_halo(plan), *ranks, arena_);
    if (tiles.empty()) return;
    states_.to = new_state();
    trips_.emplace(plan, view_, std::move(tiles), repairs, halo_ ? &*halo_ : nullptr, arena_);
    if (trips_->step_poles()) states_.side_to = new_side(media_values_);
  }

  SamplesPtr advance(int steps, std::span<const double> signals) override {
    const std::vector<Real> rounded(signals.begin(), signals.end());
    DeviceArena::upload(signals_, rounded.data(), rounded.size() * sizeof(Real));
    // Only now is every rank sure to be here, and all must trade after the same steps.
    if (Ranks* const others = std::exchange(ranks_to_agree_with_, nullptr))
      depth_ = least_over(*others, depth_);
    for (int step = 0; step < steps;) {
      const int taken = tile_depth_within(std::min(depth_, steps - step));
      if (trips_ && (taken == kPoleTileDepth || !trips_->step_poles())) {
        take_trip(step, taken,
                  signals.subspan(step * view_.signal_count, taken * view_.signal_count));
      } else {
        take_split_steps(step, taken);
      }
      step += taken;
    }
    end_overlap();
    const std::size_t count = std::size_t{kComponents} * steps * view_.tap_count;
    return samples(count, [&](Real* to) {
      if (count == 0) return;
      check(cudaMemcpyAsync(to, view_.taps, count * sizeof(Real), cudaMemcpyDeviceToHost),
            "copying the probes' samples");
    });
  }

  void accumulate(std::span<const double> phases) override { gauge_sums_.add(state(), phases); }

  void settle_interfaces() override {
    RepairKernels<Real>::settle_interfaces(view_, state(), kNoStep);
  }

  SamplesPtr gather(const Region& nodes) override {
    return samples(cell_count(nodes) * kComponents,
                   [&](Real* to) { StateKernels<Real>::gather(layout(), state(), nodes, to); });
  }

  std::size_t bytes() const override { return arena_.bytes(); }

  std::vector<double> energy_by_band() override {
    const std::size_t count = own_bands(layout()).size();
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
    gauge_sums_.add_held_samples();
    download(to.data(), address_of(offset), to.size());
  }

  void write(std::int64_t offset, std::span<const std::byte> from) override {
    gauge_sums_.add_held_samples();
    DeviceArena::upload(address_of(offset), from.data(), from.size());
  }

  void clear() override {
    gauge_sums_.add_held_samples();
    cleared(state(), layout().size);
    cleared(side_, side_values_);
    if (states_.side_to == nullptr) return;
    cleared(view_.side == side_ ? states_.side_to : view_.side, media_values_);
  }

  void refresh_ghosts() override {
    refresh_periodic_ghosts();
    if (halo_) halo_->trade(state(), view_.side);
  }

 private:
  const Layout& layout() const { return view_.layout; }
  Real* state() const { return states_.from; }

  Real* new_state() {
    return cleared(arena_.reserve<Real>(layout().size, "the fields"), layout().size);
  }

  Real* new_side(std::size_t values) {
    return cleared(arena_.reserve<Real>(values, "the poles and the spectra"), values);
  }

  static Real* cleared(Real* values, std::size_t count) {
    if (count > 0) check(cudaMemsetAsync(values, 0, count * sizeof(Real)), "clearing the state");
    return values;
  }
  Real* address_of(std::int64_t offset) const {
    if (offset < layout().size) return state() + offset;
    const std::int64_t in_side = offset - layout().size;
    return (in_side < media_values_ ? view_.side : side_) + in_side;
  }

  void take_split_steps(int first_step, int steps) {
    end_overlap();
    if (halo_) halo_->trade(state(), view_.side);
    for (int step = first_step; step < first_step + steps; ++step) {
      SplitKernels<Real>::step(view_, state(), step);
      RepairKernels<Real>::settle_interfaces(view_, state(), step);
      refresh_periodic_ghosts();
    }
  }

  void take_trip(int first_step, int steps, std::span<const double> signals) {
    const bool is_self_contained = trips_->is_self_contained(signals);
    if (!is_self_contained) end_overlap();
    trips_->take(states_, first_step, steps, signals,
                 std::exchange(is_overlapping_, is_self_contained));
    std::swap(states_.from, states_.to);
    if (trips_->step_poles()) std::swap(view_.side, states_.side_to);
    if (!is_self_contained) refresh_periodic_ghosts();
  }

  void end_overlap() {
    if (std::exchange(is_overlapping_, false)) refresh_periodic_ghosts();
  }

  void refresh_periodic_ghosts() {
    if (ghosts_.empty()) return;
    StateKernels<Real>::refresh_ghosts(layout(), ghosts_.data(), static_cast<int>(ghosts_.size()),
                                       state());
    StateKernels<Real>::copy_side(side_ghosts_, view_.side, view_.side);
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
  Ranks* ranks_to_agree_with_;
  std::size_t side_values_;
  std::int64_t media_values_;
  Real* side_;  // with the sums; the media's values are in `view_.side`, which may be a copy
  StatePair<Real> states_;  // split has only `from`
  GaugeSums<Real> gauge_sums_;
  Real* signals_ = nullptr;
  std::uint64_t* hash_ = nullptr;
  std::span<const GhostRegion> ghosts_;
  std::span<const SideCopy> side_ghosts_;
  std::optional<DeviceHalo<Real>> halo_;
  std::optional<Trips<Real>> trips_;
  bool is_overlapping_ = false;  // the tiles' kernel was the last, and the ghosts are stale
};

}  // namespace

std::unique_ptr<Schedule> make_schedule(const Plan& plan, Precision precision, const Gpu& gpu,
                                        const std::vector<Tile>& tiles, const RepairZone& repairs,
                                        Ranks* ranks) {
  check(cudaSetDevice(gpu.index), "starting the device");
  return with_real(precision, [&](auto zero) -> std::unique_ptr<Schedule> {
    using Real = decltype(zero);
    for (const KernelEntry& kernel : BlockedKernels<Real>::entries()) {
      check(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 gpu.shared_bytes),
            "reserving shared memory for " + kernel.name);
    }
    return std::make_unique<CudaSchedule<Real>>(plan, tiles, repairs, ranks);
  });
}

}  // namespace curlwave::cuda
