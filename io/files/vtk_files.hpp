#pragma once

// Images, series and plain XML, through VTK.

#include <optional>
#include <variant>
#include <vector>

#include "io/files/files.hpp"
#include "solver/plan/lattice.hpp"

namespace curlwave::io {

/// Comes before any other use of VTK. Failures become exceptions here, so it is told to print none.
void start_vtk();

struct PointArray {
  std::string name;
  int components = 1;
  std::variant<std::vector<float>, std::vector<double>> values;

  /// Every array that was read from a file holds these.
  const std::vector<double>& doubles() const { return std::get<std::vector<double>>(values); }
};

struct Image {
  Lattice lattice;
  std::vector<PointArray> arrays;
  std::optional<Range> planes;  // along z, if the arrays cover only a piece of the lattice

  std::size_t bytes() const;
};

/// Compressing dense fields is slow, for little gain.
enum class Packing { kPlain, kCompressed };

/// As rectilinear data if its lattice is.
void write_image(const fs::path& path, const Image& image, Packing packing = Packing::kPlain);

struct ImagePiece {
  Range planes;
  std::string file;  // in the list's folder
};

/// A .pvti or .pvtr file, for pieces that each have the lattice and the arrays of `any`.
void write_piece_list(const fs::path& path, const Image& any,
                      const std::vector<ImagePiece>& pieces);

/// The pieces of a list that cuts its image along z alone, each starting on the last one's last
/// plane. None for any other file.
std::vector<ImagePiece> read_piece_list(const fs::path& path);

/// A list of pieces is read as one image. Throws an InputError.
Image read_image(const fs::path& path);

/// Points in rows of equal length, joined to their neighbours.
struct Surface {
  int row_length = 1;
  bool has_faces = true;  // or else only lines
  std::vector<Point> points;
  PointArray array;
};

void write_surface(const fs::path& path, const Surface& surface);

/// Dots, lines and faces, each with a material and a kind.
struct Shapes {
  struct Cell {
    std::vector<int> corners;
    int material = 0;
    int kind = 0;
  };

  std::vector<Point> points;
  std::vector<Cell> cells;
  std::vector<std::string> names;  // of the materials
};

void write_shapes(const fs::path& path, const Shapes& shapes);

std::string base64(std::string_view bytes);

struct XmlElement {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlElement> children;
};

void write_xml(const fs::path& path, const XmlElement& root);

struct SeriesFrame {
  double time = 0;
  std::string file;  // relative to the series
};

/// A ParaView collection, or .pvd file.
void write_series(const fs::path& path, const std::vector<SeriesFrame>& frames);
/// Throws an InputError.
std::vector<SeriesFrame> read_series(const fs::path& path);

}  // namespace curlwave::io
