#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "io/files/text.hpp"
#include "io/results/file_names.hpp"
#include "io/scene/sections.hpp"
#include "solver/run/validation.hpp"

namespace curlwave::io {
namespace {

std::vector<Quantity> read_quantities(const Value& value) {
  std::vector<Quantity> known;
  std::vector<std::string> names;
  for (const auto kind : {Quantity::Kind::kE, Quantity::Kind::kB, Quantity::Kind::kH}) {
    for (const std::optional<int> component : {std::optional<int>{}, {0}, {1}, {2}}) {
      names.push_back(known.emplace_back(Quantity{kind, component}).name());
    }
  }
  std::vector<Quantity> chosen;
  for (const Value& item : value.items()) {
    const Quantity quantity = known[item.choice(names)];
    const auto repeats = [&](const Quantity& other) {
      return other.kind == quantity.kind &&
             (!other.component || !quantity.component || other.component == quantity.component);
    };
    if (std::any_of(chosen.begin(), chosen.end(), repeats)) {
      item.fail(quantity.name() + " is already in the list, whole or in part", "list each once");
    } else {
      chosen.push_back(quantity);
    }
  }
  if (chosen.empty()) value.fail("no field is listed", "write such as [E, B] or [Ez]");
  return chosen;
}

/// The whole domain unless `center` and `size` say less. Along `normal` it is flat.
Box read_region(Map& map, const Domain& domain, std::optional<int> normal) {
  constexpr double kAll = std::numeric_limits<double>::infinity();
  const std::optional<Value> center = map.find("center");
  const std::optional<Value> size = map.find("size");
  const Point middle = center ? center->point(kCoordinate) : domain.center;
  Box box = Box::around(middle, size ? size->point(kExtent, true) : Point{kAll, kAll, kAll});
  if (normal) {
    const std::string at = middle[*normal] == 0 ? "0" : fmt::format("{} m", middle[*normal]);
    box.low[*normal] = box.high[*normal] = map.or_default("at", at).number(kCoordinate);
  }
  return box;
}

Monitor read_monitor(const Value& value, const Domain& domain, std::set<std::string>& names) {
  Map map = value.map();
  const Value name = map.require("name");
  const Value type = map.require("type");
  Monitor monitor{name.text(),
                  static_cast<Monitor::Kind>(type.choice({"probe", "slice", "volume"}))};
  if (const auto fault = fault_in_monitor_name(monitor.name)) {
    name.fail(fmt::format("{} cannot name a file: {}", in_quotes(monitor.name), *fault),
              "choose a plain name, such as 'mid'");
  } else if (!names.insert(lower_case(monitor.name)).second) {
    name.fail("another monitor is called " + in_quotes(monitor.name), "give each its own name");
  }
  if (type.has_failed()) {
    map.finish_without_kind({"position", "normal", "at", "fields", "every"});
    return monitor;
  }
  const bool is_probe = monitor.kind == Monitor::Kind::kProbe;
  if (is_probe) {
    const Point position = map.require("position").point(kCoordinate);
    monitor.box = {position, position};
  } else {
    const bool is_slice = monitor.kind == Monitor::Kind::kSlice;
    monitor.box = read_region(
        map, domain, is_slice ? std::optional(map.require("normal").axis()) : std::nullopt);
    monitor.stride = map.or_default("stride", "1").counts(1, kMostCellsAlongAxis, true);
  }
  monitor.quantities = read_quantities(map.or_default("fields", "[E, B]"));
  monitor.every = map.or_default("every", is_probe ? "1 step" : "100 steps").duration();
  map.finish();
  return monitor;
}

}  // namespace

void read_monitors(Map& root, Scene& scene) {
  const std::vector<Value> monitors = optional_list(root, "monitors");
  if (monitors.size() > kMostMonitors) {
    return root.require("monitors")
        .fail(fmt::format("{} monitors pass the limit of {}", monitors.size(), kMostMonitors),
              "a slice or a volume records many points at once");
  }
  std::set<std::string> names;
  for (const Value& monitor : monitors) {
    scene.monitors.push_back(read_monitor(monitor, scene.domain, names));
  }
}

}  // namespace curlwave::io
