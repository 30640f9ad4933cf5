#include "io/files/vtk_files.hpp"

#include <fmt/format.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkBase64OutputStream.h>
#include <vtkBase64Utilities.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCommand.h>
#include <vtkErrorCode.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkIntArray.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkOutputWindow.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSmartPointer.h>
#include <vtkStringArray.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPImageDataReader.h>
#include <vtkXMLPRectilinearGridReader.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLRectilinearGridReader.h>
#include <vtkXMLRectilinearGridWriter.h>
#include <vtkXMLUtilities.h>

#include <mutex>
#include <sstream>

#include "io/files/text.hpp"
#include "solver/base/errors.hpp"

namespace curlwave::io {
namespace {

/// VTK's own writes four characters at a time, which takes three times as long.
class BulkBase64Stream final : public vtkBase64OutputStream {
 public:
  static BulkBase64Stream* New() { VTK_STANDARD_NEW_BODY(BulkBase64Stream); }

  int Write(const void* data, std::size_t length) override {
    const std::string_view bytes(static_cast<const char*>(data), length);
    const std::size_t head = std::min<std::size_t>((3 - BufferLength) % 3, length);
    const std::size_t tail = (length - head) % 3;
    return vtkBase64OutputStream::Write(bytes.data(), head) != 0 &&
           *Stream << base64(bytes.substr(head, length - head - tail)) &&
           vtkBase64OutputStream::Write(bytes.data() + length - tail, tail) != 0;
  }
};

template <class Writer>
class BulkWriter final : public Writer {
 public:
  static BulkWriter* New() { VTK_STANDARD_NEW_BODY(BulkWriter); }

 private:
  BulkWriter() { Writer::SetDataStream(vtkNew<BulkBase64Stream>()); }
};

template <class T>
vtkSmartPointer<vtkDataArray> borrowed(const PointArray& array, const std::vector<T>& values) {
  auto data = vtkSmartPointer<vtkAOSDataArrayTemplate<T>>::New();
  data->SetName(array.name.c_str());
  data->SetNumberOfComponents(array.components);
  data->SetArray(const_cast<T*>(values.data()), static_cast<vtkIdType>(values.size()), 1);
  if (array.components == 1) return data;
  // VTK writes a vector's range as text, and cannot read an infinite one back.
  std::array<double, 2> range{};
  data->GetFiniteRange(range.data(), -1);
  if (!std::isfinite(range[1])) range = {};  // no vector is finite
  data->GetInformation()->Clear();
  data->GetInformation()->Set(vtkDataArray::L2_NORM_RANGE(), range.data(), 2);
  return data;
}

PointArray copied(vtkDataArray& data) {
  const int components = data.GetNumberOfComponents();
  std::vector<double> values(data.GetNumberOfValues());
  for (vtkIdType i = 0; i < data.GetNumberOfTuples(); ++i)
    data.GetTuple(i, &values[i * components]);
  return {data.GetName() != nullptr ? data.GetName() : "", components, std::move(values)};
}

vtkSmartPointer<vtkXMLDataElement> to_vtk(const XmlElement& element) {
  auto result = vtkSmartPointer<vtkXMLDataElement>::New();
  result->SetName(element.name.c_str());
  for (const auto& [name, value] : element.attributes)
    result->SetAttribute(name.c_str(), value.c_str());
  for (const XmlElement& child : element.children) result->AddNestedElement(to_vtk(child));
  return result;
}

void write_with(vtkXMLWriter& writer, const fs::path& path, Packing packing) {
  writer.SetDataModeToBinary();  // ParaView 5.11 with expat 2.6 cannot parse appended data
  writer.SetCompressorType(packing == Packing::kPlain ? vtkXMLWriter::NONE : vtkXMLWriter::ZLIB);
  writer.SetCompressionLevel(1);
  writer.SetHeaderTypeToUInt64();
  if (packing == Packing::kCompressed) {  // VTK crashes if a disk fills while it compresses
    writer.WriteToOutputStringOn();
    if (writer.Write() == 0) fail_to_write(path, ENOMEM);
    return replace_file(path, writer.GetOutputString());
  }
  replace_file(path, [&](const fs::path& part) {
    writer.SetFileName(part.c_str());
    const bool done = writer.Write() != 0;
    const auto code = writer.GetErrorCode();
    if (done && code == vtkErrorCode::NoError) return;
    fail_to_write(path, code == vtkErrorCode::OutOfDiskSpaceError ? ENOSPC
                        : code < vtkErrorCode::FirstVTKErrorCode  ? static_cast<int>(code)
                                                                  : errno);
  });
}

void write_arrays(vtkXMLWriter& writer, vtkDataSet& data, const std::vector<PointArray>& arrays,
                  const fs::path& path, Packing packing) {
  vtkPointData& points = *data.GetPointData();
  for (const PointArray& array : arrays) {
    points.AddArray(
        std::visit([&](const auto& values) { return borrowed(array, values); }, array.values));
    if (array.components == 3 && points.GetVectors() == nullptr)
      points.SetActiveVectors(array.name.c_str());
    if (array.components == 1 && points.GetScalars() == nullptr)
      points.SetActiveScalars(array.name.c_str());
  }
  writer.SetInputData(&data);
  write_with(writer, path, packing);
}

/// A reader that notes its errors.
template <class Reader>
class Wary : public Reader {
 public:
  static Wary* New() { VTK_STANDARD_NEW_BODY(Wary); }

