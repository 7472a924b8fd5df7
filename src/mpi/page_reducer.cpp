#include "mpi/page_reducer.hpp"

#include <climits>
#include <exception>

#include "mpi/check.hpp"

namespace clustcmp {
namespace {

/// The word after a page's room for rows.
struct PageTrailer {
  std::uint32_t used_words;
  ClusterId end;  // the page is complete below this row
};

constexpr std::size_t most_page_words = INT_MAX / sizeof(Word) - 1;

PageTrailer trailer_of(Words page) { return std::bit_cast<PageTrailer>(page.back()); }
Words rows_of(Words page) { return page.first(trailer_of(page).used_words); }
Word trailer_for(Words rows, ClusterId end) {
  return std::bit_cast<Word>(PageTrailer{static_cast<std::uint32_t>(rows.size()), end});
}

/// MPI_Reduce over pages of one size, with a merge of their rows as the operation.
class PageReducer {
 public:
  PageReducer(std::size_t page_words, ClusterId column_count, const MpiRanks& ranks)
      : ranks_(ranks), page_words_(page_words), merger_(column_count) {
    ranks.all_or_none([&] {
      if (ranks.is_root()) reduced_.resize(page_words + 1);
    });
    // A page is one element, so that MPI never cuts it up.
    check_mpi(MPI_Type_contiguous(static_cast<int>(page_words + 1), MPI_UINT64_T, &type_));
    check_mpi(MPI_Type_commit(&type_));
    check_mpi(MPI_Op_create(operation, /*commute=*/1, &operation_));
  }
  PageReducer(const PageReducer&) = delete;
  PageReducer& operator=(const PageReducer&) = delete;
  ~PageReducer() {
    MPI_Op_free(&operation_);
    MPI_Type_free(&type_);
  }

  /// Collective. `rows` are complete below `end`, and have a page's capacity. Returns the row below which
  /// their sum is complete.
  ClusterId reduce(Buffer<Word>& rows, ClusterId end) {
    const Word trailer = trailer_for(rows, end);
    rows.resize(page_words_ + 1);
    rows.back() = trailer;
    reducing = this;
    check_mpi(MPI_Reduce(rows.data(), reduced_.data(), 1, type_, operation_, 0, ranks_.communicator()));
    rows.resize(trailer_of(rows).used_words);
    return ranks_.all_max(ranks_.is_root() ? trailer_of(reduced_).end : 0);
  }

  /// The sum on rank 0, and no rows elsewhere. Throws if this rank failed to merge.
  [[nodiscard]] Words sum() const {
    if (failure_) std::rethrow_exception(failure_);
    return ranks_.is_root() ? rows_of(reduced_) : Words();
  }

 private:
  static void operation(void* in, void* in_out, int* pages, MPI_Datatype* /*type*/) {
    const std::size_t size = reducing->page_words_ + 1;
    for (std::size_t first = 0; first < *pages * size; first += size)
      reducing->merge({static_cast<const Word*>(in) + first, size},
                      {static_cast<Word*>(in_out) + first, size});
  }

  void merge(Words from, std::span<Word> into) noexcept {
    // Rank 0's page is empty.
    if (rows_of(from).empty() && trailer_of(from).end >= trailer_of(into).end) return;
    if (rows_of(into).empty() && trailer_of(into).end >= trailer_of(from).end) {
      std::ranges::copy(rows_of(from), into.begin());
      into.back() = from.back();
      return;
    }
    try {
      merged_.clear();
      merged_.reserve(page_words_);
      const ClusterId end =
          merger_.merge(rows_of(from), rows_of(into), std::min(trailer_of(from).end, trailer_of(into).end),
                        RowWriter(merged_, page_words_));
      std::ranges::copy(merged_, into.begin());
      into.back() = trailer_for(merged_, end);
    } catch (...) {
      // No exception may pass through MPI.
      failure_ = std::current_exception();
      into.back() = trailer_for({}, 0);
    }
  }

  // MPI passes an operation no context of its own.
  static inline PageReducer* reducing = nullptr;

  const MpiRanks& ranks_;
  std::size_t page_words_;
  RowMerger merger_;
  Buffer<Word> reduced_;
  Buffer<Word> merged_;
  std::exception_ptr failure_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op operation_ = MPI_OP_NULL;
};

void drop_rows_below(ClusterId end, Buffer<Word>& rows, ClusterId column_count) {
  RowReader reader(rows, column_count);
  while (reader.row() < end) reader.advance();
  rows.erase(rows.begin(), rows.end() - std::ssize(reader.rest()));
}

}  // namespace

void reduce_pages(Range rows, ClusterId column_count, const RowFlow& flow, std::size_t page_words,
                  const MpiRanks& ranks) {
  Buffer<Word> page;
  ClusterId written = 0;
  const auto fill_page = [&] {
    page.reserve(page_words + 1);
    written = flow.write(RowWriter(page, page_words));
  };
  for (;; page_words = std::min(2 * page_words, most_page_words)) {
    PageReducer reducer(page_words, column_count, ranks);
    ranks.all_or_none(fill_page);
    for (bool advances = true; advances;) {
      const ClusterId end = reducer.reduce(page, written);
      ranks.all_or_none([&] {
        const RowReader sum(reducer.sum(), column_count);
        if (ranks.is_root()) flow.take(sum, end);
        if (end == written) page.clear();  // which spares walking its rows
        drop_rows_below(end, page, column_count);
        fill_page();
      });
      if (end == rows.end) return;
      advances = std::exchange(rows.begin, end) < end;
    }
    if (page_words == most_page_words) {
      throw AgreedError(
          "one row of the table takes more than 2 GiB, which is the limit under MPI: run clustcmp alone, or "
          "swap the sides");
    }
  }
}

}  // namespace clustcmp
