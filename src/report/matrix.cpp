#include "report/matrix.hpp"

#include <fmt/format.h>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "report/figures.hpp"
#include "report/json_object.hpp"
#include "report/markup.hpp"
#include "report/svg.hpp"
#include "report/text_table.hpp"

namespace clustcmp {
namespace {

std::string title_of(const IndexMatrix& matrix, const MatrixResult& result) {
  return index_title(matrix.name, result.in_bits);
}

std::string brief_figure(std::optional<double> value) {
  constexpr double least_without_decimals = 100;
  if (!value) return "-";
  return std::abs(*value) < least_without_decimals ? fmt::format("{:.3f}", *value) : short_count(*value);
}

class MatrixMap {
 public:
  MatrixMap(const IndexMatrix& matrix, const MatrixResult& result)
      : matrix_(matrix),
        title_(title_of(matrix, result)),
        names_(without_common_start(result.sources).rests),
        bins_(std::min(names_.size(), most_bins)),
        cell_(std::min(widest_cell, widest_map / bins_)),
        lower_is_better_(find_index(matrix.name).lower_is_better()) {
    for (std::size_t row = 0; row < names_.size(); ++row) {
      for (std::size_t column = 0; column < names_.size(); ++column) {
        if (const std::optional<double> value = matrix.values[row][column]; value && row != column)
          range_ = {std::min(range_.first, *value), std::max(range_.second, *value)};
      }
    }
    for (std::string& name : names_) {
      name = shortened(printable(name), longest_name);
      name_room_ = std::max(name_room_, real((display_width(name) + 2) * character_width));
    }
  }

  [[nodiscard]] Picture picture() const {
    const double side = real(bins_ * cell_);
    const double top = title_room + name_room_;
    return {std::max(name_room_ + side + legend_room, real(title_.size() * 2 * character_width)),
            top + std::max(side, legend_height) + margin,
            svg_text(margin, margin + character_width, "start", title_, "font-size='16' font-weight='bold'") +
                fmt::format("<g transform='translate({} {})' font-size='11'>\n{}{}{}</g>\n", name_room_, top,
                            cells(), labels(), legend(side + margin))};
  }

 private:
  // Lengths are in pixels.
  static constexpr std::size_t most_bins = 200;
  static constexpr std::size_t widest_map = 800;
  static constexpr std::size_t widest_cell = 52;
  static constexpr std::size_t least_numbered_cell = 38;
  static constexpr std::size_t line_height = 12;
  static constexpr std::size_t character_width = 7;
  static constexpr std::size_t longest_name = 32;  // in characters
  static constexpr double margin = 16;
  static constexpr double title_room = 34;
  static constexpr double legend_room = 110;
  static constexpr std::array shades{"#f4f8fd", "#dce9f8", "#c3daf3", "#a5c7ed", "#84b1e4",
                                     "#6399d8", "#457fc9", "#2b66b3", "#174f96", "#0c3870"};
  static constexpr double legend_height = 14 * shades.size();

  /// The more alike, the darker.
  [[nodiscard]] std::size_t shade_of(double value) const {
    if (range_.second <= range_.first) return shades.size() - 1;
    const double share = (value - range_.first) / (range_.second - range_.first);
    return static_cast<std::size_t>(std::clamp(real(shades.size()) * (lower_is_better_ ? 1 - share : share),
                                               0.0, real(shades.size() - 1)));
  }

  /// Where several sources share a row and a column, their mean.
  [[nodiscard]] std::optional<double> value_at(std::size_t row, std::size_t column) const {
    const std::array sources{even_part(names_.size(), row, bins_), even_part(names_.size(), column, bins_)};
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t a = sources[0].begin; a < sources[0].end; ++a) {
      for (std::size_t b = sources[1].begin; b < sources[1].end; ++b) {
        sum += matrix_.values[a][b].value_or(0);
        count += matrix_.values[a][b] ? 1 : 0;
      }
    }
    return count > 0 ? std::optional(sum / real(count)) : std::nullopt;
  }

  [[nodiscard]] std::string cells() const {
    std::array<std::string, shades.size()> paths;
    std::string figures;
    for (std::size_t row = 0; row < bins_; ++row) {
      for (std::size_t column = 0; column < bins_; ++column) {
        const std::optional<double> value = value_at(row, column);
        if (value) paths[shade_of(*value)] += fmt::format("M{} {}.5h1", column, row);
        if (cell_ < least_numbered_cell) continue;
        figures += svg_text(
            middle_of(column), middle_of(row), "middle", brief_figure(value),
            value && 2 * shade_of(*value) >= shades.size() ? "dy='.35em' fill='white'" : "dy='.35em'");
      }
    }
    std::string svg = fmt::format("<g transform='scale({})' shape-rendering='crispEdges'>", cell_);
    for (std::size_t shade = 0; shade < shades.size(); ++shade)
      svg += fmt::format("<path stroke='{}' d='{}'/>\n", shades[shade], paths[shade]);
    return svg + "</g>\n" + figures;
  }

