#include "solver/plan/tiled_poles.hpp"

#include <limits>

namespace curlwave {
namespace {

PoleRun pole_run_of(const Media& media, RunWord word) {
  constexpr int kMostBlocks = 10;  // more would leave tiles that are mostly halo
  if ((word & kSiteRun) == 0) return {};
  const Range fills = media.sites[word & kRunNumber].fills;
  if (fills.size() != 1) return {};
  const auto [state, root_shares, poles] = media.fills[fills.begin];
  const bool is_whole = root_shares == 0;
  if (!is_whole || poles.size() > kMostBlocks ||
      poles.end > std::numeric_limits<std::uint16_t>::max())
    return {};
  const int blocks = media.blocks_of(poles);
  if (blocks > kMostBlocks) return {};
  return {static_cast<std::uint32_t>(state / kGainsPerBlock),
          static_cast<std::uint16_t>(poles.begin), static_cast<std::uint8_t>(poles.size()),
          static_cast<std::uint8_t>(blocks)};
}

// These two come from tiles, repairs and split steps timed on an H100.

constexpr double kLeastShare = 0.14;  // of the runs; below it, repairs are the faster

bool beats_split(const std::vector<Tile>& tiles, int lanes) {
  constexpr int kFewestOwnedPacks = 50;  // in an average cross-section
  std::int64_t surplus = 0;
  for (const Tile& tile : tiles)
    surplus +=
        cell_count(tile.owned) / lanes - std::int64_t{kFewestOwnedPacks} * tile.owned[2].size();
  return surplus >= 0;
}

}  // namespace

TiledPoles plan_tiled_poles(const Plan& plan, TileLimits limits, bool is_forced) {
  const Media& media = plan.media;
  const auto are_enough = [&](std::size_t runs) {
    return runs > 0 && (is_forced || static_cast<double>(runs) >=
                                         kLeastShare * static_cast<double>(media.runs.size()));
  };
  if (limits.depth < kPoleTileDepth || !are_enough(media.fills.size())) return {};
  limits.depth = kPoleTileDepth;
  TiledPoles tiled;
  tiled.runs.reserve(media.runs.size());
  std::size_t count = 0;
  for (const RunWord word : media.runs) {
    const PoleRun run = tiled.runs.emplace_back(pole_run_of(media, word));
    limits.pole_blocks = std::max<int>(limits.pole_blocks, run.blocks);
    count += run.poles > 0 ? 1 : 0;
  }
  if (!are_enough(count)) return {};
  tiled.tiles = plan_tiles(plan.layout, limits);
  if (tiled.tiles.empty() || !(is_forced || beats_split(tiled.tiles, plan.blocking.lanes)))
    return {};
  return tiled;
}

}  // namespace curlwave
