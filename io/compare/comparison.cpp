#include "io/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <set>

#include "io/files/table.hpp"
#include "io/files/text.hpp"
#include "io/results/output_folder.hpp"
#include "solver/base/errors.hpp"
#include "solver/base/text.hpp"

namespace curlwave::io {
namespace {

bool same_time(double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(a + b); }

bool same_points(const Lattice& a, const Lattice& b) {
  if (a.points != b.points) return false;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < a.points[axis]; ++i) {
      const double apart = std::abs(a.coordinate(axis, i) - b.coordinate(axis, i));
      if (!(apart <= 1e-4 * a.spacing[axis])) return false;
    }
  }
  return true;
}

std::string describe(const Lattice& lattice) {
  return fmt::format("{} points from {} to {}", fmt::join(lattice.points, " x "),
                     describe_position(lattice.box().low, 1),
                     describe_position(lattice.box().high, 1));
}

/// In order of name, so that two images' arrays pair up.
Image read_sorted(const fs::path& path) {
  Image image = read_image(path);
  std::sort(image.arrays.begin(), image.arrays.end(),
            [](const PointArray& a, const PointArray& b) { return a.name < b.name; });
  return image;
}

std::array<Image, 2> read_both(const std::array<fs::path, 2>& paths) {
  std::future second = std::async(std::launch::async, read_sorted, paths[1]);
  return {read_sorted(paths[0]), second.get()};
}

