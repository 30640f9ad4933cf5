#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace curlwave::io {

/// Runs jobs in order on a thread of its own. Once one throws, the rest are dropped and the next
/// call rethrows.
class JobQueue {
 public:
  explicit JobQueue(std::size_t most_bytes)
      : most_bytes_(most_bytes), worker_([this] { work(); }) {}
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  /// Finishes the jobs in hand.
  ~JobQueue();

  /// Waits while earlier jobs hold too much memory. `bytes` is what this one holds.
  void push(std::size_t bytes, std::function<void()> job);
  void wait_until_done();

 private:
  struct Job {
    std::size_t bytes;
    std::function<void()> run;
  };

  void work();

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::deque<Job> jobs_;  // the first may be running
  std::exception_ptr failure_;
  bool closing_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread worker_;
};

}  // namespace curlwave::io
