#include "formats/text/layout.hpp"

#include <gtest/gtest.h>

namespace clustcmp {
namespace {

Layout layout_of(const std::string& text, const std::vector<std::string>& names = {},
                 const std::vector<WordColumn>& words = {}) {
  const Head head(text);
  return find_layout(head, find_dialect(head, names, [&](const auto& /*first_line*/) { return words; }),
                     names, false);
}

using Words = std::vector<std::string>;

TEST(Layout, FindsTheSeparatorThatMostLinesAgreeOn) {
  EXPECT_EQ(layout_of("a;1,5\nb;2,5\n").first_line, (Words{"a", "1,5"}));
  EXPECT_EQ(layout_of("a,b\tc\nd\te\n").first_line, (Words{"a,b", "c"}));
  EXPECT_EQ(layout_of("1 7\n2 7\n").first_line, (Words{"1", "7"}));
  EXPECT_EQ(layout_of("T cell\nB cell\nT cell\n").first_line, Words{"T cell"});
}

TEST(Layout, AsksTheWholeFileWhetherSpacesSeparateIds) {
  EXPECT_EQ(layout_of("c1 A\nc2 A\n", {}, {{true, true}, {true, false}}).dialect.columns, 2);
  EXPECT_THROW(layout_of("c1 A\nc2 A\n", {}, {{true, true}, {false, false}}), UnclearLine);
  EXPECT_EQ(layout_of("T cell\nB cell\n", {}, {{true, true}, {false, false}}).dialect.columns, 1);
}

TEST(Layout, FindsAHeaderAboveTheTable) {
  EXPECT_EQ(layout_of("# id,k\n1,2\n", {"k"}).header_above, (Words{"id", "k"}));
  EXPECT_EQ(layout_of("\"k\"\n\"r1\",1\n\"r2\",1\n").header_above, (Words{"", "k"}));
}

TEST(Layout, TellsTitlesFromLinesThatMayBeRows) {
  EXPECT_EQ(layout_of("Run two, in May, again\nc1,1\nc2,1\n").unclear_title, std::nullopt);
  EXPECT_EQ(layout_of("c0,T cell,naive\nc1,1\nc2,1\n").unclear_title, 0);
}

}  // namespace
}  // namespace clustcmp
