#include "formats/hdf5/handle.hpp"

#include <algorithm>
#include <cerrno>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::hdf5 {
namespace {

std::recursive_mutex& library_mutex() {
  static std::recursive_mutex mutex;
  // Its clean-up crashes on a file that could not be closed, as on a full disk.
  [[maybe_unused]] static const herr_t kept_from_exit = H5dont_atexit();
  return mutex;
}

std::string last_reason() {
  std::string reason = "HDF5 gives no reason";
  // The innermost is the cause, but newer versions name a link's missing file only further out.
  const auto keep_cause = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    const std::string_view words = error->desc == nullptr ? "" : error->desc;
    if (depth == 0 || words.starts_with("unable to open external file"))
      *static_cast<std::string*>(text) = words;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_cause, &reason);
  return reason;
}

/// True if locking failed although nobody holds a lock, as on NFS without locks or Cray's DVS.
bool lacks_locks(const std::string& reason) {
  return reason.starts_with("unable to lock") &&
         reason.find("errno = " + std::to_string(EWOULDBLOCK) + ",") == std::string::npos;
}

Handle new_access() { return {H5Pcreate(H5P_FILE_ACCESS), "cannot start HDF5"}; }

/// If this fails, or HDF5 is too old for it, opening the file gives the error.
void turn_off_locks([[maybe_unused]] hid_t access) {
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERS_RELEASE >= 7)
  H5Pset_file_locking(access, false, true);
#endif
}

std::string for_users(std::string reason) {
  // A failed system call is described at length, with its cause in quotes.
  constexpr std::string_view marker = "error message = '";
  if (const std::size_t place = reason.find(marker); place != std::string::npos) {
    const std::size_t begin = place + marker.size();
    const std::string cause = reason.substr(begin, reason.find('\'', begin) - begin);
    if (lacks_locks(reason)) return "it cannot be locked (" + cause + "); set HDF5_USE_FILE_LOCKING=FALSE";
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

/// An attribute that holds one value. Thousands of shards have a dozen each, so failures are worded late.
class Attribute {
 public:
  Attribute(hid_t object, const char* name) : object_(object), name_(name) {
    if (H5Aexists(object, name) <= 0) return;
    id_ = Handle(checked(H5Aopen(object, name, H5P_DEFAULT)), {});
    const Handle space(checked(H5Aget_space(id_.get())), {});
    if (H5Sget_simple_extent_npoints(space.get()) == 1) type_ = Handle(checked(H5Aget_type(id_.get())), {});
  }

  /// False also if there is no such attribute.
  [[nodiscard]] bool is_one(H5T_class_t kind) const { return type() >= 0 && H5Tget_class(type()) == kind; }
  [[nodiscard]] hid_t type() const { return type_.get(); }
  void read(hid_t memory_type, void* value) const { checked(H5Aread(id_.get(), memory_type, value)); }

 private:
  hid_t checked(hid_t result) const {
    if (result >= 0) return result;
    const std::string reason = for_users(last_reason());  // before the next call clears it
    throw Error(attribute_failure("read", object_, name_) + ": " + reason);
  }

  hid_t object_;
  const char* name_;
  Handle id_;
  Handle type_;
};

template <class Number>
std::optional<Number> number_attribute(hid_t object, const char* name, H5T_class_t kind, hid_t type) {
  const Attribute attribute(object, name);
  if (!attribute.is_one(kind)) return std::nullopt;
  Number value{};
  attribute.read(type, &value);
  return value;
}

}  // namespace

Lock::Lock() : lock_(library_mutex()) {
  // A thread-safe HDF5 keeps this setting for each thread.
  [[maybe_unused]] thread_local const herr_t silenced = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void throw_error(std::string_view failure) {
  const Lock lock;
  throw Error(std::string(failure) + ": " + for_users(last_reason()));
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

Handle output_access() {
  const Lock lock;
  Handle access = new_access();
  turn_off_locks(access.get());
  // Writes must fail at once: after a dataset fails to close, HDF5 2 crashes in closing its file.
  check(H5Pset_sieve_buf_size(access.get(), 0), "cannot start HDF5");
  return access;
}

Handle undated_creation(hid_t property_class, std::string_view failure) {
  const Lock lock;
  Handle creation(H5Pcreate(property_class), failure);
  check(H5Pset_obj_track_times(creation.get(), false), failure);
  return creation;
}

Handle create_file(const std::filesystem::path& path, std::string_view failure) {
  const Lock lock;
  const Handle creation = undated_creation(H5P_FILE_CREATE, failure);  // HDF5 2 dates the root group too
  return {H5Fcreate(path.c_str(), H5F_ACC_EXCL, creation.get(), output_access().get()), failure};
}

Handle open_file(const std::filesystem::path& path) {
  const Lock lock;
  const std::string failure = "cannot open " + path.string();
  const Handle access = new_access();
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.get());
  if (file >= 0 || !lacks_locks(last_reason())) return {file, failure};
  turn_off_locks(H5P_FILE_ACCESS_DEFAULT);  // older versions follow external links with this, not the file's
  turn_off_locks(access.get());
  return {H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.get()), failure};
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
  const Attribute attribute(object, name);
  if (!attribute.is_one(H5T_STRING)) return std::nullopt;
  const hid_t type = attribute.type();
  if (H5Tis_variable_str(type) > 0) {
    char* stored = nullptr;
    attribute.read(type, &stored);
    std::string text = stored == nullptr ? "" : stored;
    H5free_memory(stored);
    return text;
  }
  std::string padded(H5Tget_size(type), '\0');
  attribute.read(type, padded.data());
  return padded.substr(0, padded.find('\0'));
}

}  // namespace clustcmp::hdf5
