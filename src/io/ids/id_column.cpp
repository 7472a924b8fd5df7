#include "io/ids/id_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <variant>

#include "clustcmp/core/labels/number_text.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t array_grain = std::size_t{1} << 16;
constexpr std::size_t array_sample = 4096;

/// A text per row, made by a reader. The strings keep their room from one use to the next.
class RowTexts {
 public:
  void reset(std::size_t rows) {
    texts_.resize(rows);
    for (std::string& text : texts_) text.clear();
  }
  std::string& operator[](std::size_t row) { return texts_[row]; }
  std::span<const std::string_view> views() {
    views_.assign(texts_.begin(), texts_.end());
    return views_;
  }

 private:
  std::vector<std::string> texts_;
  std::vector<std::string_view> views_;
};

class ArrayIdReader {
 public:
  explicit ArrayIdReader(const LabelColumn& array) : coder_(array.type()), reader_(array.reader(coder_)) {}

  std::span<const std::string_view> read(std::uint64_t first, std::size_t count) {
    const LabelRun run = reader_->read(first, count);
    texts_.reset(count);
    auto missing = run.missing.begin();
    for (std::size_t i = 0; i < count; ++i) {
      if (missing != run.missing.end() && *missing == i) {
        ++missing;
      } else {
        coder_.spell(std::visit([&](auto keys) { return Key{keys[i]}; }, run.keys), texts_[i]);
      }
    }
    return texts_.views();
  }

 private:
  LabelCoder coder_;
  std::unique_ptr<LabelReader> reader_;
  RowTexts texts_;
};

void append_by_value(std::string_view id, std::string& text) {
  const auto value = plain_number(id) == not_plain ? parse_whole_number(id) : std::nullopt;
  if (value) {
    text += fmt::to_string(*value);
  } else if (!is_missing_word(id)) {
    text += id;
  }
}

IdColumn combined(std::vector<IdColumn> parts, const std::vector<bool>& by_value) {
  IdColumn whole = parts.front();
  if (parts.size() == 1 && !by_value.front()) return whole;
  whole.array = nullptr;
  for (const IdColumn& part : std::span(parts).subspan(1)) {
    whole.description += " with " + part.header.value_or(part.description);
    whole.profile.mean_bytes += part.profile.mean_bytes;
  }
  whole.reader = [parts = std::move(parts), by_value]() -> IdReader {
    std::vector<IdReader> readers(parts.size());
    std::ranges::transform(parts, readers.begin(), [](const IdColumn& part) { return part.reader(); });
    return [readers, by_value, texts = RowTexts()](std::uint64_t first, std::size_t count,
                                                   const IdVisit& visit) mutable {
      texts.reset(count);
      for (std::size_t part = 0; part < readers.size(); ++part) {
        readers[part](first, count, [&](std::uint64_t row, std::span<const std::string_view> ids) {
          for (const std::string_view id : ids) {
            std::string& text = texts[row++ - first];
            if (part > 0) text += '\0';
            by_value[part] ? append_by_value(id, text) : void(text += id);
          }
        });
      }
      visit(first, texts.views());
    };
  };
  return whole;
}

using RangeWork = std::function<void(std::uint64_t first, std::size_t count)>;

/// Cuts `rows` into ranges, and gives each to the work that `make_work` made for its thread.
void for_each_range(std::uint64_t rows, std::size_t grain, const Execution& execution,
                    const std::function<RangeWork()>& make_work) {
  // A thread takes several ranges in a row, as neighbours share a block of text or a chunk.
  const std::uint64_t stretch = grain * 16;
  std::vector<RangeWork> works(execution.threads());
  execution.for_each((rows + stretch - 1) / stretch, [&](std::size_t task, unsigned worker) {
    if (!works[worker]) works[worker] = make_work();
    const std::uint64_t end = std::min(rows, (task + 1) * stretch);
    for (std::uint64_t first = task * stretch; first < end; first += grain) {
      works[worker](first, std::min<std::uint64_t>(grain, end - first));
    }
    execution.report({"reading ids", end, rows});
  });
}

/// The lowest row that any thread has found.
class FirstRow {
 public:
  void offer(std::uint64_t row) {
    for (std::uint64_t known = row_; row < known && !row_.compare_exchange_weak(known, row);) {
    }
  }
  [[nodiscard]] bool is_before(std::uint64_t row) const { return row_ < row; }
  [[nodiscard]] std::optional<std::uint64_t> get() const {
    return row_ == UINT64_MAX ? std::nullopt : std::optional(row_.load());
  }

 private:
  std::atomic<std::uint64_t> row_ = UINT64_MAX;
};

bool have_same_keys(const LabelColumn& left, const LabelColumn& right, std::uint64_t first,
                    std::uint64_t end) {
  LabelCoder coder(left.type());
  const auto left_reader = left.reader(coder);
  const auto right_reader = right.reader(coder);
  for (; first < end; first += array_grain) {
    const std::size_t count = std::min<std::uint64_t>(array_grain, end - first);
    const LabelRun a = left_reader->read(first, count);
    const LabelRun b = right_reader->read(first, count);
    const auto equal = [](auto x, auto y) { return std::equal(x.begin(), x.end(), y.begin()); };
    if (!std::visit(equal, a.keys, b.keys) || !equal(a.missing, b.missing)) return false;
  }
  return true;
}

}  // namespace

