#include "core/labels/look_alikes.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/labels/text_index.hpp"

namespace clustcmp {
namespace {

// The first bytes of some characters in UTF-8.
constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr std::string_view full_width = "\xef\xbc";        // U+FF00 to U+FF3F
constexpr std::string_view full_width_lower = "\xef\xbd";  // U+FF40 to U+FF7F
constexpr unsigned char combining_accent = 0xcc;
constexpr unsigned char first_accented_letter = 0xc3;
constexpr unsigned char last_accented_letter = 0xc5;

char lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte; }

/// What is left of a label without the differences. With `accents`, all accented letters become one.
void write_outline(std::string_view label, bool accents, std::string& outline) {
  outline.clear();
  for (std::size_t length = 0; !label.empty(); label.remove_prefix(std::min(length, label.size()))) {
    const unsigned char first = label.front();
    if (label.starts_with(no_break_space)) {
      outline += ' ';
      length = 2;
    } else if (label.size() > 2 && (label.starts_with(full_width) || label.starts_with(full_width_lower))) {
      outline += lower(static_cast<char>(' ' + (label[1] & 1) * 0x40 + (label[2] & 0x3f)));
      length = 3;
    } else if (accents && first == combining_accent && !outline.empty()) {
      outline.back() = '\0';
      length = 2;
    } else if (accents && first >= first_accented_letter && first <= last_accented_letter) {
      outline += '\0';
      length = 2;
    } else {
      outline += lower(label.front());
      length = 1;
    }
  }
  if (outline.ends_with('.')) outline.pop_back();
}

}  // namespace

std::optional<LookAlikes> find_look_alikes(const Labels& labels) {
  if (!labels.is_text()) return std::nullopt;
  // Generated names, which come in millions, seldom have any of the makings of a twin.
  std::array<bool, 256> occurs{};
  bool may_have_twins = false;
  for (ClusterId cluster = 0; cluster < labels.named(); ++cluster) {
    for (const unsigned char byte : labels.text(cluster)) occurs[byte] = true;
    may_have_twins = may_have_twins || labels.text(cluster).ends_with('.');
  }
  for (int letter = 0; letter < 26; ++letter)
    may_have_twins = may_have_twins || (occurs['A' + letter] && occurs['a' + letter]);
  if (!may_have_twins && std::find(occurs.begin() + 0x80, occurs.end(), true) == occurs.end())
    return std::nullopt;

  constexpr ClusterId batch = 512;
  TextIndex seen(labels.named());
  std::vector<std::string> outlines(batch);
  std::array<TextIndex::Number, batch> twins;
  for (ClusterId first = 0; first < labels.named(); first += batch) {
    std::vector<std::string_view> texts(std::min(batch, labels.named() - first));
    for (ClusterId i = 0; i < texts.size(); ++i) {
      write_outline(labels.text(first + i), occurs[combining_accent], outlines[i]);
      texts[i] = trim_spaces(outlines[i]);
    }
    seen.insert(texts, twins);  // until there is a twin, a text's number is its cluster
    for (ClusterId i = 0; i < texts.size(); ++i) {
      if (twins[i] == first + i) continue;
      const bool by_case =
          std::ranges::equal(labels.text(twins[i]), labels.text(first + i), {}, lower, lower);
      return LookAlikes{twins[i], first + i,
                        by_case ? "letter case" : "a full stop, an accent or the form of a character"};
    }
  }
  return std::nullopt;
}

}  // namespace clustcmp
