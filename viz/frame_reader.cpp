#include "viz/frame_reader.hpp"

#include <fmt/core.h>

#include "solver/base/errors.hpp"
#include "viz/parallel.hpp"

namespace curlwave::viz {
namespace {

constexpr std::int64_t kValuesInMemory = 200'000'000;

std::vector<Channel> channels_of(const io::Image& image) {
  std::vector<Channel> channels;
  for (std::size_t a = 0; a < image.arrays.size(); ++a) {
    const auto& [name, width, values] = image.arrays[a];
    if (name.empty() || name.ends_with("_im") || name.ends_with("_abs") ||
        (width != 1 && width != 3))
      continue;
    Channel channel{name.substr(0, name.find('_')), a};
    for (std::size_t b = 0; b < image.arrays.size(); ++b) {
      if (image.arrays[b].name == channel.field + "_im" && image.arrays[b].components == width)
        channel.imaginary = b;
    }
    const auto is_letter = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); };
    if (channel.field.empty() || !std::ranges::all_of(channel.field, is_letter))
      continue;  // it names a file
    channels.push_back(channel);
    for (int c = 0; c < width; ++c) {
      channels.push_back(channel);
      channels.back().component = c;
      if (width == 3) channels.back().field += kAxisNames[c];
    }
  }
  return channels;
}

std::vector<Cut> cuts_of(const Lattice& lattice) {
  Cut whole{region_of(lattice.points)};
  for (int a = 0; a < 3; ++a) {
    if (lattice.points[a] > 1) whole.axes.push_back(a);
  }
  if (whole.axes.size() < 3) return {whole};
  std::vector<Cut> planes;
  for (int a = 2; a >= 0; --a) {
    Cut& plane = planes.emplace_back(whole);
    plane.number = planes.size() - 1;
    int middle = 0;
    while (lattice.coordinate(a, middle) + lattice.coordinate(a, middle + 1) <
               2 * lattice.box().middle(a) &&
           middle + 2 < lattice.points[a]) {
      ++middle;
    }
    plane.points[a] = {middle, middle + 1};
    std::erase(plane.axes, a);
    plane.suffix = {'.', kAxisNames[a]};
  }
  return planes;
}

std::vector<io::PointArray> arrays_on(const Cut& cut, const io::Image& image) {
  const Region all = region_of(image.lattice.points);
  std::vector<io::PointArray> arrays;
  for (const io::PointArray& array : image.arrays) {
    std::vector<double> values;
    values.reserve(cell_count(cut.points) * array.components);
    for_each_node(cut.points, [&](const Index3& at) {
      const auto first = array.doubles().begin() + index_in(all, at) * array.components;
      values.insert(values.end(), first, first + array.components);
    });
    arrays.push_back({array.name, array.components, std::move(values)});
  }
  return arrays;
}

bool has_sizes(const Lattice& lattice) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int a) {
    const double size = lattice.box().size(a);
    return std::isfinite(size) && (size > 0 || lattice.points[a] == 1);
  });
}

bool is_like(const io::Image& image, const io::Image& model) {
  return image.lattice.points == model.lattice.points &&
         std::ranges::equal(image.arrays, model.arrays, [](const auto& a, const auto& b) {
           return a.name == b.name && a.components == b.components;
         });
}

}  // namespace

std::vector<double> CutFrame::values_on(const Cut& cut, const Channel& channel) const {
  const std::vector<io::PointArray>& arrays = by_cut[cut.number];
  const int width = arrays[channel.array].components;
  const auto value_at = [&](std::size_t point) {
    const auto part = [&](std::size_t a, int c) { return arrays[a].doubles()[point * width + c]; };
    if (channel.component) return part(channel.array, *channel.component);
    double sum = 0;
    for (int c = 0; c < width; ++c)
      sum += square(part(channel.array, c)) +
             (channel.imaginary ? square(part(*channel.imaginary, c)) : 0);
    return std::sqrt(sum);
  };
  std::vector<double> values(arrays[channel.array].doubles().size() / width);
  for (std::size_t point = 0; point < values.size(); ++point) values[point] = value_at(point);
  return values;
}

FrameReader::FrameReader(const FieldSeries& series)
    : series_(series), faults_(series.frames.size()), kept_(series.frames.size()) {
  for (std::size_t f = 0; f < faults_.size() && cuts_.empty(); ++f)
    for_each({f}, [](std::size_t, const CutFrame&) {});
}

void FrameReader::take_as_model(const io::Image& image) {
  model_.lattice = image.lattice;
  for (const io::PointArray& array : image.arrays)
    model_.arrays.push_back({array.name, array.components});
  channels_ = channels_of(model_);
  cuts_ = cuts_of(model_.lattice);
  const std::int64_t values = 3 * image.lattice.count() * (std::ssize(image.arrays) + 1);
  threads_ = static_cast<int>(
      std::clamp<std::int64_t>(kValuesInMemory / values, 1, omp_get_max_threads()));
}

std::shared_ptr<const CutFrame> FrameReader::read(std::size_t frame) {
  if (kept_[frame]) return kept_[frame];
  const fs::path path = series_.folder / series_.frames[frame].file;
  const io::Image image = io::read_image(path);
  if (!has_sizes(image.lattice) || !(cuts_.empty() || is_like(image, model_)))
    throw InputError(fmt::format("{} does not fit its series", path.string()));
  if (cuts_.empty()) take_as_model(image);
  auto parts = std::make_shared<CutFrame>();
  std::int64_t values = 0;
  for (const Cut& cut : cuts_) {
    parts->by_cut.push_back(arrays_on(cut, image));
    values += 3 * cell_count(cut.points) * std::ssize(image.arrays);
  }
  // Reading takes the most time, above all of a volume, whose cuts are small.
  if (values * std::ssize(kept_) <= kValuesInMemory / 2) kept_[frame] = parts;
  return parts;
}

void FrameReader::for_each(const std::vector<std::size_t>& frames,
                           const std::function<void(std::size_t, const CutFrame&)>& use) {
  const auto use_frame = [&](std::size_t i) {
    try {
      use(frames[i], *read(frames[i]));
    } catch (const InputError& error) {
      faults_[frames[i]] = error.what();
    }
  };
  in_parallel(frames.size(), use_frame, threads_);
}

void FrameReader::tell_faults(std::vector<std::string>& faults) const {
  std::vector<std::string> own = faults_;
  std::erase(own, "");
  if (own.size() > 1) own[0] += fmt::format("; likewise {} more of its frames", own.size() - 1);
  if (!own.empty()) faults.push_back(own[0]);
}

}  // namespace curlwave::viz
