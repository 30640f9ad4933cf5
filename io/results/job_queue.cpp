#include "io/results/job_queue.hpp"

#include <utility>

namespace curlwave::io {

JobQueue::~JobQueue() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  worker_.join();
}

void JobQueue::push(std::size_t bytes, std::function<void()> job) {
  constexpr std::size_t kLeastCharge = 4096;  // bounds the number of tiny jobs too
  bytes = std::max(bytes, kLeastCharge);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return bytes_ < most_bytes_; });
  if (failure_) std::rethrow_exception(failure_);
  bytes_ += bytes;
  jobs_.push_back({bytes, std::move(job)});
  changed_.notify_all();
}

void JobQueue::wait_until_done() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
}

void JobQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    std::function<void()> run = std::move(jobs_.front().run);
    std::exception_ptr failure = failure_;
    lock.unlock();
    try {
      if (!failure) run();
    } catch (...) {
      failure = std::current_exception();
    }
    run = nullptr;
    lock.lock();
    failure_ = failure;
    bytes_ -= jobs_.front().bytes;
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace curlwave::io
