#pragma once

#include <vector>

#include "solver/plan/grid.hpp"

namespace curlwave {

/// The steps at which things happen. They follow from the scene alone, never from the schedule.
class Timetable {
 public:
  Timetable(const Scene& scene, const Grid& grid);

  /// The run's length, or its cap if it waits for the energy to decay.
  std::int64_t last_step() const { return last_step_; }
  bool waits_for_decay() const { return waits_for_decay_; }
  bool sources_over(std::int64_t step) const { return step >= sources_end_; }

  std::int64_t interval_of(std::size_t monitor) const { return intervals_[monitor]; }
  /// How many samples a monitor has taken up to and with `step`.
  std::int64_t samples_by(std::size_t monitor, std::int64_t step) const {
    return step / intervals_[monitor] + 1;
  }

  bool checks_health(std::int64_t step) const { return step % health_interval(step) == 0; }

  /// The first step after `step` at which stepping must pause.
  std::int64_t next_pause(std::int64_t step) const;

 private:
  std::int64_t health_interval(std::int64_t step) const {
    return step <= pulses_end_ ? pulse_health_every_ : health_every_;
  }

  bool waits_for_decay_;
  std::int64_t sources_end_;
  std::int64_t last_step_;
  std::int64_t health_every_;
  // Checks come closer while a short pulse lasts, so that they see the energy's peak.
  std::int64_t pulse_health_every_;
  std::int64_t pulses_end_ = 0;
  std::vector<std::int64_t> intervals_;
  std::vector<std::int64_t> frame_intervals_;
};

/// The default of `run.max_time`.
double default_max_time(const Scene& scene, const Grid& grid);

}  // namespace curlwave
