#pragma once

#include "core/pairing/optimal/graph.hpp"
#include "core/pairing/row_kernels.hpp"

namespace clustcmp {

/// The few cells of a matrix that a heaviest pairing is sought among.
template <class Weight>
class Shortlist {
 public:
  Shortlist(const Matrix<Weight>& matrix, WorkMeter& meter) : matrix_(matrix), meter_(meter) {}

  [[nodiscard]] const Graph<Weight>& graph() const { return graph_; }

  /// Adds some of the cells that the duals do not cover, and unpairs their rows. Returns false if there are
  /// none: a pairing that the duals prove heaviest on the shortlist then is so on the whole matrix.
  bool extend(GraphSide<Weight>& rows, GraphSide<Weight>& columns);

 private:
  /// What a column has had added in this round.
  struct Additions {
    ClusterId last_row = no_cluster;
    ClusterId cells = 0;  // since its threshold was set
  };

  void begin_round(const GraphSide<Weight>& columns);
  [[nodiscard]] Buffer<Choice<Weight>> least_wanted() const;
  void start_again(GraphSide<Weight>& rows, GraphSide<Weight>& columns);
  void keep(const Graph<Weight>& before, ClusterId row);
  void add_from(ClusterId row, Weight dual);
  template <class Rating, class Add>
  void pick(TopRatings<Rating>& top, std::span<const Rating> ratings, ClusterId row, Add add_place);
  void add(ClusterId row, ClusterId column, Weight weight, Weight dual);

  const Matrix<Weight>& matrix_;
  WorkMeter& meter_;
  Graph<Weight> graph_;
  unsigned round_ = 0;
  std::size_t wanted_ = 0;     // of a row's best cells, in this round
  Buffer<Weight> thresholds_;  // what a column's cells must exceed, beside their rows' duals
  Buffer<std::uint8_t> byte_thresholds_;
  Buffer<Additions> additions_;
  TopRatings<std::uint8_t> top_bytes_;
  TopRatings<std::int64_t> top_listed_;
};

}  // namespace clustcmp
