#include "solver/run/state_transfer.hpp"

#include <algorithm>
#include <cstring>

namespace curlwave {
namespace {

/// A copy of the stretch of the buffer that holds some planes, padding and all.
class Stretch {
 public:
  Stretch(Schedule& schedule, Precision precision, const StateArray& array, Range planes)
      : array_(array),
        value_bytes_(bytes_of(precision)),
        planes_{array.needed[2].begin + planes.begin, array.needed[2].begin + planes.end},
        first_(array.offset(array.cells[0].begin, array.needed[1].begin, planes_.begin)),
        bytes_((array.offset(array.cells[0].begin, array.needed[1].end, planes_.end - 1) - first_) *
               value_bytes_) {
    schedule.read(first_, bytes_);
  }

  void write_back(Schedule& schedule) const { schedule.write(first_, bytes_); }

  /// Calls `visit(row, offset in the packed form, bytes)` for each needed row of each component.
  template <class Visit>
  void for_each_row(Visit visit) {
    const std::size_t row_bytes = array_.needed[0].size() * value_bytes_;
    std::size_t packed = 0;
    for (int z = planes_.begin; z < planes_.end; ++z) {
      for (int y = array_.needed[1].begin; y < array_.needed[1].end; ++y) {
        const std::int64_t start = array_.offset(array_.needed[0].begin, y, z) - first_;
        for (std::int64_t c = 0; c < array_.components; ++c, packed += row_bytes) {
          visit(&bytes_[(start + c * array_.pitch) * value_bytes_], packed, row_bytes);
        }
      }
    }
  }

 private:
  const StateArray& array_;
  std::size_t value_bytes_;
  Range planes_;
  std::int64_t first_;
  std::vector<std::byte> bytes_;
};

}  // namespace

std::vector<Range> plane_batches(const StateArray& array) {
  constexpr std::size_t kBatchValues = 1 << 19;
  const auto size =
      static_cast<int>(std::max<std::size_t>(kBatchValues / packed_values(array, {0, 1}), 1));
  const int planes = array.needed[2].size();
  std::vector<Range> batches;
  for (int z = 0; z < planes; z += size) batches.push_back({z, std::min(z + size, planes)});
  return batches;
}

std::size_t packed_values(const StateArray& array, Range planes) {
  return cell_count({array.needed[0], array.needed[1], planes}) * array.components;
}

std::vector<std::byte> read_planes(Schedule& schedule, Precision precision, const StateArray& array,
                                   Range planes) {
  std::vector<std::byte> packed(packed_values(array, planes) * bytes_of(precision));
  Stretch(schedule, precision, array, planes)
      .for_each_row([&](const std::byte* row, std::size_t at, std::size_t bytes) {
        std::memcpy(&packed[at], row, bytes);
      });
  return packed;
}

void write_planes(Schedule& schedule, Precision precision, const StateArray& array, Range planes,
                  std::span<const std::byte> packed) {
  Stretch stretch(schedule, precision, array, planes);
  stretch.for_each_row([&](std::byte* row, std::size_t at, std::size_t bytes) {
    std::memcpy(row, &packed[at], bytes);
  });
  stretch.write_back(schedule);
}

}  // namespace curlwave
