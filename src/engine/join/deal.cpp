#include "engine/join/deal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "columns/reader_group.hpp"
#include "engine/item_walk.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

/// What a thread puts aside for other ranks before they exchange it.
constexpr std::size_t round_words = 1 << 19;

/// Some records for one rank: two words with the sizes of the rest, the records, and the texts of their
/// labels. Such a label's word is -1 less its length.
struct Frame {
  std::span<Word> records;
  std::span<Word> texts;

  /// Takes the first one off `words`.
  static Frame take(std::span<Word>& words) {
    const Frame frame{words.subspan(2, words[0]), words.subspan(2 + words[0], words[1])};
    words = words.subspan(2 + words[0] + words[1]);
    return frame;
  }

  static Frame append(Buffer<Word>& words, std::size_t record_words, std::size_t text_bytes) {
    const std::size_t start = words.size();
    const std::size_t text_words = divide_up(text_bytes, sizeof(Word));
    words.resize(start + 2 + record_words + text_words);
    words.back() = 0;
    words[start] = record_words;
    words[start + 1] = text_words;
    std::span<Word> added = std::span(words).subspan(start);
    return take(added);
  }
};

/// What the threads of one rank share.
struct Deal {
  const JoinSide& side;
  const RecordFormat& format;
  const HashSplit& split;
  std::uint64_t pass;
  std::uint64_t rank;
  Partitions& partitions;
  std::vector<std::size_t> text_columns = {};  // whose texts travel
};

/// One thread's part.
class Worker {
 public:
  explicit Worker(const Deal& deal)
      : deal_(deal),
        reader_(deal.side, deal.format, !deal.text_columns.empty()),
        dealer_(deal.partitions),
        outbox_(deal.split.ranks + 1),
        texts_(deal.text_columns.size()) {}

  /// Reads until it has enough for a round. Returns false if it came to the end of the rows instead.
  bool read_round(ItemWalk& walk, const std::function<void(std::uint64_t rows)>& report) {
    for (std::size_t waiting = 0; waiting < round_words;) {
      const Range rows = walk.next(task_);
      if (rows.size() == 0) return false;
      report(rows.size());
      const std::span<const Word> records = reader_.read(rows);
      if (deal_.split.passes * deal_.split.ranks == 1) {
        dealer_.add(records);
        continue;
      }
      frame(records);
      for (std::span<Word> own = outbox_[deal_.rank]; !own.empty();) receive(Frame::take(own));
      outbox_[deal_.rank].clear();
      outbox_.back().clear();
      waiting = 0;
      for (const Buffer<Word>& parcel : outbox_) waiting += parcel.size();
    }
    return true;
  }

  /// Appends what it has for a rank to `words`.
  void send(int rank, Buffer<Word>& words) {
    Buffer<Word>& parcel = outbox_[rank];
    words.resize(words.size() + parcel.size());
    std::ranges::copy(parcel, words.end() - std::ssize(parcel));
    parcel.clear();
  }

  void receive(Frame frame) {
    const char* text = reinterpret_cast<const char*>(frame.texts.data());
    for (Arrivals& arrivals : texts_) arrivals.clear();
    for_each_text(frame.records, [&](std::size_t column, Word& word) {
      const std::size_t length = -1 - static_cast<Key>(word);
      texts_[column].texts.emplace_back(std::exchange(text, text + length), length);
      texts_[column].words.push_back(&word);
    });
    for (std::size_t column = 0; column < texts_.size(); ++column) {
      keys_.resize(texts_[column].texts.size());
      deal_.side.labels[deal_.text_columns[column]]->coder().encode(texts_[column].texts, keys_);
      for (std::size_t place = 0; place < keys_.size(); ++place) *texts_[column].words[place] = keys_[place];
    }
    dealer_.add(frame.records);
  }

  /// Returns true if it met a row without an id.
  bool finish() {
    dealer_.finish();
    return reader_.met_empty_id();
  }

 private:
  struct Arrivals {
    std::vector<std::string_view> texts;
    std::vector<Word*> words;

    void clear() {
      texts.clear();
      words.clear();
    }
  };

