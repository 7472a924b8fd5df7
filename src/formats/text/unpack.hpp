#pragma once

#include "formats/files/spool.hpp"

namespace clustcmp {

/// True if a file that starts so is compressed or is UTF-16.
[[nodiscard]] bool is_packed(std::string_view start);

/// Spool::append for what has to be text, or packed text. `name` is its file's, for messages.
Range append_text(Spool& spool, const std::string& name, const Spool::Read& read);

/// Appends the plain text of a packed file to `spool`, and returns where it is.
[[nodiscard]] Range unpack(const InputFile& file, Spool& spool);

}  // namespace clustcmp
