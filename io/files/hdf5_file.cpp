#include "io/files/hdf5_file.hpp"

#include <hdf5.h>

#include <utility>

namespace curlwave::io {
namespace {

template <class Result>
Result checked(Result result) {
  if (result < 0) throw Hdf5Error{};
  return result;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

hid_t new_access_list() {
  H5dont_atexit();  // its clean-up would try again to write a file that did not fit the disk
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t list = H5Pcreate(H5P_FILE_ACCESS);
  // From this version of the format on, the file's own structure has checksums.
  checked(H5Pset_libver_bounds(list, H5F_LIBVER_V110, H5F_LIBVER_V110));
  checked(H5Pset_sieve_buf_size(list, 0));  // or a failed write would go unseen, in a destructor
  checked(H5Pset_file_locking(list, false, true));  // the folder is locked already
  return list;
}

hid_t id_of(Hdf5Type type) {
  if (type == Hdf5Type::kByte) return H5T_NATIVE_UCHAR;
  return type == Hdf5Type::kFloat ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

template <class T>
hid_t id_of() {
  return std::is_same_v<T, double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
}

hid_t new_space(const std::vector<hsize_t>& shape) {
  return H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
}

/// Calls `transfer(dataset, type, space in memory, space in the file)`.
template <class Transfer>
void with_slices(hid_t file, const Hdf5Array& array, Range slices, Transfer transfer) {
  std::vector<hsize_t> shape(array.shape.begin(), array.shape.end());
  const Handle dataset(H5Dopen2(file, array.name.c_str(), H5P_DEFAULT));
  const Handle stored(H5Dget_space(*dataset));
  if (H5Sextent_equal(*stored, *Handle(new_space(shape))) <= 0) throw Hdf5Error{};
  std::vector<hsize_t> start(shape.size());
  start[0] = slices.begin;
  shape[0] = slices.size();
  checked(
      H5Sselect_hyperslab(*stored, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  checked(transfer(*dataset, id_of(array.type), *Handle(new_space(shape)), *stored));
}

}  // namespace

Hdf5File Hdf5File::create(const fs::path& path) {
  return Hdf5File(
      checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, *Handle(new_access_list()))));
}

Hdf5File Hdf5File::open(const fs::path& path) {
  return Hdf5File(checked(H5Fopen(path.c_str(), H5F_ACC_RDONLY, *Handle(new_access_list()))));
}

Hdf5File::~Hdf5File() {
  if (id_ >= 0) H5Fclose(id_);
}

void Hdf5File::close() { checked(H5Fclose(std::exchange(id_, -1))); }

void Hdf5File::create(const Hdf5Array& array) const {
  const Handle space(new_space({array.shape.begin(), array.shape.end()}));
  const Handle dataset(H5Dcreate2(id_, array.name.c_str(), id_of(array.type), *space, H5P_DEFAULT,
                                  H5P_DEFAULT, H5P_DEFAULT));
}

void Hdf5File::write(const Hdf5Array& array, Range slices, const void* values) const {
  with_slices(id_, array, slices,
              [&](auto... ids) { return H5Dwrite(ids..., H5P_DEFAULT, values); });
}

void Hdf5File::read(const Hdf5Array& array, Range slices, void* values) const {
  with_slices(id_, array, slices,
              [&](auto... ids) { return H5Dread(ids..., H5P_DEFAULT, values); });
}

template <class T>
void Hdf5File::set_attribute(const char* name, T value) const {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(id_, name, id_of<T>(), *space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*attribute, id_of<T>(), &value));
}

template <class T>
T Hdf5File::attribute(const char* name) const {
  const Handle attribute(H5Aopen(id_, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))) != 1) throw Hdf5Error{};
  T value{};
  checked(H5Aread(*attribute, id_of<T>(), &value));
  return value;
}

template void Hdf5File::set_attribute(const char*, std::int64_t) const;
template void Hdf5File::set_attribute(const char*, double) const;
template std::int64_t Hdf5File::attribute(const char*) const;
template double Hdf5File::attribute(const char*) const;

}  // namespace curlwave::io
