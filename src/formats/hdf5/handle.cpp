#include "formats/hdf5/handle.hpp"

#include <algorithm>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::hdf5 {
namespace {

std::recursive_mutex& library_mutex() {
  static std::recursive_mutex mutex;
  // Its clean-up crashes on a file that could not be closed, as on a full disk.
  [[maybe_unused]] static const herr_t kept_from_exit = H5dont_atexit();
  return mutex;
}

std::string for_users(std::string reason) {
  // A failed system call is described at length, with its cause in quotes.
  constexpr std::string_view marker = "error message = '";
  if (const std::size_t place = reason.find(marker); place != std::string::npos) {
    const std::size_t begin = place + marker.size();
    const std::string cause = reason.substr(begin, reason.find('\'', begin) - begin);
    return reason.starts_with("unable to lock") ? "another program is writing it (" + cause + ")" : cause;
  }
  std::ranges::replace(reason, '\n', ' ');
  if (reason.find("bad version number") != std::string::npos) {
    reason +=
        "; it is damaged, or in a format too new for HDF5 " H5_VERSION ": write it without libver='latest'";
  }
  return reason;
}

std::string attribute_failure(const char* action, hid_t object, const char* name) {
  const std::string file =
      fetch_name([&](char* text, std::size_t size) { return H5Fget_name(object, text, size); });
  return std::string("cannot ") + action + " the attribute " + name + " of " + file;
}

void write_scalar(hid_t object, const char* name, hid_t type, const void* value) {
  const std::string failure = attribute_failure("write", object, name);
  const Handle space(H5Screate(H5S_SCALAR), failure);
  Handle attribute(H5Acreate2(object, name, type, space.get(), H5P_DEFAULT, H5P_DEFAULT), failure);
  check(H5Awrite(attribute.get(), type, value), failure);
  attribute.close(failure);
}

struct Attribute {
  std::string failure;
  Handle id;
  Handle type;

  void read(hid_t memory_type, void* value) const { check(H5Aread(id.get(), memory_type, value), failure); }
};

std::optional<Attribute> single_value(hid_t object, const char* name, H5T_class_t kind) {
  if (H5Aexists(object, name) <= 0) return std::nullopt;
  Attribute attribute{attribute_failure("read", object, name)};
  attribute.id = Handle(H5Aopen(object, name, H5P_DEFAULT), attribute.failure);
  attribute.type = Handle(H5Aget_type(attribute.id.get()), attribute.failure);
  const Handle space(H5Aget_space(attribute.id.get()), attribute.failure);
  if (H5Tget_class(attribute.type.get()) != kind || H5Sget_simple_extent_npoints(space.get()) != 1) {
    return std::nullopt;
  }
  return attribute;
}

template <class Number>
std::optional<Number> number_attribute(hid_t object, const char* name, H5T_class_t kind, hid_t type) {
  const auto attribute = single_value(object, name, kind);
  if (!attribute) return std::nullopt;
  Number value{};
  attribute->read(type, &value);
  return value;
}

}  // namespace

Lock::Lock() : lock_(library_mutex()) {
  // A thread-safe HDF5 keeps this setting for each thread.
  [[maybe_unused]] thread_local const herr_t silenced = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void throw_error(std::string_view failure) {
  const Lock lock;
  std::string reason = "HDF5 gives no reason";
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason);
  throw Error(std::string(failure) + ": " + for_users(reason));
}

std::string fetch_name(const std::function<ssize_t(char*, std::size_t)>& get) {
  std::string name(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
  get(name.data(), name.size() + 1);
  return name;
}

Handle::~Handle() {
  if (id_ < 0) return;
  const Lock lock;
  H5Idec_ref(id_);
}

void Handle::close(std::string_view failure) {
  const Lock lock;
  check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)), failure);
}

Handle open_file(const std::filesystem::path& path) {
  const Lock lock;
  return {H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), "cannot open " + path.string()};
}

void write_attribute(hid_t object, const char* name, std::uint64_t value) {
  const Lock lock;
  write_scalar(object, name, H5T_NATIVE_UINT64, &value);
}

void write_attribute(hid_t object, const char* name, double value) {
  const Lock lock;
  write_scalar(object, name, H5T_NATIVE_DOUBLE, &value);
}

void write_attribute(hid_t object, const char* name, std::string_view value) {
  const Lock lock;
  const std::string failure = attribute_failure("write", object, name);
  const Handle type(H5Tcopy(H5T_C_S1), failure);
  check(H5Tset_size(type.get(), value.size() + 1), failure);
  write_scalar(object, name, type.get(), std::string(value).c_str());
}

std::optional<std::uint64_t> integer_attribute(hid_t object, const char* name) {
  const Lock lock;
  return number_attribute<std::uint64_t>(object, name, H5T_INTEGER, H5T_NATIVE_UINT64);
}

std::optional<double> real_attribute(hid_t object, const char* name) {
  const Lock lock;
  return number_attribute<double>(object, name, H5T_FLOAT, H5T_NATIVE_DOUBLE);
}

std::optional<std::string> text_attribute(hid_t object, const char* name) {
  const Lock lock;
  const auto attribute = single_value(object, name, H5T_STRING);
  if (!attribute) return std::nullopt;
  const hid_t type = attribute->type.get();
  if (H5Tis_variable_str(type) > 0) {
    char* stored = nullptr;
    attribute->read(type, &stored);
    std::string text = stored == nullptr ? "" : stored;
    H5free_memory(stored);
    return text;
  }
  std::string padded(H5Tget_size(type), '\0');
  attribute->read(type, padded.data());
  return padded.substr(0, padded.find('\0'));
}

}  // namespace clustcmp::hdf5
