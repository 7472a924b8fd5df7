#include "columns/arrow_chunks.hpp"

#include "columns/flat_columns.hpp"
#include "columns/stacked_column.hpp"

namespace clustcmp {

ArrowChunks::ArrowChunks(ArrowArrayStream& stream, const std::string& description) {
  int status = stream.get_schema(&stream, &schema_);
  while (status == 0) {
    ArrowArray& chunk = chunks_.emplace_back();
    status = stream.get_next(&stream, &chunk);
    if (status == 0 && chunk.release == nullptr) {
      chunks_.pop_back();
      return;
    }
    size_ += chunk.length;
  }
  const char* reason = stream.get_last_error(&stream);
  throw Error(description + " could not be read: " + (reason != nullptr ? reason : "no reason given"));
}

std::vector<std::string> ArrowChunks::names() const {
  std::vector<std::string> names;
  for (const ArrowSchema* child : std::span(schema_.children, schema_.n_children))
    names.emplace_back(child->name != nullptr ? child->name : "");
  return names;
}

ColumnPtr ArrowChunks::column(std::size_t place, const std::string& description) const {
  if (chunks_.empty()) return line_numbers(description, 0, 0);
  std::vector<ColumnPtr> parts;
  for (const ArrowArray& chunk : chunks_) {
    ArrowArray values = is_table() ? *chunk.children[place] : chunk;
    if (is_table()) {
      if (chunk.null_count != 0 && chunk.buffers[0] != nullptr) return nullptr;  // whole rows are null
      values.offset += chunk.offset;
      values.length = chunk.length;
    }
    const ArrowSchema* schema = is_table() ? schema_.children[place] : &schema_;
    if (!parts.emplace_back(arrow_column(*schema, values, description))) return nullptr;
  }
  return stacked_column(std::move(parts), {size_}, description);
}

}  // namespace clustcmp
