#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/record.hpp"
#include "io/text/text_file.hpp"

namespace clustcmp {

/// A record near the top of a file.
struct Line {
  std::size_t begin = 0;  // in the head
  std::size_t end = 0;
  std::vector<std::string> fields;  // trimmed
  bool quoted = false;              // its first field
  bool after_gap = false;           // an empty row is right above it
};

/// The first whole lines of a file, from which its layout is learnt.
class Head {
 public:
  explicit Head(const TextFile& file);

  /// The records below the leading comments, less the empty rows.
  [[nodiscard]] std::vector<Line> lines(Separator separator) const;
  /// The fields of the last leading comment, in which NumPy and others write the header.
  [[nodiscard]] std::vector<std::string> last_comment(Separator separator) const;
  /// The last leading line, if it was taken for a comment but starts as #1 or #ff0000 do.
  [[nodiscard]] std::optional<Line> hash_word_above(Separator separator) const;
  /// Makes that line the first of the body.
  void keep_line_above();
  /// The offset of the first line that is neither blank nor a comment.
  [[nodiscard]] std::size_t body() const { return body_; }

 private:
  void skip_comments();

  std::string text_;
  std::size_t body_ = 0;
  std::vector<std::string> above_;  // the comments and blank lines before the body
};

/// A number of any kind, with a decimal point or comma.
[[nodiscard]] bool is_number(std::string_view text);

/// Neither a number nor what stands for a missing one.
[[nodiscard]] bool is_word(std::string_view text);

/// True if the names are the same but for the case of ASCII letters.
[[nodiscard]] bool same_name(std::string_view left, std::string_view right);

/// True for the headers that people commonly give to ids.
[[nodiscard]] bool is_usual_id_name(std::string_view name);

}  // namespace clustcmp
