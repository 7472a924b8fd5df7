#include "report/sheets.hpp"

namespace clustcmp {
namespace {

using Type = SheetColumn::Type;

Type type_of_counts(const Table& table) {
  return table.items() > INT64_MAX ? Type::unsigned_integer : Type::integer;
}

/// One column holds the labels of both sides.
Type type_of_labels(const SpelledLabels& labels) {
  const BySide<Type> types{SheetColumn::type_of(labels[0]), SheetColumn::type_of(labels[1])};
  if (types[0] == types[1] || types[0] == Type::text || types[1] == Type::text)
    return std::max(types[0], types[1]);
  const Labels& narrow = types[0] == Type::integer ? labels[0] : labels[1];
  for (ClusterId cluster = 0; cluster < narrow.size(); ++cluster) {
    if (narrow.number(cluster) < 0) return Type::text;
  }
  return Type::unsigned_integer;
}

SheetBatch with_group(SheetBatch columns, const Reading& reading) {
  if (reading.has_local_labels()) columns.push_back({"group", Type::text});
  return columns;
}

void add_group(SheetFiller& sheet, const Reading& reading, std::size_t side, ClusterId cluster) {
  if (reading.has_local_labels()) sheet.next().add_text(reading.group_name(side, cluster));
}

}  // namespace

void list_pairs(const Reading& reading, const TakeBatch& take) {
  const Table& table = reading.table;
  const SpelledLabels labels(reading);
  const Type counts = type_of_counts(table);
  SheetFiller sheet(with_group({{"reference", SheetColumn::type_of(labels[0])},
                                {"candidate", SheetColumn::type_of(labels[1])},
                                {"overlap", counts},
                                {"reference_size", counts},
                                {"candidate_size", counts},
                                {"jaccard", Type::real}},
                               reading),
                    take);
  const auto add = [&](ClusterId row, ClusterId column) {
    sheet.next().add_label(labels[0], row);
    sheet.next().add_label(labels[1], column);
    const auto [items, sizes, jaccard] = overlap_of(table, row, column);
    for (const Count count : {items, sizes[0], sizes[1]}) sheet.next().add_number(count);
    sheet.next().add_real(jaccard);
    add_group(sheet, reading, row != no_cluster ? 0 : 1, row != no_cluster ? row : column);
  };
  const auto partners = partners_of(table, reading.result.scores.shown_pairing()->pairing);
  for (ClusterId row = 0; row < table.rows(); ++row) add(row, partners[0][row]);
  for (ClusterId column = 0; column < table.columns(); ++column) {
    if (partners[1][column] == no_cluster) add(no_cluster, column);
  }
  sheet.finish();
}

void list_clusters(const Reading& reading, const TakeBatch& take) {
  const Table& table = reading.table;
  const SpelledLabels labels(reading);
  const Type names = type_of_labels(labels);
  const Type counts = type_of_counts(table);
  SheetBatch columns{{"side", Type::text},   {"label", names},         {"size", counts},
                     {"change", Type::text}, {"parts", Type::integer}, {"best", names},
                     {"overlap", counts},    {"jaccard", Type::real},  {"vi", Type::real}};
  if (reading.places) columns.push_back({"at", Type::text});
  SheetFiller sheet(with_group(std::move(columns), reading), take);
  const BySide<SideScores> scores = cluster_scores(table);
  const BySide<std::span<const Count>> sizes{table.row_sizes(), table.column_sizes()};
  for (const auto [side, cluster] : by_largest_vi(scores)) {
    const ClusterScore& score = scores[side].clusters[cluster];
    sheet.next().add_text(side == 0 ? "reference" : "candidate");
    sheet.next().add_label(labels[side], cluster);
    sheet.next().add_number(sizes[side][cluster]);
    sheet.next().add_text(change_of(score, side));
    sheet.next().add_number(score.parts);
    sheet.next().add_label(labels[1 - side], score.best);
    sheet.next().add_number(score.overlap);
    sheet.next().add_real(real(score.overlap) /
                          real(sizes[side][cluster] - score.overlap + sizes[1 - side][score.best]));
    sheet.next().add_real(score.vi.value() * reading.result.scores.units_per_nat());
    if (reading.places) {
      const auto& places = (*reading.places)[side];
      if (places.contains(cluster)) {
        sheet.next().add_text(places.at(cluster));
      } else {
        sheet.next().add_nothing();
      }
    }
    add_group(sheet, reading, side, cluster);
  }
  sheet.finish();
}

}  // namespace clustcmp