  [[nodiscard]] double middle_of(std::size_t bin) const { return (real(bin) + 0.5) * real(cell_); }

  [[nodiscard]] std::string labels() const {
    std::string svg;
    for (std::size_t bin = 0; bin < bins_; bin += divide_up(line_height, cell_)) {
      const std::string& name = names_[even_part(names_.size(), bin, bins_).begin];
      svg += svg_text(-margin / 2, middle_of(bin), "end", name, "dy='.35em'") +
             svg_text(margin / 2, middle_of(bin), "start", name, "dy='.35em' transform='rotate(-90)'");
    }
    return svg;
  }

  [[nodiscard]] std::string legend(double left) const {
    if (range_.first > range_.second) return {};
    const double step = legend_height / shades.size();
    std::string svg;
    for (std::size_t shade = 0; shade < shades.size(); ++shade) {
      svg += fmt::format("<rect x='{}' y='{}' width='{}' height='{}' fill='{}'/>\n", left,
                         step * real(shades.size() - 1 - shade), margin, step, shades[shade]);
    }
    const auto end = [&](double y, bool is_highest) {
      return svg_text(left + 3 * margin / 2, y, "start",
                      brief_figure(is_highest ? range_.second : range_.first), "dy='.35em'");
    };
    return svg + end(step / 2, !lower_is_better_) + end(legend_height - step / 2, lower_is_better_);
  }

  const IndexMatrix& matrix_;
  std::string title_;
  std::vector<std::string> names_;
  std::size_t bins_;
  std::size_t cell_;
  bool lower_is_better_;
  std::pair<double, double> range_{INFINITY, -INFINITY};  // off the diagonal
  double name_room_ = 0;
};

}  // namespace

std::string matrix_text(const MatrixResult& result, const Wording& wording) {
  constexpr std::size_t most_shown_sources = 12;
  const std::size_t count = result.sources.size();
  const bool is_small = count <= most_shown_sources;
  const SourceNames names = source_names(result.sources);
  std::vector<TextRow> means{{"source"}};
  for (const IndexMatrix& matrix : result.indices) means[0].push_back(title_of(matrix, result));
  means[0].emplace_back("clusters");
  for (std::size_t source = 0; source < count; ++source) {
    means.push_back({(is_small ? fmt::format("{:{}} ", source + 1, std::to_string(count).size()) : "") +
                     names.shown[source]});
    for (const IndexMatrix& matrix : result.indices)
      means.back().push_back(index_figure(matrix.mean_of(source)));
    means.back().push_back(with_commas(result.clusters[source]));
  }
  std::string text = names.preface + "Each source's mean against the rest:\n" + fitted_table(means);
  if (!is_small)
    return text + "The whole matrix: " +
           (wording.uses_keywords ? "plot() or to_pandas().\n" : "--plot, --csv or --json.\n");
  for (const IndexMatrix& matrix : result.indices) {
    std::vector<TextRow> rows{{""}};
    for (std::size_t source = 0; source < count; ++source) {
      rows[0].push_back(std::to_string(source + 1));
      rows.push_back({std::to_string(source + 1)});
      std::ranges::transform(matrix.values[source], std::back_inserter(rows.back()), brief_figure);
    }
    text += '\n' + title_of(matrix, result) + ", with the reference as the row:\n" + fitted_table(rows);
  }
  return text;
}

std::string matrix_json(const MatrixResult& result) {
  Json json{{"sources", result.sources}, {"indices", Json::object()}};
  for (const IndexMatrix& matrix : result.indices) {
    Json& rows = json["indices"][matrix.name];
    for (const auto& values : matrix.values) {
      Json& row = rows.emplace_back(Json::array());
      for (const std::optional<double> value : values) row.push_back(or_null(value));
    }
  }
  json["information_unit"] = unit_name(result.in_bits);
  json["notes"] = result.notes;
  return json_text(json);
}

std::string matrix_svg(const MatrixResult& result) {
  std::vector<Picture> pictures;
  for (const IndexMatrix& matrix : result.indices) pictures.push_back(MatrixMap(matrix, result).picture());
  return svg_file(fmt::format("{} clusterings, each against each", result.sources.size()), pictures);
}

void list_matrix(const MatrixResult& result, const TakeBatch& take) {
  SheetBatch columns{{"reference"}, {"candidate"}};
  for (const IndexMatrix& matrix : result.indices) columns.push_back({matrix.name, SheetColumn::Type::real});
  SheetFiller sheet(std::move(columns), take);
  for (std::size_t row = 0; row < result.sources.size(); ++row) {
    for (std::size_t column = 0; column < result.sources.size(); ++column) {
      sheet.next().add_text(result.sources[row]);
      sheet.next().add_text(result.sources[column]);
      for (const IndexMatrix& matrix : result.indices) sheet.next().add_real(matrix.values[row][column]);
    }
  }
  sheet.finish();
}

}  // namespace clustcmp
