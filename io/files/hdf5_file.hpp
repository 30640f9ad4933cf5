#pragma once

#include <vector>

#include "io/files/files.hpp"
#include "solver/base/types.hpp"

namespace curlwave::io {

struct Hdf5Error : std::exception {
  int error_number = errno;
};

enum class Hdf5Type { kByte, kFloat, kDouble };

struct Hdf5Array {
  std::string name;
  Hdf5Type type;
  std::vector<std::int64_t> shape;
};

/// A flat HDF5 file: arrays, and numbers as attributes of the root. Any failure is an Hdf5Error.
class Hdf5File {
 public:
  static Hdf5File create(const fs::path& path);
  static Hdf5File open(const fs::path& path);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  /// Unlike the destructor, reports what could not be written.
  void close();

  void create(const Hdf5Array& array) const;
  /// `slices` are along the first dimension. The stored array must have the stated shape.
  void write(const Hdf5Array& array, Range slices, const void* values) const;
  void read(const Hdf5Array& array, Range slices, void* values) const;

  /// For std::int64_t and double.
  template <class T>
  void set_attribute(const char* name, T value) const;
  template <class T>
  T attribute(const char* name) const;

 private:
  explicit Hdf5File(std::int64_t id) : id_(id) {}

  std::int64_t id_;
};

}  // namespace curlwave::io
