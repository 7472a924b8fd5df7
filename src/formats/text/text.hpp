#pragma once

#include "formats/format.hpp"
#include "formats/text/text_file.hpp"

namespace clustcmp {

/// One label a line, CSV and TSV, compressed or not.
[[nodiscard]] StorePtr open_text_table(const Opening& opening, std::shared_ptr<const TextFiles> files);

/// It takes any file that no other format does. `open` may find that the text is no table.
[[nodiscard]] Format text_format(StorePtr (*open)(const Opening&));

}  // namespace clustcmp
