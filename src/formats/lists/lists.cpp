#include "formats/lists/lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/labels/text_index.hpp"
#include "columns/excerpt.hpp"
#include "columns/scan.hpp"
#include "formats/lists/list_index.hpp"
#include "formats/lists/recognise.hpp"
#include "formats/text/text.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(ListDialect, kind, separator)
CLUSTCMP_PACKED(ListBlock, file, begin, end, starts_within_line, first_member, base, name)
CLUSTCMP_PACKED(ListIndex, dialect, blocks, members, is_named)

namespace {

struct Lists {
  std::shared_ptr<const TextFiles> files;
  ListIndex index;

  [[nodiscard]] std::size_t block_of(std::uint64_t member) const {
    return std::ranges::upper_bound(index.blocks, member, {}, &ListBlock::first_member) -
           index.blocks.begin() - 1;
  }
  [[nodiscard]] std::uint64_t end_of(std::size_t block) const {
    return block + 1 < index.blocks.size() ? index.blocks[block + 1].first_member : index.members;
  }
};

/// Gives the members' ids, or their clusters.
class ListReader final : public ColumnReader {
 public:
  ListReader(const Lists& lists, bool gives_ids) : lists_(lists), gives_ids_(gives_ids) {}

  void read(const Box& box, const Visit& visit) override {
    const std::uint64_t end = box.item(0) + box.size();
    for (std::uint64_t member = box.item(0); member < end; member = lists_.end_of(block_)) {
      if (const std::size_t block = lists_.block_of(member); block != block_) load(block);
      const std::size_t first = member - lists_.index.blocks[block_].first_member;
      visit(piece(first, std::min(end, lists_.end_of(block_)) - member));
    }
  }

 private:
  void load(std::size_t number) {
    const ListBlock& block = lists_.index.blocks[number];
    if (block_ == SIZE_MAX || lists_.index.blocks[block_].file != block.file)
      file_ = lists_.files->open(block.file);
    block_ = SIZE_MAX;
    members_.split(file_.value(), {block.begin, block.end}, block.starts_within_line, lists_.index.dialect);
    if (members_.ids.size() != lists_.end_of(number) - block.first_member)
      throw_changed(lists_.files->name(block.file));
    block_ = number;
    if (gives_ids_) return;
    names_.clear();
    numbers_.clear();
    for (const Members::Run& run : members_.runs) {
      if (lists_.index.is_named) {
        names_.resize(run.end, run.number == 0 ? block.name : run.name);
      } else {
        numbers_.resize(run.end, run.number < 0 ? run.number : block.base + run.number);
      }
    }
  }

  [[nodiscard]] Piece piece(std::size_t first, std::size_t count) {
    if (gives_ids_ || lists_.index.is_named)
      return {Texts(gives_ids_ ? members_.ids : names_).subspan(first, count)};
    const auto numbers = std::span<const Key>(numbers_).subspan(first, count);
    missing_.clear();
    for (std::uint32_t place = 0; place < count; ++place) {
      if (numbers[place] < 0) missing_.push_back(place);
    }
    return {numbers, missing_};
  }

  const Lists& lists_;
  bool gives_ids_;
  std::size_t block_ = SIZE_MAX;
  std::optional<TextFile> file_;
  Members members_;
  std::vector<std::string_view> names_;
  std::vector<Key> numbers_;
  std::vector<std::uint32_t> missing_;
};

class ListColumn final : public Column {
 public:
  ListColumn(std::shared_ptr<const Lists> lists, std::string description, bool gives_ids)
      : Column(std::move(description), {lists->index.members},
               gives_ids || lists->index.is_named ? LabelType::text : LabelType::signed_integer),
        lists_(std::move(lists)),
        gives_ids_(gives_ids) {}

  std::unique_ptr<ColumnReader> reader() const override {
    return std::make_unique<ListReader>(*lists_, gives_ids_);
  }
  std::uint64_t next_border(std::uint64_t item) const override {
    return item == 0 ? 0 : lists_->end_of(lists_->block_of(item - 1));
  }

 private:
  std::shared_ptr<const Lists> lists_;
  bool gives_ids_;
};

class ListStore final : public Store {
 public:
  ListStore(Lists lists, std::string path)
      : lists_(std::make_shared<const Lists>(std::move(lists))), path_(std::move(path)) {}

  std::string description() const override { return path_; }
  bool is_table() const override { return false; }
  std::vector<Field> fields() const override { return {Field()}; }
  std::vector<Field> beside(const Field& /*field*/) const override { return {members_}; }
  std::optional<Field> find(const std::string& name) const override {
    return name == members_.name ? std::optional(members_) : std::nullopt;
  }

  ColumnPtr column(const std::string& key, ReadAs /*use*/) const override {
    return std::make_shared<ListColumn>(lists_, key.empty() ? path_ : "the members of " + path_,
                                        !key.empty());
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    return fmt::format("{} lists clusters, and has no column {}; give one file for each side, with no name",
                       path_, name.value_or(""));
  }

  /// A join would miss a repeat where both sides agree row for row.
  void check_no_overlap(const Execution& execution) const {
    const ListIndex& index = lists_->index;
    const ColumnPtr members = column(members_.key, ReadAs::cells);
    TextIndex seen(index.members);
    Buffer<TextIndex::Number> numbers(index.members);
    scan_texts(*members, {0, index.members}, execution,
               [&](std::uint64_t row, Texts ids) { seen.insert(ids, std::span(numbers).subspan(row)); });
    if (seen.size() == index.members) return;
    std::vector<bool> is_met(seen.size());
    std::uint64_t second = 0;
    for (; !is_met[numbers[second]]; ++second) is_met[numbers[second]] = true;
    const ColumnPtr clusters = column("", ReadAs::labels);
    throw Error(fmt::format(
        "{} lists {} twice, in the clusters {} and {}, and clusters that overlap cannot be compared{}", path_,
        excerpt(seen.text(numbers[second])),
        excerpt(text_at(*clusters, std::ranges::find(numbers, numbers[second]) - numbers.begin())),
        excerpt(text_at(*clusters, second)),
        index.dialect.kind == ListKind::cdhit ? "; CD-HIT cuts names short unless it is given -d 0" : ""));
  }

 private:
  std::shared_ptr<const Lists> lists_;
  std::string path_;
  Field members_{.key = "member", .name = "member", .is_index = true, .is_sorted_by_label = true};
};

/// Jobs that write a file per task leave some empty.
std::optional<ListDialect> dialect_of(const TextFiles& files, const Opening& opening) {
  for (std::size_t number = 0; number < files.size(); ++number) {
    if (const TextFile file = files.open(number); file.size() > 0) return recognise_lists(file, opening);
  }
  return std::nullopt;
}

}  // namespace

StorePtr open_lists_or_table(const Opening& opening) {
  const auto files = std::make_shared<const TextFiles>(opening.files, opening.inputs);
  const Ranks& ranks = opening.ranks;
  const Execution execution = ranks.for_root(opening.execution);
  std::optional<ListIndex> index = from_root(ranks, [&] {
    const std::optional<ListDialect> dialect = dialect_of(*files, opening);
    return dialect ? std::optional(index_lists(*files, *dialect, execution)) : std::nullopt;
  });
  if (!index) return open_text_table(opening, files);
  const auto store = std::make_shared<ListStore>(Lists{files, std::move(*index)}, opening.path);
  ranks.on_root([&] { store->check_no_overlap(execution); });
  return store;
}

}  // namespace clustcmp
