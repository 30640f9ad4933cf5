#pragma once

#include <map>

#include "io/files/vtk_files.hpp"

namespace curlwave::io {

/// How one field differs between two files, over all their frames or rows.
struct FieldDifference {
  std::string file;
  std::string field;   // "E" for Ex too: components share their field's peak
  double largest = 0;  // infinite if a value is not finite
  double sum_of_squares = 0;
  double sum_of_squared_values = 0;

  // Where the largest is.
  std::string component;
  std::optional<double> time;
  bool is_spectrum = false;  // then the time is a frequency
  std::optional<Point> position;
  std::array<double, 2> values{};
  std::array<fs::path, 2> images;
};

class Comparison {
 public:
  /// Two output folders, or two .vti, .vtr, .pvd or .csv files. Throws an InputError if either
  /// cannot be read at all.
  Comparison(const fs::path& a, const fs::path& b);

  const std::vector<FieldDifference>& differences() const { return differences_; }
  /// What one has and the other lacks: monitors, fields, times or points.
  const std::vector<std::string>& mismatches() const { return mismatches_; }

  /// The largest difference, as a share of the field's peak over all monitors and times.
  double error_of(const FieldDifference& difference) const;
  const FieldDifference* worst() const;
  bool passes(double tolerance) const;

  /// A line for each file and field, and each mismatch.
  std::string table() const;
  /// One line on what is worst.
  std::string verdict() const;

  /// The first image minus the second, for the frame that differs most. Returns false if
  /// no images were compared.
  bool write_difference(const fs::path& path) const;

 private:
  void compare_folders(const fs::path& a, const fs::path& b);
  void compare_files(const std::string& name, const fs::path& a, const fs::path& b);
  void compare_tables(const std::string& name, const fs::path& a, const fs::path& b);
  void compare_series(const std::string& name, const fs::path& a, const fs::path& b);
  bool compare_images(const std::string& name, const std::array<fs::path, 2>& paths,
                      std::optional<double> time);
  bool compare_planes(const std::string& name, const std::array<fs::path, 2>& paths,
                      const std::array<Image, 2>& images, int first_plane,
                      std::optional<double> time);
  FieldDifference& entry_for(const std::string& file, const std::string& array);
  /// Returns whether this pair is the entry's worst so far.
  static bool add(FieldDifference& entry, double& peak, double a, double b);

  std::vector<FieldDifference> differences_;
  std::vector<std::string> mismatches_;
  std::map<std::string, double> peaks_;  // by field
};

}  // namespace curlwave::io
