#pragma once

#include <functional>

#include "solver/plan/halo.hpp"
#include "solver/ranks/ranks.hpp"

namespace curlwave {

/// Where a halo's messages lie, in the order of its lists.
struct HaloBuffers {
  std::vector<std::span<std::byte>> sent;
  std::vector<std::span<std::byte>> received;

  template <class Real>
  static HaloBuffers in_place(const Halo& halo, Real* state, Real* packed) {
    const auto places = [&](const std::vector<HaloMessage>& messages) {
      std::vector<std::span<std::byte>> all;
      all.reserve(messages.size());
      for (const HaloMessage& message : messages) {
        Real* const first = (message.is_packed ? packed : state) + message.offset;
        all.push_back(std::as_writable_bytes(std::span(first, message.count)));
      }
      return all;
    };
    return {places(halo.sent), places(halo.received)};
  }
};

/// For messages that pass through other memory; each is given a message's number.
struct HaloStaging {
  std::function<bool(std::size_t)> is_ready = [](std::size_t) { return true; };
  std::function<void(std::size_t)> on_arrival = [](std::size_t) {};
};

/// Returns once every message has left and arrived.
void exchange_halo(Ranks& ranks, const Halo& halo, const HaloBuffers& buffers,
                   const HaloStaging& staging = {});

/// Every rank must call it, between the same two exchanges.
int least_over(Ranks& ranks, int own);

}  // namespace curlwave
