#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "io/text/text_table.hpp"

namespace clustcmp {

/// The column that `name` names. Throws Error, listing the choices, if there is none.
[[nodiscard]] std::size_t named_column(const TextTable& table, std::string_view name);

/// The column of labels when the user names none: the only one that is not `taken`, not mostly empty and not
/// the ids. Call it while the first line is set aside as a header. Throws Error, listing the choices.
[[nodiscard]] std::size_t only_label_column(const std::shared_ptr<const TextTable>& table,
                                            std::span<const std::size_t> taken, const Execution& execution);

}  // namespace clustcmp
