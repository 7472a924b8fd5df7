#include "formats/hdf5/element_type.hpp"

#include <bit>

namespace clustcmp::hdf5 {
namespace {

using Kind = ElementType::Kind;

class TypeChooser {
 public:
  explicit TypeChooser(const Dataset& dataset) : dataset_(dataset) {}

  [[nodiscard]] MemoryType choose(hid_t stored) const {
    const H5T_class_t type_class = H5Tget_class(stored);
    if (type_class == H5T_STRING) return text(stored);
    if (type_class == H5T_FLOAT) return real(stored);
    if (type_class == H5T_ENUM) return integer(stored, Handle(H5Tget_super(stored), dataset_.failure).get());
    // PyTables stores booleans as one-byte bit fields.
    if (type_class == H5T_BITFIELD && H5Tget_size(stored) == 1)
      return as_stored(Kind::unsigned_integer, stored);
    if (type_class == H5T_INTEGER && H5Tget_precision(stored) <= 64) return integer(stored, stored);
    throw Error(dataset_.description +
                " holds neither numbers of up to 64 bits nor text; name another dataset");
  }

 private:
  [[nodiscard]] MemoryType as_stored(Kind kind, hid_t stored) const {
    const bool swapped =
        H5Tget_order(stored) == (std::endian::native == std::endian::little ? H5T_ORDER_BE : H5T_ORDER_LE);
    return {{kind, H5Tget_size(stored), swapped}, Handle(H5Tcopy(stored), dataset_.failure), true};
  }

  [[nodiscard]] MemoryType converted(Kind kind, hid_t native) const {
    return {{kind, H5Tget_size(native)}, Handle(H5Tcopy(native), dataset_.failure)};
  }

  [[nodiscard]] MemoryType integer(hid_t stored, hid_t number) const {
    const bool is_signed = H5Tget_sign(number) != H5T_SGN_NONE;
    const Kind kind = is_signed ? Kind::signed_integer : Kind::unsigned_integer;
    const std::size_t size = H5Tget_size(stored);
    if (std::has_single_bit(size) && size <= 8 && H5Tget_precision(number) == 8 * size) {
      return as_stored(kind, stored);
    }
    return converted(kind, is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64);
  }

  [[nodiscard]] MemoryType real(hid_t stored) const {
    for (const hid_t ieee : {H5T_IEEE_F32LE, H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_IEEE_F64BE}) {
      if (H5Tequal(stored, ieee) > 0) return as_stored(Kind::real, stored);
    }
    constexpr std::size_t half_bias = 15;
    if (H5Tget_size(stored) == 2 && H5Tget_ebias(stored) == half_bias) return as_stored(Kind::real, stored);
    return converted(Kind::real, H5T_NATIVE_LDOUBLE);
  }

  [[nodiscard]] MemoryType text(hid_t stored) const {
    if (H5Tis_variable_str(stored) > 0) return converted(Kind::text_pointer, stored);
    const H5T_str_t padding = H5Tget_strpad(stored);
    if (padding == H5T_STR_SPACEPAD) return as_stored(Kind::space_padded_text, stored);
    return as_stored(padding == H5T_STR_NULLTERM ? Kind::null_ended_text : Kind::null_padded_text, stored);
  }

  const Dataset& dataset_;
};

}  // namespace

MemoryType memory_type(const Dataset& dataset, const std::optional<std::string>& field) {
  const hid_t stored = dataset.type.get();
  if (!field) return TypeChooser(dataset).choose(stored);
  const int member = check(H5Tget_member_index(stored, field->c_str()), dataset.failure);
  const MemoryType inner =
      TypeChooser(dataset).choose(Handle(H5Tget_member_type(stored, member), dataset.failure).get());
  Handle record(H5Tcreate(H5T_COMPOUND, inner.element.size), dataset.failure);
  check(H5Tinsert(record.get(), field->c_str(), 0, inner.type.get()), dataset.failure);
  return {inner.element, std::move(record)};
}

std::vector<std::string> field_names(hid_t type) {
  std::vector<std::string> names;
  if (H5Tget_class(type) != H5T_COMPOUND) return names;
  for (int member = 0; member < H5Tget_nmembers(type); ++member) {
    char* name = H5Tget_member_name(type, member);
    names.emplace_back(name);
    H5free_memory(name);
  }
  return names;
}

}  // namespace clustcmp::hdf5
