#include "viz/field_figures.hpp"

#include <fmt/core.h>

#include <numeric>

#include "viz/charts.hpp"
#include "viz/frame_reader.hpp"

namespace curlwave::viz {
namespace {

Measure measure_of(const Channel& channel) {
  const char field = channel.field[0];
  return {channel.label(), field == 'E' ? "V/m" : field == 'H' ? "A/m" : "T", true};
}

/// How large a channel is in one frame.
struct Strength {
  double mean = 0;
  double high = 0;  // above all but the few points at a source or a corner
  double peak = 0;
};

Strength strength_of(const CutFrame& frame, const std::vector<Cut>& cuts, const Channel& channel) {
  constexpr double kShareBelowHigh = 0.995;
  std::vector<double> sizes;
  for (const Cut& cut : cuts) {
    for (const double value : frame.values_on(cut, channel)) {
      if (std::abs(value) < kLargestDrawn) sizes.push_back(std::abs(value));
    }
  }
  if (sizes.empty()) return {};
  const auto count = static_cast<double>(sizes.size());
  const auto high = sizes.begin() + static_cast<std::ptrdiff_t>(kShareBelowHigh * count);
  std::nth_element(sizes.begin(), high, sizes.end());
  return {std::reduce(sizes.begin(), sizes.end()) / count, *high,
          *std::max_element(high, sizes.end())};
}

/// Over a series, in which the quiet frames count for little.
Strength joined(const std::vector<Strength>& frames) {
  Strength all;
  for (const Strength& frame : frames) {
    all.mean += frame.mean;
    all.peak = std::max(all.peak, frame.peak);
  }
  for (const Strength& frame : frames)
    all.high += all.mean > 0 ? frame.mean / all.mean * frame.high : 0;
  constexpr double kWorthCutting = 1.5;
  if (all.high == 0 || all.peak < kWorthCutting * all.high) all.high = all.peak;
  return all;
}

/// The component that dominates a vector, or else its magnitude. The first array gets both, if they
/// say different things.
std::vector<std::size_t> telling_channels(const std::vector<Channel>& channels,
                                          const std::vector<Strength>& strengths) {
  constexpr double kDominant = 0.9;
  std::vector<std::size_t> chosen;
  for (std::size_t whole = 0; whole < channels.size(); ++whole) {
    if (channels[whole].component) continue;
    std::size_t strongest = whole + 1;
    for (std::size_t c = strongest; c < channels.size() && channels[c].component; ++c) {
      if (strengths[c].mean > strengths[strongest].mean) strongest = c;
    }
    const bool shows_whole =
        channels[whole].imaginary || strengths[strongest].mean < kDominant * strengths[whole].mean;
    if (shows_whole) chosen.push_back(whole);
    if (!shows_whole || whole == 0) chosen.push_back(strongest);
  }
  return chosen;
}

/// One channel on one cut.
class FieldView {
 public:
  FieldView(const std::string& name, const Lattice& lattice, Cut cut, Channel channel,
            const Strength& strength, const Backdrop* backdrop)
      : cut_(std::move(cut)),
        channel_(std::move(channel)),
        unit_(backdrop != nullptr ? backdrop->unit : LengthUnit{}),
        name_(name + "." + channel_.file_name() + cut_.suffix),
        title_(name + ": " + channel_.label()),
        extent_{channel_.component ? -strength.peak : 0, strength.peak} {
    Box box;
    for (int a = 0; a < 3; ++a) {
      for (int i = cut_.points[a].begin; i < cut_.points[a].end; ++i)
        places_[a].push_back(lattice.coordinate(a, i));
      box.low[a] = places_[a].front();
      box.high[a] = places_[a].back();
      const bool is_flat = backdrop != nullptr && backdrop->grid.axes[a].flat();
      if (places_[a].size() == 1 && !is_flat) place_ += unit_.describe(a, box.low[a]) + ",  ";
    }
    if (cut_.axes.size() < 2) {
      if (backdrop != nullptr) find_stripes(*backdrop, box);
      return;
    }
    const int across = cut_.axes[0];
    const int up = cut_.axes[1];
    map_.emplace(
        HeatMap::Layout{
            unit_.along(across), unit_.along(up), places_[across], places_[up], true,
            backdrop != nullptr ? backdrop->outlines(box, across, up) : std::vector<Path>{}},
        channel_.component ? ColourScale::centred(strength.high)
                           : ColourScale::rising(0, strength.high),
        measure_of(channel_), strength.peak > strength.high);
  }

  const std::string& name() const { return name_; }

  std::string draw(const CutFrame& frame, const std::string& caption) const {
    const std::string detail =
        caption.empty() ? place_.substr(0, place_.rfind(',')) : place_ + caption;
    std::vector<double> values = frame.values_on(cut_, channel_);
    if (map_) return map_->draw({title_, detail}, values);
    Extent extent = extent_;
    extent.add(values);  // the frames that were sampled may have missed the peak
    return line_chart({title_, detail}, unit_.along(along()),
                      {{measure_of(channel_),
                        {{"", places_[along()], std::move(values)}},
                        Panel::Style::kLines,
                        extent}},
                      stripes_);
  }

