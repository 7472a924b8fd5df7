#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text/record.hpp"

namespace clustcmp {

/// A record near the top of a file.
struct Line {
  std::size_t begin = 0;  // in the head
  std::size_t end = 0;
  std::vector<std::string> fields;  // trimmed
  bool quoted = false;              // its first field
  bool after_gap = false;           // an empty row is right above it
};

/// What a guess throws for a line that can be read in two ways, or in none.
struct UnclearLine {
  std::uint64_t offset = 0;
  std::string problem;
};

/// True if the text has enough lines besides comments to show a layout.
[[nodiscard]] bool is_enough_for_a_head(std::string_view text);

/// The first whole lines of a file, from which its layout is learnt.
class Head {
 public:
  explicit Head(std::string text);

  /// The records below the leading comments, less the empty rows.
  [[nodiscard]] std::vector<Line> lines(Separator separator) const;
  /// The fields of the last leading comment, in which NumPy and others write the header.
  [[nodiscard]] std::vector<std::string> last_comment(Separator separator) const;
  /// The last leading line, if it was taken for a comment but starts as #1 or #ff0000 do.
  [[nodiscard]] std::optional<Line> hash_word_above(Separator separator) const;
  /// Makes that line the first of the body.
  void keep_line_above();
  [[nodiscard]] std::string_view text(const Line& line) const {
    return std::string_view(text_).substr(line.begin, line.end - line.begin);
  }
  /// The offset of the first line that is neither blank nor a comment.
  [[nodiscard]] std::size_t body() const { return body_; }

 private:
  std::string text_;
  std::size_t body_ = 0;
  std::vector<std::string> above_;  // the comments and blank lines before the body
};

}  // namespace clustcmp
