#include "solver/run/simulation.hpp"

#include <numeric>

#include "solver/base/errors.hpp"
#include "solver/cpu/cpu_schedule.hpp"
#include "solver/run/initial_field.hpp"

namespace curlwave {

Simulation::Simulation(Scene scene, Execution execution)
    : scene_(std::move(scene)), execution_(std::move(execution)) {
  const Execution& how = execution_;
  if (how.shortfall) throw MachineError(*how.shortfall);
  plan_ = make_plan(scene_, how.blocking, how.threads);
  schedule_ = how.gpu ? cuda::make_schedule(plan_, how.precision, *how.gpu, how.tiles)
                      : cpu::make_schedule(
                            plan_, {how.precision, how.instruction_set, how.blocked, how.threads});
  set_initial_field();
}

SamplesPtr Simulation::advance(int steps) {
  const std::vector<double> signals = plan_.sample_signals(step(), steps);
  SamplesPtr taps = schedule_->advance(steps, signals);
  for (std::size_t i = 0; i < signals.size(); ++i) {
    position_.energy.inject(plan_.signals[i % plan_.signals.size()].strength *
                            std::abs(signals[i]));
  }
  position_.step += steps;
  return taps;
}

void Simulation::advance_to(std::int64_t step) {
  while (position_.step < step) {
    advance(static_cast<int>(std::min<std::int64_t>(step - position_.step, plan_.longest_chunk())));
  }
}

void Simulation::restart() {
  schedule_->clear();
  position_ = {};
  set_initial_field();
}

double Simulation::energy() const {
  const std::vector<double> bands = schedule_->energy_by_band();
  return std::accumulate(bands.begin(), bands.end(), 0.0);
}

void Simulation::set_initial_field() {
  if (!scene_.initial) return;
  write_packet(scene_, plan_, execution_.precision, *schedule_, execution_.threads);
  position_.energy = EnergyLedger::starting_at(energy());
}

}  // namespace curlwave
