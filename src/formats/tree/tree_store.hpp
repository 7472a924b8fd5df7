#pragma once

#include "formats/tree/shards.hpp"
#include "formats/tree/tree.hpp"

namespace clustcmp {

using OpenTree = std::function<std::unique_ptr<const Tree>(const std::filesystem::path&)>;

/// The arrays of files that are trees, each stacked over all the files. It holds none open.
[[nodiscard]] StorePtr tree_store(const Opening& opening, OpenTree open, CheckMarks check = {});

/// One array with no name.
[[nodiscard]] StorePtr array_store(ColumnPtr array);

/// Files that are one array each, stacked.
[[nodiscard]] StorePtr array_store(const Opening& opening,
                                   const std::function<OpenedShard(const std::filesystem::path&)>& open,
                                   CheckMarks check = {}, std::vector<std::string> axes = {});

}  // namespace clustcmp
