#include "solver/ranks/halo_exchange.hpp"

#include <algorithm>

namespace curlwave {

void exchange_halo(Ranks& ranks, const Halo& halo, const HaloBuffers& buffers,
                   const HaloStaging& staging) {
  const auto channel_of = [](const HaloMessage& message) {
    return message.goes_up ? Channel::kHaloUp : Channel::kHaloDown;
  };
  std::vector<std::unique_ptr<Transfer>> incoming;
  incoming.reserve(halo.received.size());
  for (const HaloMessage& message : halo.received) {
    incoming.push_back(
        ranks.receive(message.neighbour, channel_of(message), buffers.received[incoming.size()]));
  }
  std::vector<std::unique_ptr<Transfer>> outgoing;
  for (std::size_t arrived = 0; arrived < incoming.size() || outgoing.size() < halo.sent.size();) {
    if (const std::size_t next = outgoing.size();
        next < halo.sent.size() && staging.is_ready(next)) {
      const HaloMessage& message = halo.sent[next];
      outgoing.push_back(ranks.send(message.neighbour, channel_of(message), buffers.sent[next]));
    } else if (arrived < incoming.size() && incoming[arrived]->is_done()) {
      staging.on_arrival(arrived++);
    } else {
      std::this_thread::yield();
    }
  }
  for (const std::unique_ptr<Transfer>& transfer : outgoing) transfer->wait();
}

int least_over(Ranks& ranks, int own) {
  int least = own;
  const auto send = [&](int to) {
    ranks.send(to, Channel::kHaloUp, std::as_bytes(std::span(&least, 1)))->wait();
  };
  const auto receive = [&](int from) {
    int theirs = 0;
    ranks.receive(from, Channel::kHaloUp, std::as_writable_bytes(std::span(&theirs, 1)))->wait();
    least = std::min(least, theirs);
  };
  if (ranks.rank > 0) {
    send(0);
    receive(0);
    return least;
  }
  for (int other = 1; other < ranks.count; ++other) receive(other);
  for (int other = 1; other < ranks.count; ++other) send(other);
  return least;
}

}  // namespace curlwave
