#include "io/text/text_table.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "clustcmp/core/base/error.hpp"
#include "io/text/head.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t sample_rows = 4096;
constexpr std::size_t least_sample_blocks = 4;
constexpr std::size_t most_sample_bytes = std::size_t{8} << 20;

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> serial = 0;
  return ++serial;
}

/// All the files of a source are open at once, and may be more than the usual 1,024.
void allow_many_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

TextTable::TextTable(std::span<const std::filesystem::path> files, std::span<const std::string> names,
                     const Execution& execution)
    : serial_(next_serial()) {
  if (files.size() > 1) allow_many_files();
  for (const auto& path : files) {
    // Jobs that write a file per task leave some empty.
    if (const TextFile& file = files_.emplace_back(path); file.begin() == file.end()) files_.pop_back();
  }
  if (files_.empty()) throw Error(files.front().string() + " is empty");
  layout_ = find_layout(files_, names, execution);
  for (const TextFile& file : files_) {
    add_file(file, &file == &files_.front() ? layout_.begin : later_begin(file, files_.front(), layout_),
             execution);
  }
  if (blocks_.empty()) throw Error(description() + " holds no labels");
  set_header(layout_.holds_name);

  const std::size_t wanted_bytes = std::min(sample_rows * mean_row_bytes(), most_sample_bytes);
  const std::size_t mean_block_bytes = mean_row_bytes() * (rows() / blocks_.size() + 1);
  sample_.resize(std::min(blocks_.size(), wanted_bytes / mean_block_bytes + least_sample_blocks));
  for (std::size_t i = 0; i < sample_.size(); ++i) {
    sample_[i].first = i == 0 ? 0 : i * (blocks_.size() - 1) / (sample_.size() - 1);
    load(sample_[i].first, sample_[i].second);
  }
}

void TextTable::add_file(const TextFile& file, std::uint64_t begin, const Execution& execution) {
  const std::vector<TextBlock> blocks = find_blocks(file, begin, layout_.dialect, execution);
  if (blocks.empty()) return;
  blocks_.insert(blocks_.end(), blocks.begin(), blocks.end());
  const std::size_t first = blocks_.size() - blocks.size();
  std::vector<std::string> line;
  for (std::size_t column = 0; column < columns(); ++column)
    line.emplace_back(cells_of(first).text(0, column));
  tops_.push_back({first, blocks.front(), std::move(line)});
}

std::string TextTable::description() const {
  if (files_.size() == 1) return files_.front().name();
  return fmt::format("{} to {}", files_.front().name(), files_.back().name());
}

std::string TextTable::description(std::size_t column) const {
  return columns() == 1 ? description() : fmt::format("{}:{}", description(), name(column));
}

std::size_t TextTable::mean_row_bytes() const {
  std::uint64_t bytes = 0;
  for (const TextFile& file : files_) bytes += file.end();
  return bytes / std::max<std::uint64_t>(rows(), 1) + 1;
}

void TextTable::set_header(bool is_header) {
  first_line_is_header_ = is_header;
  skipped_rows_.assign(blocks_.size(), 0);
  for (const Top& top : tops_) skipped_rows_[top.block] = is_header && top.line == layout_.first_line ? 1 : 0;
  row_starts_.assign(1, 0);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    row_starts_.push_back(row_starts_.back() + blocks_[block].rows - skipped_rows_[block]);
  }
}

const std::vector<std::string>& TextTable::names() const {
  return first_line_is_header_ ? layout_.first_line : layout_.header_above;
}

std::string TextTable::name(std::size_t column) const {
  return names().empty() || names()[column].empty() ? std::to_string(column + 1) : names()[column];
}

