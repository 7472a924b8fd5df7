#include "io/text/later_headers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/excerpt.hpp"
#include "io/text/head.hpp"

namespace clustcmp {
namespace {

/// Tells a header from a row at the top of a later file.
class LaterLineJudge {
 public:
  LaterLineJudge(const TextTable& table, const Execution& execution)
      : table_(table), execution_(execution), has_number_(table.columns()), has_word_(table.columns()) {
    table.read_sample([&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t /*row*/) {
      for (std::size_t row = std::max<std::size_t>(begin, 1); row < end; ++row) {
        for (std::size_t column = 0; column < table.columns(); ++column) {
          if (is_number(cells.text(row, column))) has_number_[column] = true;
          if (is_word(cells.text(row, column))) has_word_[column] = true;
        }
      }
    });
    const auto is_headed = [&](const TextTable::Top& top) { return top.line == table.names(); };
    header_is_repeated_ = std::ranges::count_if(table.tops(), is_headed) > 1;
  }

  [[nodiscard]] bool is_header(const std::vector<std::string>& line) const {
    bool all_strange = header_is_repeated_ && std::ranges::all_of(line, is_word);
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string& cell = line[column];
      const auto is_cell = [&](const std::string& name) { return same_name(name, cell); };
      const bool is_telling = is_word(cell) && ((has_number_[column] && !has_word_[column]) ||
                                                std::ranges::any_of(table_.names(), is_cell));
      if (!is_telling && !all_strange) continue;
      const bool is_strange = !table_.holds_below_tops(cell, column, execution_);
      if (is_telling && is_strange) return true;
      all_strange = all_strange && is_strange;
    }
    return all_strange;
  }

 private:
  const TextTable& table_;
  const Execution& execution_;
  std::vector<bool> has_number_;  // per column, in the sample
  std::vector<bool> has_word_;
  bool header_is_repeated_ = false;
};

}  // namespace

void check_later_headers(const TextTable& table, const Execution& execution) {
  if (table.tops().size() < 2) return;
  const LaterLineJudge judge(table, execution);
  const std::vector<std::string>& first_line = table.layout().first_line;
  const std::string& first_file = table.tops().front().start.file->name();
  for (const TextTable::Top& top : table.tops()) {
    if (top.line == first_line) continue;
    const TextBlock& start = top.start;
    if (table.first_line_is_header() && std::ranges::none_of(top.line, is_number) &&
        std::ranges::is_permutation(top.line, first_line)) {
      start.file->fail(start.begin, "its columns are in another order than those of " + first_file);
    }
    if (!judge.is_header(top.line)) continue;
    start.file->fail(start.begin,
                     fmt::format("{} looks like a header, but {} starts with {}; give all files one header",
                                 excerpt(fmt::to_string(fmt::join(top.line, ","))), first_file,
                                 excerpt(fmt::to_string(fmt::join(first_line, ",")))));
  }
}

}  // namespace clustcmp
