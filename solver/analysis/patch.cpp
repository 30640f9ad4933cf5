#include "solver/analysis/patch.hpp"

namespace curlwave {

void Patch::shift_h_in_time(const Plan& plan, double steps) {
  const bool magnetic = plan.media.tables[kH].varies();
  for_each_node(nodes_, [&](const Index3& node) {
    const Point change = increment<kH>(plan, node);
    for (int c = 0; c < 3; ++c) {
      const double gain = magnetic ? plan.response_at(kH, c, node).gain : 1;
      at(node, slot_of(kH, c)) += steps * gain * change[c];
    }
  });
}

}  // namespace curlwave
