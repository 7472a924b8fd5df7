#include "formats/text/record.hpp"

#include <algorithm>

namespace clustcmp {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

class Splitter {
 public:
  Splitter(std::string_view text, Separator separator) : text_(text), separator_(separator) {}

  std::optional<std::size_t> split(std::vector<RawField>& fields) {
    fields.clear();
    for (place_ = after_blanks(0);; place_ = after_blanks(place_ + 1)) {
      const std::optional<RawField> field = text_.substr(place_).starts_with('"') ? quoted() : bare();
      if (!field) return std::nullopt;
      fields.push_back(*field);
      if (ends_record(after_blanks(place_))) return place_ + line_length(text_.substr(place_));
    }
  }

 private:
  [[nodiscard]] bool is_blank(char byte) const { return byte == ' ' || (byte == '\t' && separator_ != '\t'); }
  [[nodiscard]] bool ends_record(std::size_t place) const {
    return place == text_.size() || is_line_end(text_[place]);
  }
  [[nodiscard]] bool ends_field(std::size_t place) const {
    return ends_record(place) || text_[place] == separator_ || (separator_ == ' ' && text_[place] == '\t');
  }
  [[nodiscard]] std::size_t after_blanks(std::size_t place) const {
    while (place < text_.size() && is_blank(text_[place])) ++place;
    return place;
  }

  RawField bare() {
    const std::size_t begin = place_;
    while (!ends_field(place_)) ++place_;
    std::size_t end = place_;
    while (end > begin && is_blank(text_[end - 1])) --end;
    return {text_.substr(begin, end - begin)};
  }

  std::optional<RawField> quoted() {
    std::size_t close = text_.find('"', place_ + 1);
    while (close != none && text_.substr(close).starts_with("\"\"")) close = text_.find('"', close + 2);
    if (close == none) return std::nullopt;
    const std::string_view inside = text_.substr(place_ + 1, close - place_ - 1);
    const std::size_t end = separator_ == ' ' ? close + 1 : after_blanks(close + 1);
    if (ends_field(end)) {
      place_ = end;
      return RawField{inside, true};
    }
    // As in: "big" cell. The quotes are then part of the text.
    if (std::ranges::any_of(inside, is_line_end)) return std::nullopt;
    return bare();
  }

  std::string_view text_;
  Separator separator_;
  std::size_t place_ = 0;
};

}  // namespace

void RawField::append_to(std::string& text) const {
  std::string_view rest = raw;
  for (std::size_t quote = 0; quoted && (quote = rest.find('"')) != none; rest.remove_prefix(quote + 2)) {
    text += rest.substr(0, quote + 1);
  }
  text += rest;
}

std::optional<std::size_t> split_record(std::string_view text, Separator separator,
                                        std::vector<RawField>& fields) {
  return Splitter(text, separator).split(fields);
}

std::size_t line_length(std::string_view text) {
  const std::size_t end = std::ranges::find_if(text, is_line_end) - text.begin();
  return std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

}  // namespace clustcmp