std::optional<std::size_t> TextTable::find_column(std::string_view name) const {
  const bool is_exact = std::ranges::count(names(), name) > 0;
  const auto matches = [&](std::string_view header) {
    return is_exact ? header == name : same_name(header, name);
  };
  if (std::ranges::count_if(names(), matches) > 1) {
    throw Error(
        fmt::format("{} has several columns named '{}'; give the column's number", description(), name));
  }
  if (const auto found = std::ranges::find_if(names(), matches); found != names().end())
    return found - names().begin();
  const Key number = plain_number(name);
  if (number >= 1 && number <= static_cast<Key>(columns())) return number - 1;
  return std::nullopt;
}

void TextTable::load(std::size_t block, Cells& cells) const {
  if (split_block(blocks_[block], layout_.dialect, cells) || cells.rows() != blocks_[block].rows) {
    throw Error(blocks_[block].file->name() + " changed while it was being read");
  }
}

/// Each thread keeps the blocks that it split last, so that a second column of the same rows is free.
const Cells& TextTable::cells_of(std::size_t block) const {
  struct Cached {
    std::pair<std::uint64_t, std::size_t> key;
    Cells cells;
  };
  thread_local std::array<Cached, 16> cache;
  thread_local std::size_t oldest = 0;
  const std::pair key(serial_, block);
  if (auto* found = std::ranges::find(cache, key, &Cached::key); found != cache.end()) return found->cells;
  Cached& cached = cache[oldest++ % cache.size()];
  cached.key = {};
  load(block, cached.cells);
  cached.key = key;
  return cached.cells;
}

void TextTable::read(std::uint64_t first, std::uint64_t count, const Visit& visit) const {
  std::size_t block = std::ranges::upper_bound(row_starts_, first) - row_starts_.begin() - 1;
  for (const std::uint64_t last = first + count; first < last; ++block) {
    const std::size_t rows = std::min(last, row_starts_[block + 1]) - first;
    const std::size_t begin = first - row_starts_[block] + skipped_rows_[block];
    if (rows > 0) visit(cells_of(block), begin, begin + rows, first);
    first += rows;
  }
}

void TextTable::read_sample(const Visit& visit) const {
  const std::size_t share = rows() <= sample_rows ? sample_rows : sample_rows / sample_.size() + 1;
  for (const auto& [block, cells] : sample_) {
    visit(cells, skipped_rows_[block], std::min(cells.rows(), skipped_rows_[block] + share),
          row_starts_[block]);
  }
}

bool TextTable::holds(std::string_view text, std::size_t first_column, std::size_t end_column,
                      const Execution& execution) const {
  return search(text, first_column, end_column, skipped_rows_, execution);
}

bool TextTable::holds_below_tops(std::string_view text, std::size_t column,
                                 const Execution& execution) const {
  std::vector<std::size_t> skipped_rows(blocks_.size());
  for (const Top& top : tops_) skipped_rows[top.block] = 1;
  return search(text, column, column + 1, skipped_rows, execution);
}

bool TextTable::search(std::string_view text, std::size_t first_column, std::size_t end_column,
                       std::span<const std::size_t> skipped_rows, const Execution& execution) const {
  // Only blocks that hold the bytes are split. A quote may be doubled there.
  const std::string_view sought = text.substr(0, text.find('"'));
  std::atomic<bool> found = false;
  std::vector<std::string> buffers(execution.threads());
  execution.for_each(blocks_.size(), [&](std::size_t block, unsigned worker) {
    if (found) return;
    std::string& bytes = buffers[worker];
    bytes.resize(blocks_[block].end - blocks_[block].begin);
    blocks_[block].file->read(blocks_[block].begin, std::span(bytes));
    if (bytes.find(sought) == std::string::npos) return;
    const Cells& cells = cells_of(block);
    for (std::size_t row = skipped_rows[block]; row < cells.rows(); ++row) {
      for (std::size_t column = first_column; column < end_column; ++column) {
        if (cells.text(row, column) == text) return found.store(true);
      }
    }
  });
  return found;
}

std::uint64_t TextTable::next_block_start(std::uint64_t row) const {
  return *std::ranges::lower_bound(row_starts_, std::min(row, rows()));
}

}  // namespace clustcmp
