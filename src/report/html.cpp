#include "report/html.hpp"

#include <fmt/format.h>

#include "report/figures.hpp"
#include "report/markup.hpp"
#include "report/page/sections.hpp"
#include "report/page/style.hpp"
#include "report/tables.hpp"

namespace clustcmp {
namespace {

constexpr std::string_view outline = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{reference} against {candidate}</title>
<style>{style}</style>
</head>
<body>
<header><h1>Two clusterings of {items}</h1>
<table class="sources">
<tr><td class="reference"><b>reference</b><td><bdi>{reference}</bdi><td class="n">{reference_clusters}
<tr><td class="candidate"><b>candidate</b><td><bdi>{candidate}</bdi><td class="n">{candidate_clusters}
</table><small>Lined up by {aligned_by}. {left_out}</small></header>
{sections}<footer>Written by clustcmp {version}.</footer>
</body>
</html>
)";

/// The sides of a page, with the data that they refer to.
class OwnedSides {
 public:
  explicit OwnedSides(const Reading& reading)
      : partners_(partners_of(reading.table, reading.result.scores.shown_pairing()->pairing)),
        scores_(cluster_scores(reading.table)),
        sides{{{"reference", reading, 0, reading.table.row_sizes(), partners_[0], scores_[0]},
               {"candidate", reading, 1, reading.table.column_sizes(), partners_[1], scores_[1]}}} {}

 private:
  BySide<Buffer<ClusterId>> partners_;
  BySide<SideScores> scores_;

 public:
  const page::Sides sides;
};

std::string sections(const Reading& reading) {
  const OwnedSides owned(reading);
  const Table& table = reading.table;
  const Scores& scores = reading.result.scores;
  return page::scores_section(scores, *scores.shown_pairing(), owned.sides) + page::objects_section(scores) +
         page::groups_section(reading.result) +
         page::heat_map_section(page::heat_grid(table, owned.sides), owned.sides) +
         page::clusters_sections(table, owned.sides) + page::sizes_section(table) +
         page::all_scores_section(scores);
}

}  // namespace

std::string to_html(const Reading& reading) {
  using fmt::arg;
  const Result& result = reading.result;
  const Table& table = reading.table;
  return fmt::format(outline, arg("reference", escape_markup(result.reference_source)),
                     arg("candidate", escape_markup(result.candidate_source)), arg("style", page::style),
                     arg("items", counted(table.items(), "item")),
                     arg("reference_clusters", counted(table.rows(), "cluster")),
                     arg("candidate_clusters", counted(table.columns(), "cluster")),
                     arg("aligned_by", escape_markup(result.alignment())),
                     arg("left_out", escape_markup(left_out_sentences(result, ' '))),
                     arg("sections", sections(reading)), arg("version", CLUSTCMP_VERSION));
}

std::string heat_map_svg(const Reading& reading) {
  const OwnedSides owned(reading);
  return svg_file(reading.result.reference_source + " against " + reading.result.candidate_source,
                  page::heat_map(page::heat_grid(reading.table, owned.sides), owned.sides));
}

}  // namespace clustcmp
