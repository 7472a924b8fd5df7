#include <gtest/gtest.h>

#include <set>
#include <string>

#include "clustcmp/core/labels/label_coder.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/labels/text_index.hpp"

namespace clustcmp {
namespace {

TEST(NumberText, ReadsWholeNumbersExactly) {
  const std::pair<std::string_view, WholeNumber> numbers[] = {
      {"3", 3},
      {"+03", 3},
      {"3.", 3},
      {"3.000000000000000000e+00", 3},
      {".3E1", 3},
      {"300e-2", 3},
      {"-0.0", 0},
      {"0e99999999999999999999", 0},
      {"9007199254740993.0", 9007199254740993},
      {"-9223372036854775808", INT64_MIN},
      {"1.8446744073709551615e19", UINT64_MAX},
  };
  for (const auto& [text, value] : numbers) EXPECT_TRUE(parse_whole_number(text) == value) << text;
  for (const char* text : {"", "-", ".", "e3", "3e", "3.5", "3e-1", "1.0000000000000000000001", "0x3", "3 ",
                           "--3", "3,0", "inf", "1e20", "18446744073709551616", "-9223372036854775809"}) {
    EXPECT_FALSE(parse_whole_number(text)) << text;
  }
}

/// Short texts of few letters, so that many are equal or share a long start.
std::vector<std::string> random_texts(std::size_t count) {
  std::vector<std::string> texts(count);
  std::uint64_t state = 1;
  const auto random = [&](std::size_t limit) {
    return ((state = state * 6364136223846793005 + 1) >> 33) % limit;
  };
  for (std::string& text : texts) {
    text.assign(random(3) * 11, 'a');
    for (std::size_t length = random(7); length > 0; --length) text += "01a\0\xff"[random(5)];
  }
  return texts;
}

TEST(TextIndex, GivesEachTextOneNumberWhileThreadsMakeItGrow) {
  const std::vector<std::string> texts = random_texts(30000);
  const std::vector<std::string_view> views(texts.begin(), texts.end());
  std::vector<TextIndex::Number> inserted(views.size());
  TextIndex index;
  Execution(4).for_ranges(views.size(), 300, [&](std::size_t begin, std::size_t end) {
    index.insert(std::span(views).subspan(begin, end - begin), std::span(inserted).subspan(begin));
  });
  EXPECT_EQ(index.size(), std::set(texts.begin(), texts.end()).size());
  std::vector<TextIndex::Number> again(views.size());
  index.insert(views, again);
  EXPECT_EQ(again, inserted);
  for (std::size_t i = 0; i < texts.size(); ++i) ASSERT_EQ(index.text(inserted[i]), texts[i]);
}

/// What each text decodes to, or "missing"; and the labels in their order.
std::pair<std::vector<std::string>, std::vector<std::string>> round_trip(
    const std::vector<std::string>& texts, LabelType type) {
  LabelCoder coder(type);
  const std::vector<std::string_view> views(texts.begin(), texts.end());
  std::vector<Key> keys(texts.size());
  Execution(3).for_ranges(views.size(), 700, [&](std::size_t begin, std::size_t end) {
    coder.encode(std::span(views).subspan(begin, end - begin), std::span(keys).subspan(begin));
  });
  const std::set<Key> distinct(keys.begin(), keys.end());
  const Buffer<Key> sorted(distinct.begin(), distinct.end());
  const DecodedKeys decoded = coder.decode(sorted, coder.all_whole_numbers(sorted), Execution(2));
  std::vector<std::string> names(texts.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const ClusterId cluster =
        decoded.clusters.places[std::ranges::lower_bound(sorted, keys[i]) - sorted.begin()];
    names[i] = cluster == no_cluster ? "missing" : decoded.labels.name(cluster);
  }
  std::vector<std::string> labels(decoded.labels.size());
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster)
    labels[cluster] = decoded.labels.name(cluster);
  return {names, labels};
}

using Texts = std::vector<std::string>;

TEST(LabelCoder, ExactTextComesBackInByteOrder) {
  const Texts texts = random_texts(20000);
  const std::set<std::string> ordered(texts.begin(), texts.end());
  EXPECT_EQ(round_trip(texts, LabelType::exact_text),
            std::pair(texts, Texts(ordered.begin(), ordered.end())));
}

TEST(LabelCoder, ReadsByValueOnlyIfAllAreWholeNumbers) {
  EXPECT_EQ(round_trip({"10", "1e1", " 9", "NA", "-1", "", "18446744073709551615"}, LabelType::text),
            std::pair(Texts{"10", "10", "9", "missing", "-1", "missing", "18446744073709551615"},
                      Texts{"-1", "9", "10", "18446744073709551615"}));
  EXPECT_EQ(round_trip({"10", "1e1", " 9", "NA", "x", ""}, LabelType::text),
            std::pair(Texts{"10", "1e1", "9", "NA", "x", "missing"}, Texts{"10", "1e1", "9", "NA", "x"}));
}

}  // namespace
}  // namespace clustcmp