std::string array_names(const Image& image) {
  std::vector<std::string> names;
  for (const PointArray& array : image.arrays) {
    names.push_back(fmt::format("{}[{}]", array.name, array.components));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Table read_table(const fs::path& path) {
  const std::string text = read_file(path, std::numeric_limits<std::size_t>::max());
  if (text.starts_with("frequency,") && text.find('\n') + 1 == text.size())
    return {{std::string(trimmed(text))}, 1};  // no resonance
  try {
    Table table = parse_table(text);
    if (table.header.size() != table.columns)
      throw InputError("its header does not name each column");
    return table;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

/// Arrays or columns that are parts of one quantity share its peak, as some may be all rounding.
std::string field_of(const std::string& array) {
  static const std::map<std::string, std::string> kShared{{"R", "R,T,A"},
                                                          {"T", "R,T,A"},
                                                          {"A", "R,T,A"},
                                                          {"r", "r,t"},
                                                          {"t", "r,t"},
                                                          {"Etheta", "far E"},
                                                          {"Ephi", "far E"},
                                                          {"scattering", "sigma"},
                                                          {"absorption", "sigma"},
                                                          {"extinction", "sigma"}};
  const bool is_phasor =
      array.ends_with("_re") || array.ends_with("_im") || array.ends_with("_abs");
  const std::string stem = is_phasor ? array.substr(0, array.find('_')) : array;
  if (const auto shared = kShared.find(stem); shared != kShared.end()) return shared->second;
  if (is_phasor && stem.starts_with('S') && to_number(stem.substr(1))) return "S(f)";
  const bool is_component = stem.size() == 2 && stem[1] >= 'x' && stem[1] <= 'z';
  return (is_component ? stem.substr(0, 1) : stem) + (is_phasor ? "(f)" : "");
}

std::set<std::string> monitor_files_in(const fs::path& folder) {
  if (const auto manifest = Manifest::read(folder)) {
    const std::vector<std::string> files = manifest->monitor_files_below(folder);
    return {files.begin(), files.end()};
  }
  std::set<std::string> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path extension = entry.path().extension();
    if (extension == ".csv" || extension == ".pvd") files.insert(entry.path().filename());
  }
  return files;
}

}  // namespace

Comparison::Comparison(const fs::path& a, const fs::path& b) {
  for (const fs::path& path : {a, b}) {
    if (!fs::exists(path)) throw InputError(fmt::format("there is no {}", path.string()));
  }
  if (fs::is_directory(a) && fs::is_directory(b)) {
    compare_folders(a, b);
  } else if (!fs::is_directory(a) && !fs::is_directory(b) &&
             lower_case(a.extension().string()) == lower_case(b.extension().string())) {
    compare_files(a.filename(), a, b);
  } else {
    throw InputError("give two folders, or two files of one kind");
  }
  if (differences_.empty() && mismatches_.empty())
    mismatches_.emplace_back("there are no fields to compare");
}

void Comparison::compare_folders(const fs::path& a, const fs::path& b) {
  const std::array files{monitor_files_in(a), monitor_files_in(b)};
  std::set<std::string> all = files[0];
  all.insert(files[1].begin(), files[1].end());
  for (const std::string& name : all) {
    if (!files[0].contains(name) || !files[1].contains(name)) {
      mismatches_.push_back(
          fmt::format("{} is missing from {}", name, (files[0].contains(name) ? b : a).string()));
      continue;
    }
    try {
      compare_files(name, a / name, b / name);
    } catch (const InputError& error) {
      mismatches_.emplace_back(error.what());
    }
  }
}

void Comparison::compare_files(const std::string& name, const fs::path& a, const fs::path& b) {
  const std::string extension = lower_case(a.extension().string());
  if (extension == ".csv") return compare_tables(name, a, b);
  if (extension == ".pvd") return compare_series(name, a, b);
  if (extension != ".vti" && extension != ".vtr" && extension != ".pvti" && extension != ".pvtr")
    throw InputError(a.string() + " is not a VTK image, a .pvd series or a .csv file");
  compare_images(name, {a, b}, std::nullopt);
}

void Comparison::compare_tables(const std::string& name, const fs::path& a, const fs::path& b) {
  const Table first = read_table(a);
  const Table second = read_table(b);
  const auto shape = [](const Table& table) {
    return fmt::format("{} rows of {}", table.rows(), fmt::join(table.header, ","));
  };
  if (lower_case(shape(first)) != lower_case(shape(second))) {
    mismatches_.push_back(fmt::format("{}: {} against {}", name, shape(first), shape(second)));
    return;
  }
  // The frequency of a resonance is a result; any other first column says where the row was taken.
  const bool is_keyed =
      std::find(first.header.begin(), first.header.end(), "Q") == first.header.end();
  for (std::size_t row = 0; is_keyed && row < first.rows(); ++row) {
    if (same_time(first.at(row, 0), second.at(row, 0))) continue;
    mismatches_.push_back(fmt::format("{}: line {} is at {} {} against {}", name, first.lines[row],
                                      first.header[0], first.at(row, 0), second.at(row, 0)));
    return;
  }
  for (std::size_t column = is_keyed ? 1 : 0; column < first.columns; ++column) {
    FieldDifference& entry = entry_for(name, first.header[column]);
    double& peak = peaks_[entry.field];
    for (std::size_t row = 0; row < first.rows(); ++row) {
      if (!add(entry, peak, first.at(row, column), second.at(row, column))) continue;
      entry.component = first.header[column];
      entry.time = first.at(row, 0);
      entry.is_spectrum = first.header[0] == "frequency";
    }
  }
}

void Comparison::compare_series(const std::string& name, const fs::path& a, const fs::path& b) {
  const std::vector<SeriesFrame> first = read_series(a);
  const std::vector<SeriesFrame> second = read_series(b);
  if (first.size() != second.size()) {
    mismatches_.push_back(
        fmt::format("{}: {} frames against {}", name, first.size(), second.size()));
    return;
  }
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (!same_time(first[i].time, second[i].time)) {
      mismatches_.push_back(fmt::format("{}: frame {} is at time {} against {}", name, i,
                                        first[i].time, second[i].time));
      return;
    }
    const std::array paths{a.parent_path() / first[i].file, b.parent_path() / second[i].file};
    if (!compare_images(name, paths, first[i].time)) return;
  }
}

bool Comparison::compare_images(const std::string& name, const std::array<fs::path, 2>& paths,
                                std::optional<double> time) {
  const std::array pieces{read_piece_list(paths[0]), read_piece_list(paths[1])};
  const auto planes_of = [](const ImagePiece& piece) {
    return std::pair(piece.planes.begin, piece.planes.end);
  };
  if (pieces[0].empty() || !std::ranges::equal(pieces[0], pieces[1], {}, planes_of, planes_of))
    return compare_planes(name, paths, read_both(paths), 0, time);
  // Piece by piece, a volume of any size takes little memory.
  for (std::size_t i = 0; i < pieces[0].size(); ++i) {
    const auto file_of = [&](int side) { return paths[side].parent_path() / pieces[side][i].file; };
    if (!compare_planes(name, paths, read_both({file_of(0), file_of(1)}), i == 0 ? 0 : 1, time))
      return false;
  }
  return true;
}

bool Comparison::compare_planes(const std::string& name, const std::array<fs::path, 2>& paths,
                                const std::array<Image, 2>& images, int first_plane,
                                std::optional<double> time) {
  const auto& [first, second] = images;
  const Lattice& lattice = first.lattice;
  if (!same_points(lattice, second.lattice) || array_names(first) != array_names(second)) {
    mismatches_.push_back(fmt::format("{}: {} on {} against {} on {}", name, array_names(first),
                                      describe(lattice), array_names(second),
                                      describe(second.lattice)));
    return false;
  }
  for (std::size_t i = 0; i < first.arrays.size(); ++i) {
    const PointArray& array = first.arrays[i];
    const std::vector<double>& a = array.doubles();
    const std::vector<double>& b = second.arrays[i].doubles();
    FieldDifference& entry = entry_for(name, array.name);
    double& peak = peaks_[entry.field];
    std::optional<std::int64_t> worst_at;
    for (std::int64_t at = std::ssize(a) / lattice.points[2] * first_plane; at < std::ssize(a);
         ++at) {
      if (add(entry, peak, a[at], b[at])) worst_at = at;
    }
    if (!worst_at) continue;
    entry.component = array.components == 3 ? array.name + kAxisNames[*worst_at % 3] : array.name;
    entry.position = lattice.position(*worst_at / array.components);
    entry.time = time;
    entry.is_spectrum = entry.field.ends_with("(f)");
    entry.images = paths;
  }
  return true;
}

FieldDifference& Comparison::entry_for(const std::string& file, const std::string& array) {
  const std::string field = field_of(array);
  for (auto entry = differences_.rbegin(); entry != differences_.rend() && entry->file == file;
       ++entry) {
    if (entry->field == field) return *entry;
  }
  return differences_.emplace_back(FieldDifference{.file = file, .field = field, .largest = -1});
}

bool Comparison::add(FieldDifference& entry, double& peak, double a, double b) {
  const bool finite = std::isfinite(a) && std::isfinite(b);
  // A lossless resonance has an infinite Q.
  const bool both_endless = !finite && a == b && entry.field == "Q";
  const double difference = finite         ? std::abs(a - b)
                            : both_endless ? 0
                                           : std::numeric_limits<double>::infinity();
  if (finite) {
    peak = std::max({peak, std::abs(a), std::abs(b)});
    entry.sum_of_squared_values += square(b);
  }
  entry.sum_of_squares += square(difference);
  if (difference <= entry.largest) return false;
  entry.largest = difference;
  entry.values = {a, b};
  return true;
}

double Comparison::error_of(const FieldDifference& difference) const {
  return difference.largest > 0 ? difference.largest / peaks_.at(difference.field) : 0;
}

const FieldDifference* Comparison::worst() const {
  const auto found =
      std::max_element(differences_.begin(), differences_.end(),
                       [&](const auto& a, const auto& b) { return error_of(a) < error_of(b); });
  return found == differences_.end() ? nullptr : &*found;
}

bool Comparison::passes(double tolerance) const {
  return mismatches_.empty() && error_of(*worst()) <= tolerance;
}

std::string Comparison::table() const {
  std::string text = fmt::format("{:<24} {:<6} {:>11} {:>11} {:>11}\n", "file", "field", "peak",
                                 "max / peak", "relative L2");
  for (const FieldDifference& each : differences_) {
    const double norm =
        each.sum_of_squares > 0 ? std::sqrt(each.sum_of_squares / each.sum_of_squared_values) : 0;
    text += fmt::format("{:<24} {:<6} {:>11.3e} {:>11.3e} {:>11.3e}\n", each.file, each.field,
                        peaks_.at(each.field), error_of(each), norm);
  }
  for (const std::string& mismatch : mismatches_) text += mismatch + "\n";
  return printable(text);
}

std::string Comparison::verdict() const {
  if (!mismatches_.empty()) return printable(mismatches_.front());
  const FieldDifference& most = *worst();
  if (most.largest <= 0) return "the fields are identical";
  return printable(fmt::format(
      "the largest difference is {:.3g} of the peak: {} in {}{}{}, {:.7g} against {:.7g}",
      error_of(most), most.component, most.file,
      most.position ? " at " + describe_position(*most.position, 1) : "",
      most.time ? " at " + with_prefix(*most.time, most.is_spectrum ? "Hz" : "s") : "",
      most.values[0], most.values[1]));
}

bool Comparison::write_difference(const fs::path& path) const {
  const FieldDifference* most = nullptr;
  for (const FieldDifference& each : differences_) {
    if (each.position && (most == nullptr || error_of(each) > error_of(*most))) most = &each;
  }
  if (most == nullptr) return false;
  auto [image, other] = read_both(most->images);
  if (image.lattice.is_rectilinear() != (lower_case(path.extension().string()) == ".vtr")) {
    throw InputError(fmt::format("the difference is a {} file, so name it that, not {}",
                                 image.lattice.is_rectilinear() ? ".vtr" : ".vti", path.string()));
  }
  for (std::size_t i = 0; i < image.arrays.size(); ++i) {
    auto& values = std::get<std::vector<double>>(image.arrays[i].values);
    std::transform(values.begin(), values.end(), other.arrays[i].doubles().begin(), values.begin(),
                   std::minus{});
  }
  write_image(path, image);
  return true;
}

}  // namespace curlwave::io
