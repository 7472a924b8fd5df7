#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "clustcmp/core/base/buffer.hpp"

// Structs as bytes, to be sent to other ranks. A struct takes part through CLUSTCMP_PACKED(Type, members...).

#define CLUSTCMP_PACKED(...) NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(__VA_ARGS__)

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& packed, const std::optional<T>& value) {
    if (value) packed = *value;
  }
  static void from_json(const json& packed, std::optional<T>& value) {
    value = packed.is_null() ? std::nullopt : std::optional(packed.get<T>());
  }
};

/// A Buffer of plain values goes as its bytes. So does a vector of structs that come in millions, which say
/// so by a member `is_packed_as_bytes`.
template <class T, class Allocator>
requires(std::same_as<Allocator, clustcmp::BufferAllocator<T>> ||
         requires { T::is_packed_as_bytes; }) struct nlohmann::adl_serializer<std::vector<T, Allocator>> {
  static_assert(std::is_trivially_copyable_v<T>);

  static void to_json(json& packed, const std::vector<T, Allocator>& values) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(values.data());
    packed = json::binary({bytes, bytes + values.size() * sizeof(T)});
  }
  static void from_json(const json& packed, std::vector<T, Allocator>& values) {
    values.resize(packed.get_binary().size() / sizeof(T));
    std::ranges::copy(packed.get_binary(), reinterpret_cast<std::uint8_t*>(values.data()));
  }
};

namespace clustcmp {

/// CBOR, since names need not be valid UTF-8.
template <class T>
[[nodiscard]] std::string pack(const T& value) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(value), bytes);
  return bytes;
}

template <class T>
[[nodiscard]] T unpack_as(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<T>();
}

}  // namespace clustcmp
