#include "formats/arrow/parquet_writer.hpp"

#include "formats/arrow/library.hpp"
#include "formats/files/output_file.hpp"
#include "formats/late_library.hpp"

namespace clustcmp {
namespace {

void write_parquet(const std::filesystem::path& path, const Sheet& sheet, bool is_verbatim) {
  using arrow_files::clustcmp_write_parquet;
  OutputFile output(path);
  try {
    CLUSTCMP_LATE(arrow_files::module_name, clustcmp_write_parquet)(output.temporary(), sheet, is_verbatim);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& failure) {
    throw_unwritable(path, failure.what());
  }
  output.commit();
}

}  // namespace

void write_parquet_sheet(const std::filesystem::path& path, const Sheet& sheet) {
  write_parquet(path, sheet, false);
}

void save_parquet_table(const std::filesystem::path& path, const Table& table, const Labels& reference,
                        const Labels& candidate) {
  const auto cells = [&](const TakeBatch& take) {
    SheetFiller sheet({{"reference", SheetColumn::type_of(reference)},
                       {"candidate", SheetColumn::type_of(candidate)},
                       {"count", table.items() > INT64_MAX ? SheetColumn::Type::unsigned_integer
                                                           : SheetColumn::Type::integer}},
                      take);
    table.for_each_cell([&](ClusterId row, ClusterId column, Count count) {
      sheet.next().add_label(reference, row);
      sheet.next().add_label(candidate, column);
      sheet.next().add_number(count);
    });
    sheet.finish();
  };
  write_parquet(path, cells, reference.is_text() || candidate.is_text());
}

}  // namespace clustcmp
