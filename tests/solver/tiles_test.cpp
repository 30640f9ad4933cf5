// The blocked GPU kernel's tiles, and the order that they must keep.

#include <gmock/gmock.h>

#include <set>

#include "solver/analysis/patch.hpp"
#include "solver/plan/repair_zone.hpp"
#include "solver/plan/seating.hpp"
#include "solver/plan/tile_tasks.hpp"
#include "solver/plan/tiled_poles.hpp"
#include "tests/support/scenes.hpp"

namespace curlwave::testing {
namespace {

constexpr TileLimits kOfAnH100{132, 227 << 10};
constexpr Blocking kOnAGpu{kDeepestTileBlock, 4};

/// Calls `visit(cell)` for each cell that the kernel reads for a tile.
template <class Visit>
void for_each_source(const Tile& tile, const Layout& layout, Visit visit) {
  for_each_node(tile.loaded, [&](Index3 cell) {
    for (int a = 0; a < 3; ++a) cell[a] = layout.source_of(a, cell[a]);
    visit(cell);
  });
}

TEST(Tiles, OwnEachCellOnceAndFitTheirLimits) {
  for (int seed = 1; seed <= 40; ++seed) {
    const TileLimits limits{132, (seed % 2 == 0 ? 227 : 99) << 10, seed % 3 == 0 ? 8 : 4,
                            kDeepestTileBlock};
    const int lanes = kPackBytes / limits.real_bytes;
    const Layout layout = make_layout(make_grid(random_scene(seed)), {limits.depth, lanes});
    const std::vector<Tile> tiles = plan_tiles(layout, limits);
    if (tiles.empty() && seed % 2 == 1) continue;  // the small card may have to split
    Patch owners(layout.fields.cells);
    for (const Tile& tile : tiles) {
      EXPECT_LE(tile.threads(lanes), kTileThreads);
      EXPECT_LE(shared_bytes_of(tile, layout, limits.real_bytes), limits.shared_bytes);
      for_each_node(tile.owned, [&](const Index3& cell) { ++owners.at(cell, 0); });
    }
    int wrong = 0;
    for_each_node(layout.fields.needed,
                  [&](const Index3& cell) { wrong += owners.at(cell, 0) != 1 ? 1 : 0; });
    EXPECT_EQ(wrong, 0) << "seed " << seed;
  }
}

TEST(Tiles, SeatEachPackOnceAndKeepSectorsToPairsOfThreads) {
  for (const Side side : {Side::kPml, Side::kPeriodic}) {
    const Layout layout = make_layout(make_grid(box_scene({236, 53, 31}, kMm, side)), kOnAGpu);
    for (const Tile& tile : plan_tiles(layout, kOfAnH100)) {
      const Seating seating(layout, tile, kOnAGpu.lanes);
      const int rows = tile.loaded[1].size();
      const int first_pack = tile.loaded[0].begin / kOnAGpu.lanes;
      const int columns = tile.loaded[0].size() / kOnAGpu.lanes;
      for (int thread = 0; thread < tile.threads(kOnAGpu.lanes); ++thread) {
        const auto [column, row] = seating.seat_of(thread, rows);
        ASSERT_EQ(seating.thread_at(column, row, rows), thread);
        if ((first_pack + column) % 2 == 1 || column + 1 == columns) continue;
        ASSERT_EQ(seating.thread_at(column + 1, row, rows), thread | 1);
      }
    }
  }
}

TEST(Tiles, WaitForAllThatTheyReadOrAreReadBy) {
  for (const Side side : {Side::kPml, Side::kPeriodic}) {
    const Layout layout = make_layout(make_grid(box_scene({72, 53, 31}, kMm, side)), kOnAGpu);
    ASSERT_TRUE(tiles_need_no_ghosts(layout));
    const std::vector<Tile> tiles = plan_tiles(layout, kOfAnH100);
    const TileTasks all = plan_tasks(tiles, layout);
    const auto waits_of = [&](std::size_t task) {
      const Range list = all.tasks[task].neighbours;
      return std::span(all.neighbours).subspan(list.begin, list.size());
    };
    std::vector<int> owners(cell_count(layout.fields.cells), -1);
    for (int i = 0; i < std::ssize(tiles); ++i) {
      for_each_node(tiles[i].owned,
                    [&](const Index3& cell) { owners[index_in(layout.fields.cells, cell)] = i; });
    }
    for (int i = 0; i < std::ssize(tiles); ++i) {
      std::set<int> read;
      for_each_source(tiles[i], layout, [&](const Index3& cell) {
        read.insert(owners[index_in(layout.fields.cells, cell)]);
      });
      ASSERT_THAT(waits_of(i), ::testing::IsSupersetOf(read));
      EXPECT_LT(waits_of(i).size(), tiles.size());
      for (const int owner : read) EXPECT_THAT(waits_of(owner), ::testing::Contains(i));
    }
  }
}

TEST(Tiles, NeedGhostsWhereAPeriodSplitsAPack) {
  const Grid grid = make_grid(box_scene({71, 53, 31}, kMm, Side::kPeriodic));
  EXPECT_FALSE(tiles_need_no_ghosts(make_layout(grid, kOnAGpu)));
}

TEST(Tiles, ThatRunBesideTheRepairsReadNoneOfThem) {
  Scene scene = box_scene({72, 85, 64}, kMm, Side::kPeriodic);
  add_object(scene, Sphere{{29 * kMm, -37 * kMm, 23 * kMm}, 4 * kMm}, {.permittivity = 4});
  const Plan plan = make_plan(scene, kOnAGpu, 1);
  const std::vector<Sector> sectors = plan_repairs(plan).passes.at(0);
  const Region& cells = plan.layout.fields.cells;
  std::vector<bool> is_repaired(cell_count(cells));
  for (const Sector& sector : sectors) {
    for (int x = sector.x; x < std::min(sector.x + 8, cells[0].end); ++x)
      is_repaired[std::int64_t{sector.row} * cells[0].end + x] = true;
  }
  std::vector<Tile> tiles = plan_tiles(plan.layout, kOfAnH100);
  const std::span clear(put_readers_first(tiles, plan.layout, sectors, kOnAGpu.lanes), tiles.end());
  EXPECT_GT(clear.size(), tiles.size() / 4);
  int clashes = 0;
  for (const Tile& tile : clear) {
    for_each_source(tile, plan.layout, [&](const Index3& cell) {
      clashes += is_repaired[index_in(cells, cell)] ? 1 : 0;
    });
  }
  EXPECT_EQ(clashes, 0);
}

TEST(Tiles, StepPolesThatFillMuchOfTheGridAndLeaveTheirSurfaceToRepair) {
  const auto blocks_and_repairs = [](double top, const TileLimits& limits = kOfAnH100) {
    Scene scene = box_scene({132, 101, 80}, kMm, Side::kPml);
    add_object(scene, Box{{-1, -1, -1}, {1, 1, top}},
               {.permittivity = 3, .poles = {Pole::lorentz(2, 40e9, 1e9)}});
    const Plan plan = make_plan(scene, kOnAGpu, 1);
    const auto [runs, tiles] = plan_tiled_poles(plan, limits);
    return std::pair(tiles.empty() ? 0 : tiles[0].pole_blocks,
                     plan_repairs(plan, runs).share(plan));
  };
  using ::testing::DoubleNear;
  using ::testing::Pair;
  EXPECT_THAT(blocks_and_repairs(1), Pair(2, 0));
  EXPECT_THAT(blocks_and_repairs(10.3 * kMm), Pair(2, DoubleNear(0.05, 0.02)));
  EXPECT_THAT(blocks_and_repairs(-38.3 * kMm), Pair(0, DoubleNear(0.17, 0.04)));
  EXPECT_THAT(blocks_and_repairs(1, {80, 64 << 10}), Pair(0, 1));
}

}  // namespace
}  // namespace curlwave::testing