 private:
  int along() const { return cut_.axes.empty() ? 0 : cut_.axes[0]; }

  void find_stripes(const Backdrop& backdrop, const Box& line) {
    constexpr int kSteps = 2000;
    const int a = along();
    Lattice fine{{1, 1, 1}, line.low, scaled(line.size(), 1.0 / kSteps)};
    fine.points[a] = kSteps + 1;
    const std::vector<int> materials =
        backdrop.map.materials_on(fine.in_units_of(1 / unit_.metres));
    for (int i = 0; i < kSteps && line.size(a) > 0; ++i) {
      if (materials[i] == kVacuumMaterial) continue;
      if (i == 0 || materials[i] != materials[i - 1]) {
        stripes_.push_back({fine.coordinate(a, i),
                            0,
                            {backdrop.scene.materials[materials[i]].name,
                             mixed(material_colour(materials[i]), kPaper, 0.5), true}});
      }
      stripes_.back().to = fine.coordinate(a, i + 1);
    }
  }

  Cut cut_;
  Channel channel_;
  LengthUnit unit_;
  std::string name_;
  std::string title_;
  Extent extent_;
  std::string place_;
  Vec3<std::vector<double>> places_;
  std::vector<Stripe> stripes_;
  std::optional<HeatMap> map_;
};

}  // namespace

std::vector<Path> Backdrop::outlines(const Box& plane, int across, int up) const {
  constexpr double kSamples = 250'000;  // about one for each pixel
  const Borders borders =
      map.borders_in({scaled(plane.low, unit.metres), scaled(plane.high, unit.metres)}, kSamples);
  std::vector<Path> paths;
  for (const Borders::Facet& facet : borders.facets) {
    Path& path = paths.emplace_back();
    for (const int corner : facet.corners)
      path.push_back(
          {borders.points[corner][across] / unit.metres, borders.points[corner][up] / unit.metres});
  }
  return paths;
}

std::vector<Figure> field_figures(const FieldSeries& series, const Backdrop* backdrop,
                                  const std::vector<std::string>& fields,
                                  std::vector<std::string>& faults) {
  constexpr std::size_t kFramesSampled = 40;
  const std::size_t count = series.frames.size();
  FrameReader reader(series);
  const std::vector<Channel>& channels = reader.channels();
  const std::vector<Cut>& cuts = reader.cuts();

  std::vector by_frame(channels.size(), std::vector<Strength>(count));
  reader.for_each(evenly_picked(count, kFramesSampled), [&](std::size_t f, const CutFrame& frame) {
    for (std::size_t c = 0; c < channels.size(); ++c)
      by_frame[c][f] = strength_of(frame, cuts, channels[c]);
  });
  std::vector<Strength> strengths(channels.size());
  std::ranges::transform(by_frame, strengths.begin(), joined);

  std::vector<std::size_t> chosen;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    if (std::ranges::count(fields, channels[c].field) > 0) chosen.push_back(c);
  }
  if (chosen.empty()) chosen = telling_channels(channels, strengths);

  std::vector<FieldView> views;
  std::vector<Figure> figures;
  for (const std::size_t c : chosen) {
    // The frame that is strong over the most of its area.
    const auto poster = std::ranges::max_element(by_frame[c], {}, [&](const Strength& frame) {
      return frame.high > 0 ? frame.mean * std::min(strengths[c].high / frame.high, 1.0) : 0;
    });
    for (const Cut& cut : cuts) {
      views.emplace_back(series.name, reader.lattice(), cut, channels[c], strengths[c], backdrop);
      figures.push_back({views.back().name(), std::vector<Frame>(count),
                         static_cast<std::size_t>(poster - by_frame[c].begin())});
    }
  }
  reader.for_each(evenly_picked(count, count), [&](std::size_t f, const CutFrame& frame) {
    const double time = series.frames[f].time;
    for (std::size_t v = 0; v < views.size(); ++v) {
      const std::string caption = !series.is_timed        ? ""
                                  : channels[0].imaginary ? describe_frequency(time)
                                                          : "t = " + amount(time, "s");
      figures[v].frames[f] = {caption, views[v].draw(frame, caption)};
    }
  });
  reader.tell_faults(faults);
  const auto is_lost = [](const Frame& frame) { return frame.png.empty(); };
  for (Figure& figure : figures) {
    figure.poster -= std::ranges::count_if(std::span(figure.frames).first(figure.poster), is_lost);
    std::erase_if(figure.frames, is_lost);
  }
  std::erase_if(figures,
                [](const Figure& figure) { return figure.poster >= figure.frames.size(); });
  return figures;
}

}  // namespace curlwave::viz