  /// Calls `visit(place among the text columns, word)` for each label that is a text and no plain number.
  template <class Words, class Visit>
  void for_each_text(Words records, Visit visit) const {
    const std::span<const std::size_t> columns = deal_.text_columns;
    const std::size_t width = deal_.partitions.width();
    for (std::size_t first = deal_.format.id_words(); !columns.empty() && first < records.size();
         first += width) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        if (auto& word = records[first + columns[column]]; static_cast<Key>(word) < 0) visit(column, word);
      }
    }
  }

  [[nodiscard]] std::string_view text_of(std::size_t column, Word word) const {
    return reader_.text_of(deal_.text_columns[column], static_cast<Key>(word));
  }

  /// The records of other passes go to one more frame, which saves a branch that cannot be foreseen.
  void frame(std::span<const Word> records) {
    struct Size {
      std::size_t words = 0;
      std::size_t bytes = 0;
    };
    const auto owner_of = [split = deal_.split, pass = deal_.pass](Word hash) {
      return split.owner(hash, pass);
    };
    const std::size_t width = deal_.partitions.width();
    std::vector<Size> sizes(outbox_.size());
    for (std::size_t first = 0; first < records.size(); first += width) {
      Size& size = sizes[owner_of(records[first])];
      size.words += width;
      for_each_text(records.subspan(first, width),
                    [&](std::size_t column, Word word) { size.bytes += text_of(column, word).size(); });
    }
    std::vector<Frame> frames(outbox_.size());
    std::vector<Word*> ends(outbox_.size());
    for (std::size_t owner = 0; owner < outbox_.size(); ++owner) {
      if (sizes[owner].words > 0)
        frames[owner] = Frame::append(outbox_[owner], sizes[owner].words, sizes[owner].bytes);
      ends[owner] = frames[owner].records.data();
    }
    with_width(width, [&, ends = ends.data()](auto words) {
      for (const Word* record = records.data(); record < records.data() + records.size(); record += words) {
        Word*& end = ends[owner_of(*record)];
        Word* const place = std::exchange(end, end + words);
        for (std::size_t word = 0; word < words; ++word) place[word] = record[word];
      }
    });
    for (const Frame& frame : std::span(frames).first(deal_.split.ranks)) {
      char* end = reinterpret_cast<char*>(frame.texts.data());
      for_each_text(frame.records, [&](std::size_t column, Word& word) {
        const std::string_view text = text_of(column, word);
        end = std::ranges::copy(text, end).out;
        word = -1 - std::ssize(text);
      });
    }
  }

  const Deal& deal_;
  Range task_;
  RecordReader reader_;
  Partitions::Dealer dealer_;
  std::vector<Buffer<Word>> outbox_;  // frames for each rank
  std::vector<Arrivals> texts_;
  std::vector<Key> keys_;
};

ItemWalk walk_of(const JoinSide& side, const Run& run) {
  std::vector<const Column*> columns{side.ids.get()};
  for (const KeyedColumn* labels : side.labels) {
    if (!labels->rows()) columns.push_back(&labels->column());
  }
  return {std::move(columns), true, run.ranks, run.execution.threads()};
}

}  // namespace

bool deal_records(const JoinSide& side, const RecordFormat& format, const HashSplit& split,
                  std::uint64_t pass, Partitions& partitions, const Run& run) {
  const Ranks& ranks = run.ranks;
  Deal deal{side, format, split, pass, static_cast<std::uint64_t>(ranks.rank()), partitions};
  for (std::size_t column = 0; ranks.size() > 1 && column < side.labels.size(); ++column) {
    if (is_text(side.labels[column]->coder().type())) deal.text_columns.push_back(column);
  }
  ItemWalk walk = walk_of(side, run);
  const std::uint64_t share = walk.size();
  const Execution threads =
      run.execution.with_threads(std::min<std::uint64_t>(run.execution.threads(), share / block_items + 1));
  const std::string stage = "joining " + side.ids->description() +
                            (split.passes == 1 ? "" : fmt::format(", pass {} of {}", pass + 1, split.passes));
  std::atomic<std::uint64_t> done = 0;
  const auto report = [&](std::uint64_t rows) { threads.report({stage, done += rows, share}); };

  std::deque<Worker> workers;
  Parcels sent;
  Parcels received;
  for (std::atomic<bool> has_more = true; !ranks.all_hold(!has_more.exchange(false));) {
    run.read([&] {
      while (workers.size() < threads.threads()) {
        const ReaderGroup group;
        workers.emplace_back(deal);
      }
      threads.for_each(workers.size(), [&](std::size_t worker, unsigned /*runner*/) {
        if (workers[worker].read_round(walk, report)) has_more = true;
      });
      fill_parcels(sent, ranks, [&](int rank, Buffer<Word>& words) {
        for (Worker& worker : workers) worker.send(rank, words);
      });
    });
    ranks.exchange(sent, received);
    ranks.all_or_none([&] {
      std::vector<Frame> frames;
      for (std::span<Word> rest = received.words; !rest.empty();) frames.push_back(Frame::take(rest));
      threads.for_each(frames.size(),
                       [&](std::size_t frame, unsigned worker) { workers[worker].receive(frames[frame]); });
    });
  }
  return on_any_rank(ranks, [&] {
    bool met_empty_id = false;
    for (Worker& worker : workers) met_empty_id |= worker.finish();
    return met_empty_id;
  });
}

}  // namespace clustcmp
