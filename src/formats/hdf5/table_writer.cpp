#include "formats/hdf5/table_writer.hpp"

#include <algorithm>
#include <cstring>

#include "formats/files/output_file.hpp"
#include "formats/hdf5/handle.hpp"
#include "formats/saved_table.hpp"

namespace clustcmp::hdf5 {
namespace {

/// One side's labels as the elements of a dataset.
class LabelElements {
 public:
  LabelElements(const Labels& labels, const std::string& failure) {
    const auto all_fit = [&]<class Integer>(Integer) {
      return !labels.is_text() && labels.number(0) >= std::numeric_limits<Integer>::min() &&
             labels.number(labels.size() - 1) <= std::numeric_limits<Integer>::max();
    };
    if (all_fit(std::int32_t{})) {
      store_numbers<std::int32_t>(labels, H5T_NATIVE_INT32, failure);
    } else if (all_fit(std::int64_t{})) {
      store_numbers<std::int64_t>(labels, H5T_NATIVE_INT64, failure);
    } else if (all_fit(std::uint64_t{})) {
      store_numbers<std::uint64_t>(labels, H5T_NATIVE_UINT64, failure);
    } else {
      store_texts(labels, failure);
    }
  }

  [[nodiscard]] hid_t type() const { return type_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] const void* of(std::span<const ClusterId> clusters) {
    batch_.resize(clusters.size() * size_);
    const auto gather = [&, from = elements_.data(), to = batch_.data()](auto size) {
      for (std::size_t i = 0; i < clusters.size(); ++i)
        std::memcpy(to + i * size, from + clusters[i] * size, size);
    };
    if (size_ == sizeof(std::int32_t)) {  // the usual size, which is copied faster as a constant
      gather(std::integral_constant<std::size_t, sizeof(std::int32_t)>());
    } else {
      gather(size_);
    }
    return batch_.data();
  }

 private:
  template <class Element>
  void append(Element element) {
    size_ = sizeof(Element);
    const auto* bytes = reinterpret_cast<const char*>(&element);
    elements_.insert(elements_.end(), bytes, bytes + sizeof(Element));
  }

  template <class Integer>
  void store_numbers(const Labels& labels, hid_t native, const std::string& failure) {
    type_ = Handle(H5Tcopy(native), failure);
    for (ClusterId cluster = 0; cluster < labels.size(); ++cluster)
      append(static_cast<Integer>(labels.number(cluster)));
  }

  /// Padded strings are much faster, but one long label would swell every cell. Only they hold zero bytes.
  void store_texts(const Labels& labels, const std::string& failure) {
    constexpr std::size_t longest_padded = 256;
    bool has_zero = false;
    for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
      const std::string& text = texts_.emplace_back(labels.name(cluster));
      size_ = std::max(size_, text.size());
      has_zero |= text.find('\0') != std::string::npos;
    }
    const bool padded = size_ <= longest_padded || has_zero;
    type_ = Handle(H5Tcopy(H5T_C_S1), failure);
    check(H5Tset_size(type(), padded ? size_ : H5T_VARIABLE), failure);
    check(H5Tset_strpad(type(), padded ? H5T_STR_NULLPAD : H5T_STR_NULLTERM), failure);
    check(H5Tset_cset(type(), H5T_CSET_UTF8), failure);
    for (const std::string& text : texts_) {
      if (padded) {
        elements_.insert(elements_.end(), text.begin(), text.end());
        elements_.insert(elements_.end(), size_ - text.size(), '\0');
      } else {
        append(text.c_str());
      }
    }
  }

  Handle type_;
  std::size_t size_ = 0;
  std::vector<std::string> texts_;
  Buffer<char> elements_;  // by cluster
  Buffer<char> batch_;
};

/// A dataset that is written from its start to its end.
class ColumnWriter {
 public:
  ColumnWriter(hid_t file, std::string_view name, hid_t type, hsize_t length, const std::string& failure)
      : type_(type), failure_(failure), space_(H5Screate_simple(1, &length, nullptr), failure) {
    const Handle creation = undated_creation(H5P_DATASET_CREATE, failure);
    dataset_ = Handle(H5Dcreate2(file, std::string(name).c_str(), type, space_.get(), H5P_DEFAULT,
                                 creation.get(), H5P_DEFAULT),
                      failure);
  }

  void mark_as_text() const { write_attribute(dataset_.get(), saved_text_attribute, std::uint64_t{1}); }

  void append(const void* elements, hsize_t count) {
    const Handle memory(H5Screate_simple(1, &count, nullptr), failure_);
    check(H5Sselect_hyperslab(space_.get(), H5S_SELECT_SET, &written_, nullptr, &count, nullptr), failure_);
    check(H5Dwrite(dataset_.get(), type_, memory.get(), space_.get(), H5P_DEFAULT, elements), failure_);
    written_ += count;
  }

  void close() { dataset_.close(failure_); }

 private:
  hid_t type_;
  const std::string& failure_;
  Handle space_;
  Handle dataset_;
  hsize_t written_ = 0;
};

/// Passes the cells to `write(rows, columns, counts)`, at most `batch` at a time.
void in_batches(const Table& table, std::size_t batch, const auto& write) {
  Buffer<ClusterId> rows(batch);
  Buffer<ClusterId> columns(batch);
  Buffer<Count> counts(batch);
  std::size_t held = 0;
  const auto flush = [&] {
    write(std::span(rows).first(held), std::span(columns).first(held), std::span(counts).first(held));
    held = 0;
  };
  for (ClusterId row = 0; row < table.rows(); ++row) {
    table.row(row).for_each([&](ClusterId column, Count count) {
      if (held == batch) flush();
      rows[held] = row;
      columns[held] = column;
      counts[held++] = count;
    });
  }
  flush();
}

}  // namespace

void write_table(const std::filesystem::path& path, const Table& table, const Labels& reference,
                 const Labels& candidate) {
  const Lock lock;
  const std::string failure = "cannot write " + path.string();
  OutputFile output(path);
  Handle file = create_file(output.temporary(), failure);
  write_attribute(file.get(), saved_version_attribute, saved_version);

  LabelElements row_labels(reference, failure);
  LabelElements column_labels(candidate, failure);
  ColumnWriter rows(file.get(), saved_columns[0], row_labels.type(), table.cells(), failure);
  ColumnWriter columns(file.get(), saved_columns[1], column_labels.type(), table.cells(), failure);
  ColumnWriter counts(file.get(), saved_columns[2], H5T_NATIVE_UINT64, table.cells(), failure);
  if (reference.is_text()) rows.mark_as_text();
  if (candidate.is_text()) columns.mark_as_text();

  constexpr std::size_t batch_bytes = 1 << 20;
  const std::size_t batch = batch_bytes / (row_labels.size() + column_labels.size() + sizeof(Count)) + 1;
  in_batches(table, batch, [&](auto row_ids, auto column_ids, auto cell_counts) {
    rows.append(row_labels.of(row_ids), row_ids.size());
    columns.append(column_labels.of(column_ids), column_ids.size());
    counts.append(cell_counts.data(), cell_counts.size());
  });
  for (ColumnWriter* writer : {&rows, &columns, &counts}) writer->close();
  file.close(failure);
  output.commit();
}

}  // namespace clustcmp::hdf5
