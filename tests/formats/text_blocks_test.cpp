#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "formats/text/blocks.hpp"

namespace clustcmp {
namespace {

using Row = std::vector<std::string>;

/// Writes random rows in one of the ways that a dialect allows.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed), letters_(seed % 3 == 0 ? "ab1" : "ab1 ,;\t\"\n\r#") {
    dialect.columns = 1 + pick(3);
    if (dialect.columns > 1) dialect.separator = ",;\t "[pick(4)];
    for (std::size_t count = 1 + pick(60); count > 0; --count) add_row(seed % 2 == 0);
  }

  Dialect dialect;
  std::vector<Row> rows;
  std::string text;

 private:
  std::size_t pick(std::size_t choices) { return random_() % choices; }

  void add_row(bool is_untidy) {
    if (is_untidy && dialect.columns > 1 && pick(8) == 0) text += "\n";
    for (std::string& cell : rows.emplace_back(dialect.columns)) {
      cell = "x";
      for (std::size_t length = pick(5); length > 0; --length) cell += letters_[pick(letters_.size())];
      cell += 'y';
      add_cell(cell);
      if (is_untidy && pick(8) == 0) text += ' ';
      text += dialect.separator;
    }
    text.pop_back();
    text += std::array{"\n", "\r\n", "\r"}[pick(is_untidy ? 3 : 2)];
  }

  void add_cell(const std::string& cell) {
    const bool quoted = cell.find_first_of(" ,;\t\n\r") != std::string::npos || pick(4) == 0;
    if (quoted) text += '"';
    for (const char byte : cell) text.append(quoted && byte == '"' ? 2 : 1, byte);
    if (quoted) text += '"';
  }

  std::mt19937 random_;
  std::string_view letters_;
};

TEST(TextBlocks, GiveTheRowsThatWereWrittenWhereverTheyAreCut) {
  const std::string path = ::testing::TempDir() + "clustcmp-blocks-" + std::to_string(getpid());
  for (unsigned seed = 0; seed < 600; ++seed) {
    const Writer written(seed);
    std::ofstream(path) << written.text;
    const TextFile file(path, std::make_shared<InputFile>(path), {0, written.text.size()});
    for (const std::size_t block_bytes : {1, 7, 64, 4096}) {
      std::vector<Row> rows;
      Cells cells;
      for (const TextBlock& block : find_blocks(file, 0, written.dialect, Execution(), block_bytes)) {
        ASSERT_FALSE(split_block(file, block, written.dialect, cells));
        ASSERT_EQ(cells.rows(), block.rows);
        for (std::size_t row = 0; row < block.rows; ++row) {
          Row& read = rows.emplace_back(written.dialect.columns);
          for (std::size_t column = 0; column < read.size(); ++column) read[column] = cells.text(row, column);
        }
      }
      ASSERT_EQ(rows, written.rows) << "seed " << seed << ", blocks of " << block_bytes;
    }
  }
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace clustcmp
