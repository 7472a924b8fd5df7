#include "report/html.hpp"

#include <fmt/format.h>

#include "report/figures.hpp"
#include "report/markup.hpp"
#include "report/page/sections.hpp"
#include "report/page/style.hpp"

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
</table><small>Lined up by {aligned_by}{left_out}.</small></header>
{sections}<footer>Written by clustcmp {version}.</footer>
</body>
</html>
)";

std::string sections(const Scores& scores, const Table& table, const NamedPairing& pairing) {
  const auto partners = partners_of(table, pairing.pairing);
  const auto by_cluster = cluster_scores(table);
  const page::Sides sides{
      {{"reference", table.reference(), table.row_sizes(), partners[0], by_cluster[0]},
       {"candidate", table.candidate(), table.column_sizes(), partners[1], by_cluster[1]}}};
  return page::scores_section(scores, pairing, sides) +
         page::heat_map_section(page::heat_grid(table, sides), sides) +
         page::clusters_sections(table, sides) + page::sizes_section(table) +
         page::all_scores_section(scores);
}

}  // namespace

std::string to_html(const Result& result, const Table& table, const NamedPairing& pairing) {
  using fmt::arg;
  const std::string left_out =
      result.left_out.total() == 0 ? "" : "; " + counted(result.left_out.total(), "item") + " left out";
  return fmt::format(outline, arg("reference", escape_markup(result.reference_source)),
                     arg("candidate", escape_markup(result.candidate_source)), arg("style", page::style),
                     arg("items", counted(table.items(), "item")),
                     arg("reference_clusters", counted(table.rows(), "cluster")),
                     arg("candidate_clusters", counted(table.columns(), "cluster")),
                     arg("aligned_by", escape_markup(result.alignment())), arg("left_out", left_out),
                     arg("sections", sections(result.scores, table, pairing)),
                     arg("version", CLUSTCMP_VERSION));
}

}  // namespace clustcmp