IdColumn table_ids(const std::shared_ptr<const TextTable>& table, std::size_t column) {
  std::vector<SampledValue> sample;
  table->read_sample([&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t row) {
    for (std::size_t i = begin; i < end; ++i) sample.push_back({row++, cells.text(i, column)});
  });
  const auto reader = [table, column]() -> IdReader {
    return [table, column, ids = std::vector<std::string_view>()](std::uint64_t first, std::size_t count,
                                                                  const IdVisit& visit) mutable {
      table->read(first, count,
                  [&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t row) {
                    ids.resize(end - begin);
                    for (std::size_t i = begin; i < end; ++i) ids[i - begin] = cells.text(i, column);
                    visit(row, ids);
                  });
    };
  };
  return {table->names().empty() ? std::nullopt : std::optional(table->names()[column]),
          table->description(column),
          table->rows(),
          text_block_bytes / table->mean_row_bytes() + 1,
          profile_of(sample),
          reader};
}

IdColumn array_ids(const std::shared_ptr<const LabelColumn>& array, const std::string& name) {
  ArrayIdReader head(*array);
  std::vector<SampledValue> sample;
  for (const std::string_view id : head.read(0, std::min<std::uint64_t>(array->size(), array_sample))) {
    sample.push_back({sample.size(), id});
  }
  const auto reader = [array]() -> IdReader {
    return [array, ids = std::make_shared<ArrayIdReader>(*array)](std::uint64_t first, std::size_t count,
                                                                  const IdVisit& visit) {
      visit(first, ids->read(first, count));
    };
  };
  return {name, array->description(), array->size(), array_grain, profile_of(sample), reader, array};
}

std::pair<IdColumn, IdColumn> comparable(std::vector<IdColumn> left, std::vector<IdColumn> right) {
  std::vector<bool> by_value;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const Profile& a = left[i].profile;
    const Profile& b = right[i].profile;
    by_value.push_back(a.numeric && b.numeric && !(a.plain && b.plain) && !a.merges_by_value &&
                       !b.merges_by_value);
  }
  return {combined(std::move(left), by_value), combined(std::move(right), by_value)};
}

void for_each_id(const IdColumn& column, std::uint64_t rows, const Execution& execution,
                 const IdVisit& visit) {
  for_each_range(rows, column.grain, execution, [&] {
    return [&, read = column.reader()](std::uint64_t first, std::size_t count) { read(first, count, visit); };
  });
}

std::optional<std::uint64_t> find_id(const IdColumn& column, const Execution& execution,
                                     const std::function<bool(std::uint64_t, std::string_view)>& test) {
  FirstRow found;
  const IdVisit visit = [&](std::uint64_t row, std::span<const std::string_view> ids) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (test(row + i, ids[i])) return found.offer(row + i);
    }
  };
  for_each_range(column.size, column.grain, execution, [&] {
    return [&, read = column.reader()](std::uint64_t first, std::size_t count) {
      if (!found.is_before(first)) read(first, count, visit);
    };
  });
  return found.get();
}

std::optional<std::uint64_t> find_difference(const IdColumn& left, const IdColumn& right,
                                             const Execution& execution) {
  FirstRow found;
  for_each_range(left.size, std::min(left.grain, right.grain), execution, [&] {
    return [&, read_left = left.reader(), read_right = right.reader(), texts = RowTexts()](
               std::uint64_t first, std::size_t count) mutable {
      if (found.is_before(first)) return;
      texts.reset(count);
      read_left(first, count, [&](std::uint64_t row, std::span<const std::string_view> ids) {
        for (const std::string_view id : ids) texts[row++ - first] = id;
      });
      read_right(first, count, [&](std::uint64_t row, std::span<const std::string_view> ids) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
          if (texts[row + i - first] != ids[i]) return found.offer(row + i);
        }
      });
    };
  });
  return found.get();
}

bool are_equal_arrays(const IdColumn& left, const IdColumn& right, RowShare share,
                      const Execution& execution) {
  if (!left.array || !right.array || left.size != right.size) return false;
  if (left.array->type() != right.array->type()) return !find_difference(left, right, execution);
  // Each stretch has a coder of its own, which would otherwise come to hold every text.
  constexpr std::uint64_t stretch = array_grain * 16;
  const std::uint64_t stretches = (left.size + stretch - 1) / stretch;
  const std::uint64_t first = stretches * share.part / share.parts;
  std::atomic<bool> equal = true;
  execution.for_each(
      stretches * (share.part + 1) / share.parts - first, [&](std::size_t task, unsigned /*worker*/) {
        const std::uint64_t row = (first + task) * stretch;
        if (equal && !have_same_keys(*left.array, *right.array, row, std::min(left.size, row + stretch)))
          equal = false;
      });
  return equal;
}

std::optional<Key> lowest_of_numbering(const IdColumn& column, const Execution& execution) {
  for (const Key start : {0, 1}) {
    const auto is_outside = [&](std::uint64_t /*row*/, std::string_view id) {
      const std::optional<WholeNumber> number = parse_whole_number(id);
      return !number || *number < start || *number - start >= column.size;
    };
    if (!find_id(column, execution, is_outside)) return start;
  }
  return std::nullopt;
}

std::string id_at(const IdColumn& column, std::uint64_t row) {
  std::string id;
  column.reader()(row, 1,
                  [&](std::uint64_t /*row*/, std::span<const std::string_view> ids) { id = ids.front(); });
  return id;
}

}  // namespace clustcmp