  /// Whether the file is of the reader's kind, sound, and holds points.
  bool read(const fs::path& path) {
    if (this->CanReadFile(path.c_str()) == 0) return false;
    watch(*this);
    this->SetFileName(path.c_str());
    this->Update();
    return !has_failed_ && this->GetOutputAsDataSet()->GetNumberOfPoints() > 0;
  }

 protected:
  void watch(vtkObject& reader) { reader.AddObserver(vtkCommand::ErrorEvent, this, &Wary::fail); }

 private:
  void fail() { has_failed_ = true; }

  bool has_failed_ = false;
};

/// The readers of lists would pass over a damaged piece in silence.
template <class Reader>
class WaryOfPieces final : public Wary<Reader> {
 public:
  static WaryOfPieces* New() { VTK_STANDARD_NEW_BODY(WaryOfPieces); }

 private:
  vtkXMLDataReader* CreatePieceReader() override {
    vtkXMLDataReader* const reader = Reader::CreatePieceReader();
    this->watch(*reader);
    return reader;
  }
};

std::optional<Lattice> lattice_in(vtkImageData& data) {
  Lattice lattice;
  data.GetDimensions(lattice.points.data());
  data.GetPoint(0, lattice.origin.data());
  data.GetSpacing(lattice.spacing.data());
  return lattice;
}

std::optional<Lattice> lattice_in(vtkRectilinearGrid& data) {
  const std::array arrays{data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()};
  Vec3<std::vector<double>> coordinates;
  double longest = 0;
  for (int a = 0; a < 3; ++a) {
    if (arrays[a] == nullptr || arrays[a]->GetNumberOfValues() != data.GetDimensions()[a])
      return std::nullopt;
    coordinates[a] = std::get<std::vector<double>>(copied(*arrays[a]).values);
    longest = std::max(longest, coordinates[a].back() - coordinates[a].front());
  }
  return Lattice::rectilinear(std::move(coordinates), {longest, longest, longest});
}

std::array<int, 6> extent_of(const Lattice& lattice, Range planes) {
  return {0, lattice.points[0] - 1, 0, lattice.points[1] - 1, planes.begin, planes.end - 1};
}

template <class Reader>
std::optional<Image> read_as(const fs::path& path) {
  const vtkNew<Reader> reader;
  const std::optional<Lattice> lattice =
      reader->read(path) ? lattice_in(*reader->GetOutput()) : std::nullopt;
  if (!lattice) return std::nullopt;
  Image image{*lattice, {}};
  vtkPointData& points = *reader->GetOutput()->GetPointData();
  for (int i = 0; i < points.GetNumberOfArrays(); ++i) {
    if (vtkDataArray* const array = points.GetArray(i)) image.arrays.push_back(copied(*array));
  }
  return image;
}

InputError unreadable(const fs::path& path, std::string_view what) {
  return InputError{fmt::format(
      "cannot read {}: {}", path.string(),
      fs::exists(path) ? fmt::format("it is damaged, or not {}", what) : "there is no such file")};
}

}  // namespace

std::size_t Image::bytes() const {
  std::size_t sum = 0;
  for (const PointArray& array : arrays)
    sum +=
        std::visit([](const auto& values) { return std::span(values).size_bytes(); }, array.values);
  return sum;
}

void start_vtk() {
  static std::once_flag once;
  std::call_once(once, [] {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    // With the global switch off instead, no observer would hear of an error.
    vtkOutputWindow::GetInstance()->SetDisplayModeToNever();
    vtkObjectFactory::GetRegisteredFactories();  // threads would race to make this list
  });
}

void write_image(const fs::path& path, const Image& image, Packing packing) {
  start_vtk();
  const Lattice& lattice = image.lattice;
  const Range planes = image.planes.value_or(Range{0, lattice.points[2]});
  std::array extent = extent_of(lattice, planes);
  if (lattice.is_rectilinear()) {
    const std::vector<double> along_z(lattice.coordinates[2].begin() + planes.begin,
                                      lattice.coordinates[2].begin() + planes.end);
    const vtkNew<vtkRectilinearGrid> data;
    data->SetExtent(extent.data());
    data->SetXCoordinates(borrowed({"x"}, lattice.coordinates[0]));
    data->SetYCoordinates(borrowed({"y"}, lattice.coordinates[1]));
    data->SetZCoordinates(borrowed({"z"}, along_z));
    return write_arrays(*vtkNew<BulkWriter<vtkXMLRectilinearGridWriter>>(), *data, image.arrays,
                        path, packing);
  }
  const vtkNew<vtkImageData> data;
  data->SetExtent(extent.data());
  data->SetOrigin(lattice.origin.data());
  data->SetSpacing(lattice.spacing.data());
  write_arrays(*vtkNew<BulkWriter<vtkXMLImageDataWriter>>(), *data, image.arrays, path, packing);
}

void write_piece_list(const fs::path& path, const Image& any,
                      const std::vector<ImagePiece>& pieces) {
  const Lattice& lattice = any.lattice;
  const auto text = [](const auto& numbers) { return fmt::format("{}", fmt::join(numbers, " ")); };
  XmlElement arrays{"PPointData"};
  for (const PointArray& array : any.arrays) {
    const bool is_single = std::holds_alternative<std::vector<float>>(array.values);
    arrays.children.push_back({"PDataArray",
                               {{"type", is_single ? "Float32" : "Float64"},
                                {"Name", array.name},
                                {"NumberOfComponents", std::to_string(array.components)}}});
  }
  XmlElement whole{
      lattice.is_rectilinear() ? "PRectilinearGrid" : "PImageData",
      {{"WholeExtent", text(extent_of(lattice, {0, lattice.points[2]}))}, {"GhostLevel", "0"}},
      {arrays}};
  if (lattice.is_rectilinear()) {
    const XmlElement axis{"PDataArray", {{"type", "Float64"}}};
    whole.children.push_back({"PCoordinates", {}, {axis, axis, axis}});
  } else {
    whole.attributes.insert(whole.attributes.end(),
                            {{"Origin", text(lattice.origin)}, {"Spacing", text(lattice.spacing)}});
  }
  for (const auto& [planes, file] : pieces) {
    whole.children.push_back(
        {"Piece", {{"Extent", text(extent_of(lattice, planes))}, {"Source", file}}});
  }
  write_xml(path, {"VTKFile", {{"type", whole.name}, {"version", "1.0"}}, {whole}});
}

void write_surface(const fs::path& path, const Surface& surface) {
  start_vtk();
  const vtkNew<vtkPoints> points;
  for (const Point& point : surface.points) points->InsertNextPoint(point.data());
  const vtkIdType width = surface.row_length;
  const vtkIdType count = std::ssize(surface.points);
  const bool has_faces = surface.has_faces && width > 1 && count > width;
  const vtkNew<vtkCellArray> cells;
  for (vtkIdType i = 0; i < count; ++i) {
    const bool has_next = (i + 1) % width != 0;
    const bool has_below = i + width < count;
    if (has_faces) {
      if (has_next && has_below) cells->InsertNextCell({i, i + width, i + width + 1, i + 1});
    } else if (width > count / width ? has_next : has_below) {
      cells->InsertNextCell({i, width > count / width ? i + 1 : i + width});
    }
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  has_faces ? data->SetPolys(cells) : data->SetLines(cells);
  data->GetPointData()->SetScalars(borrowed(surface.array, surface.array.doubles()));
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  write_with(*writer, path, Packing::kPlain);
}

void write_shapes(const fs::path& path, const Shapes& shapes) {
  start_vtk();
  const vtkNew<vtkPoints> points;
  for (const Point& point : shapes.points) points->InsertNextPoint(point.data());
  const vtkNew<vtkIntArray> materials;
  const vtkNew<vtkIntArray> kinds;
  // VTK numbers the dots first, then the lines, then the faces.
  const auto cells_with = [&](std::size_t corners) {
    auto cells = vtkSmartPointer<vtkCellArray>::New();
    cells->Use32BitStorage();
    for (const Shapes::Cell& cell : shapes.cells) {
      if (std::min<std::size_t>(cell.corners.size(), 3) != corners) continue;
      const std::vector<vtkIdType> ids(cell.corners.begin(), cell.corners.end());
      cells->InsertNextCell(std::ssize(ids), ids.data());
      materials->InsertNextValue(cell.material);
      kinds->InsertNextValue(cell.kind);
    }
    return cells;
  };
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetVerts(cells_with(1));
  data->SetLines(cells_with(2));
  data->SetPolys(cells_with(3));
  const vtkNew<vtkStringArray> names;
  for (const std::string& name : shapes.names) names->InsertNextValue(name.c_str());
  materials->SetName("material");
  kinds->SetName("kind");
  names->SetName("names");
  data->GetCellData()->SetScalars(materials);
  data->GetCellData()->AddArray(kinds);
  data->GetFieldData()->AddArray(names);
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  write_with(*writer, path, Packing::kCompressed);
}

std::vector<ImagePiece> read_piece_list(const fs::path& path) {
  if (path.extension() != ".pvti" && path.extension() != ".pvtr") return {};
  start_vtk();
  const auto root = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(path.c_str()));
  vtkXMLDataElement* const list = root ? root->GetNestedElement(0) : nullptr;
  std::array<int, 6> rest{};
  if (list == nullptr || list->GetVectorAttribute("WholeExtent", 6, rest.data()) != 6) return {};
  std::vector<ImagePiece> pieces;
  for (int i = 0; i < list->GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement& piece = *list->GetNestedElement(i);
    std::array<int, 6> own{};
    if (piece.GetVectorAttribute("Extent", 6, own.data()) != 6) continue;
    const char* const file = piece.GetAttribute("Source");
    if (file == nullptr || !std::equal(own.begin(), own.end() - 1, rest.begin())) return {};
    pieces.push_back({{own[4], own[5] + 1}, file});
    rest[4] = own[5];
  }
  return rest[4] == rest[5] ? pieces : std::vector<ImagePiece>{};
}

Image read_image(const fs::path& path) {
  start_vtk();
  for (const auto read :
       {read_as<Wary<vtkXMLImageDataReader>>, read_as<Wary<vtkXMLRectilinearGridReader>>,
        read_as<WaryOfPieces<vtkXMLPImageDataReader>>,
        read_as<WaryOfPieces<vtkXMLPRectilinearGridReader>>}) {
    if (std::optional<Image> image = read(path)) return std::move(*image);
  }
  throw unreadable(path, "a VTK image");
}

std::string base64(std::string_view bytes) {
  std::string text(4 * divide_up<std::size_t>(bytes.size(), 3), '\0');
  vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                             reinterpret_cast<unsigned char*>(text.data()));
  return text;
}

