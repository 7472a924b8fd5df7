#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "formats/hdf5/handle.hpp"

// The attributes of the files that `generate` writes, as docs/generate.md describes them.

namespace clustcmp {

inline constexpr std::string_view generated_format = "clustcmp generate";
inline constexpr std::uint64_t generated_version = 1;

[[nodiscard]] bool is_generated(hid_t file);

/// A file's place in the run of `generate` that wrote it.
struct Shard {
  std::string run;  // the options, as on the command line
  std::uint64_t number = 0;
  std::uint64_t count = 0;
};

/// Nothing unless the open `file` is a generated shard. Throws Error for any generated file that is
/// incomplete or of a newer format.
[[nodiscard]] std::optional<Shard> read_shard(hid_t file, const std::filesystem::path& path);

/// Takes the files of a directory or glob, each with its read_shard. Throws Error if there is a shard among
/// them, unless they are all the shards of one run, in order.
void check_shards(std::span<const std::filesystem::path> files, std::span<const std::optional<Shard>> shards);

}  // namespace clustcmp
