#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace clustcmp::hdf5 {

/// HDF5 is not thread-safe, so every call into it is made under this lock, which may be nested.
/// Its first use also stops HDF5 from printing errors. In a process that starts MPI it must come before that,
/// or MPI_Finalize would run HDF5's clean-up, which crashes on a file that could not be closed.
class Lock {
 public:
  Lock();

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
};

/// Throws Error with `failure`, such as "cannot read a.h5", and HDF5's reason for the last failed call.
[[noreturn]] void throw_error(std::string_view failure);

/// Passes on what an HDF5 call returned, unless that means it failed.
template <class Status>
Status check(Status status, std::string_view failure) {
  if (status < 0) throw_error(failure);
  return status;
}

/// Takes a name from one of HDF5's functions `get(buffer, size)`, which return the name's length.
[[nodiscard]] std::string fetch_name(const std::function<ssize_t(char*, std::size_t)>& get);

/// Owns what an HDF5 open or create call returned.
class Handle {
 public:
  Handle() = default;
  Handle(hid_t id, std::string_view failure) : id_(check(id, failure)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  [[nodiscard]] hid_t get() const { return id_; }
  /// For writers, since a destructor cannot report that the last bytes did not reach the disk.
  void close(std::string_view failure);

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// Opens a file for reading, with the serial driver.
[[nodiscard]] Handle open_file(const std::filesystem::path& path);
/// File access for our outputs, which need no lock under their temporary names.
[[nodiscard]] Handle output_access();
/// Creation properties of a class such as H5P_DATASET_CREATE that leave out the time, so that equal contents
/// make equal files.
[[nodiscard]] Handle undated_creation(hid_t property_class, std::string_view failure);
/// Creates an output file, which must not exist.
[[nodiscard]] Handle create_file(const std::filesystem::path& path, std::string_view failure);

void write_attribute(hid_t object, const char* name, std::uint64_t value);
void write_attribute(hid_t object, const char* name, double value);
void write_attribute(hid_t object, const char* name, std::string_view value);

// Each returns nothing unless `object` has an attribute of that name, with one value of that kind.
[[nodiscard]] std::optional<std::uint64_t> integer_attribute(hid_t object, const char* name);
[[nodiscard]] std::optional<double> real_attribute(hid_t object, const char* name);
[[nodiscard]] std::optional<std::string> text_attribute(hid_t object, const char* name);

}  // namespace clustcmp::hdf5