void write_xml(const fs::path& path, const XmlElement& root) {
  std::ostringstream out;
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  to_vtk(root)->PrintXML(out, vtkIndent());
  replace_file(path, out.str());
}

void write_series(const fs::path& path, const std::vector<SeriesFrame>& frames) {
  XmlElement collection{"Collection"};
  for (const SeriesFrame& frame : frames) {
    collection.children.push_back(
        {"DataSet", {{"timestep", fmt::format("{}", frame.time)}, {"file", frame.file}}});
  }
  write_xml(path,
            {"VTKFile", {{"type", "Collection"}, {"version", "1.0"}}, {std::move(collection)}});
}

std::vector<SeriesFrame> read_series(const fs::path& path) {
  start_vtk();
  const auto root = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(path.c_str()));
  vtkXMLDataElement* const collection =
      root ? root->FindNestedElementWithName("Collection") : nullptr;
  if (collection == nullptr) throw unreadable(path, "a .pvd series");
  std::vector<SeriesFrame> frames;
  for (int i = 0; i < collection->GetNumberOfNestedElements(); ++i) {
    const char* const time = collection->GetNestedElement(i)->GetAttribute("timestep");
    const char* const file = collection->GetNestedElement(i)->GetAttribute("file");
    if (time == nullptr || file == nullptr || !to_number(time))
      throw unreadable(path, "a .pvd series");
    frames.push_back({*to_number(time), file});
  }
  return frames;
}

}  // namespace curlwave::io
