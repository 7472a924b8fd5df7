#include "core/case_twins.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "clustcmp/core/text_index.hpp"

namespace clustcmp {
namespace {

char lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte; }

/// Twins need a letter that occurs in both cases, which generated names seldom have.
bool mixes_cases(const Labels& labels) {
  std::array<bool, 256> occurs{};
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    for (const unsigned char byte : labels.text(cluster)) occurs[byte] = true;
  }
  for (int letter = 0; letter < 26; ++letter) {
    if (occurs['A' + letter] && occurs['a' + letter]) return true;
  }
  return false;
}

}  // namespace

std::optional<std::pair<ClusterId, ClusterId>> find_case_twins(const Labels& labels) {
  if (!labels.is_text() || !mixes_cases(labels)) return std::nullopt;
  constexpr ClusterId batch = 512;
  TextIndex seen(labels.size());
  std::vector<std::string> lowered(batch);
  std::array<TextIndex::Number, batch> twins;
  for (ClusterId first = 0; first < labels.size(); first += batch) {
    std::vector<std::string_view> texts(std::min(batch, labels.size() - first));
    for (ClusterId i = 0; i < texts.size(); ++i) {
      lowered[i] = labels.text(first + i);
      std::ranges::transform(lowered[i], lowered[i].begin(), lower);
      texts[i] = lowered[i];
    }
    seen.insert(texts, first, twins);
    for (ClusterId i = 0; i < texts.size(); ++i) {
      if (twins[i] != first + i) return std::pair(twins[i], first + i);
    }
  }
  return std::nullopt;
}

}  // namespace clustcmp
