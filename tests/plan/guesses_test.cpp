#include <gtest/gtest.h>

#include <sstream>

#include "plan/header.hpp"
#include "plan/ids.hpp"
#include "plan/labels.hpp"
#include "plan/positions.hpp"

namespace clustcmp {
namespace {

class WordColumn final : public Column {
 public:
  WordColumn(const std::string& name, std::vector<std::string> words)
      : Column(name, {words.size()}, LabelType::text),
        words_(std::move(words)),
        views_(words_.begin(), words_.end()) {}

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this](const Box& box, const auto& visit) {
      visit({Texts(views_).subspan(box.item(0), box.size())});
    });
  }

 private:
  std::vector<std::string> words_;
  std::vector<std::string_view> views_;
};

/// Each column is its header and its values, with spaces between. A first header of _ is the format's index.
std::vector<ColumnFacts> table(const std::vector<std::string>& columns) {
  std::vector<std::pair<Field, ColumnPtr>> made;
  for (const std::string& column : columns) {
    std::istringstream stream(column);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    const std::string& name = words.front();
    made.emplace_back(Field{name, name, name == "_" ? "" : name, name == "_"},
                      std::make_shared<WordColumn>(name, std::vector(words.begin() + 1, words.end())));
  }
  static const Ranks alone;
  static const Execution execution;
  return ColumnFacts::of(made, {alone, execution});
}

Top top(const std::vector<std::string>& columns) {
  const std::vector<ColumnFacts> facts = table(columns);
  return judge_top(facts, std::array{facts.back().field.key});
}

TEST(Header, IsJudgedByTheRowsBelow) {
  EXPECT_EQ(top({"cluster 1 2 1"}), Top::header);
  EXPECT_EQ(top({"barcode x y z", "type T B T"}), Top::header);
  EXPECT_EQ(top({"0 x y z", "1 T B T"}), Top::header);
  EXPECT_EQ(top({"3 1 2 1"}), Top::data);
  EXPECT_EQ(top({"noise 1 noise 1"}), Top::data);
  EXPECT_EQ(top({"0 1 0 1"}), Top::data);
  EXPECT_EQ(top({"0 1 2 1"}), Top::pandas_or_data);
  EXPECT_EQ(top({"type T B T"}), Top::unclear);
}

TEST(Header, TheOptionSparesOnlyATableThatTheOtherSideExplains) {
  const Partner headed{.lengths = {4, 5}, .is_text = true};
  EXPECT_FALSE(follow_option(true, Top::data, {3, 4}, headed));
  EXPECT_TRUE(follow_option(true, Top::data, {4, 5}, headed));
  EXPECT_TRUE(follow_option(true, Top::unclear, {3, 4}, headed));
  EXPECT_TRUE(follow_option(true, Top::data, {3, 4}, {.lengths = {4, 4}}));
}

std::string labels(const std::vector<std::string>& columns) {
  std::string names;
  for (const ColumnFacts& column : label_columns(table(columns))) names += column.field.name;
  return names;
}

TEST(Labels, AreWhatIsLeftBesideTheIds) {
  EXPECT_EQ(labels({"a x y z", "b 1 1 2"}), "b");
  EXPECT_EQ(labels({"a P1 P1 P3", "b P1 P2 P3"}), "a");
  EXPECT_EQ(labels({"_ 2 0 1", "a x y z", "b 1 1 2"}), "b");
  EXPECT_EQ(labels({"a 1 2 2", "b 1 1 2"}), "ab");
}

TEST(Labels, NaIsUnclearAmongCodesAlone) {
  EXPECT_TRUE(na_may_be_a_code(table({"a ZA NA BW Other"})[0]));
  EXPECT_FALSE(na_may_be_a_code(table({"a ZA BW"})[0]));
  EXPECT_FALSE(na_may_be_a_code(table({"a WM NA Layer2"})[0]));
}

/// The headers that are joined on, or "position", or "stop".
std::string ids(const std::vector<std::string>& left, const std::vector<std::string>& right) {
  const auto side = [](const std::vector<std::string>& columns) {
    const std::vector<ColumnFacts> facts = table(columns);
    return SideFacts{.size = facts.empty() ? 4 : facts[0].column->size(), .others = facts};
  };
  try {
    const IdChoice choice = choose_ids(side(left), side(right), {});
    if (choice.is_join()) return choice.left[0].field.name + "=" + choice.right[0].field.name;
    check_positions(side(left), side(right), choice, {});
    return "position";
  } catch (const Error&) {
    return "stop";
  }
}

TEST(Ids, ComeInTheOrderOfTheirClaims) {
  EXPECT_EQ(ids({"id 5 6 7 8", "_ a b c d"}, {"id 8 7 6 5", "_ d c b a"}), "_=_");
  EXPECT_EQ(ids({"gene a b c d", "id 5 6 7 8"}, {"gene d c b a", "id 8 7 6 5"}), "id=id");
  EXPECT_EQ(ids({"pmid 50 60 70 80", "gene a b c d"}, {"pmid 80 70 60 50", "symbol d c b a"}), "gene=symbol");
  EXPECT_EQ(ids({"_ 0 1 2 3", "pmid 50 60 70 80"}, {"_ 3 0 1 2", "paper 80 70 60 50"}), "pmid=paper");
  EXPECT_EQ(ids({"name a b c d", "id 5 6 7 8"}, {"name A B C D", "id 8 7 6 5"}), "id=id");
}

TEST(Ids, NumbersMustBeShared) {
  EXPECT_EQ(ids({"x 0.1 0.2 0.3 0.4"}, {"x 0.4 0.3 0.2 0.1"}), "x=x");
  EXPECT_EQ(ids({"p 0.1 0.2 0.3 0.4"}, {"p 0.5 0.6 0.7 0.8"}), "position");
  EXPECT_EQ(ids({"n 10 20 30 40"}, {"n 11 21 31 41"}), "position");
  EXPECT_EQ(ids({"id 10 20 30 40"}, {"id 11 21 31 41"}), "id=id");
}

TEST(Ids, RowNumbersInAnotherOrder) {
  EXPECT_EQ(ids({"node 1 2 3 4"}, {"node 4 1 2 3"}), "node=node");
  EXPECT_EQ(ids({"rank 1 2 3 4"}, {"rank 4 1 2 3"}), "stop");
  EXPECT_EQ(ids({"id 1 2 3 4", "rank 1 2 3 4"}, {"id 1 2 3 4", "rank 4 1 2 3"}), "position");
  EXPECT_EQ(ids({"_ 3 0 1 2"}, {}), "stop");
  EXPECT_EQ(ids({"gene a b c d", "rank 4 1 2 3"}, {}), "position");
  EXPECT_EQ(ids({"_ 1 2 3 4"}, {"_ 3 0 1 2"}), "stop");
}

TEST(Ids, OtherColumnsMayShowAnotherOrder) {
  EXPECT_EQ(ids({"batch a a b b"}, {"batch a b a b"}), "stop");
  EXPECT_EQ(ids({"dose 1 1 2 2"}, {"dose 1 2 1 2"}), "stop");
  EXPECT_EQ(ids({"size 2 2 2 2"}, {"size 3 3 3 1"}), "position");
}

}  // namespace
}  // namespace clustcmp
