#include <algorithm>
#include <iterator>
#include <limits>

#include "papers/reproduce/experiment.hpp"

namespace clustcmp {
namespace {

struct DataSet {
  std::string_view file;
  std::string_view class_column;
  std::uint64_t items;
  ClusterId classes;
};

constexpr DataSet iris{"iris.csv", "class", 150, 3};
constexpr DataSet dry_bean{"dry_bean.csv", "Class", 13'611, 7};
constexpr DataSet letters{"letter_recognition.csv", "lettr", 20'000, 26};
constexpr DataSet obesity{"obesity_101.csv", "community", 2'111, 101};
constexpr DataSet segmentation{"image_segmentation.csv", "CLASS", 210, 7};

constexpr double unfinished = std::numeric_limits<double>::infinity();

constexpr Experiment sizes(int table, std::string_view kind, std::uint64_t items, ClusterId clusters,
                           double size_std) {
  return {table, kind, items, clusters, 1, {}, size_std};
}

constexpr Experiment classes(int table, const DataSet& data, std::string_view kind,
                             const decltype(Experiment::paper)& paper) {
  constexpr unsigned draws = 100;
  return {table, kind, data.items, data.classes, draws, paper, std::nullopt, data.file, data.class_column};
}

// The paper's figures are {seconds, accuracy, its deviation, normalized accuracy}, for smbp, mmm, optimal
// and centroid in turn.
// clang-format off
constexpr auto experiments = std::to_array<Experiment>({
    sizes(2, "balanced", 100'000, 100, 30.871),
    sizes(2, "unbalanced", 100'000, 100, 498.805),
    sizes(2, "balanced", 10'000'000, 500, 140.441),
    sizes(2, "unbalanced", 10'000'000, 500, 16'245.066),
    sizes(2, "balanced", 20'000'000, 1'000, 144.655),
    sizes(2, "unbalanced", 20'000'000, 1'000, 21'694.067),
    sizes(3, "balanced", 40'000'000, 2'000, 141.538),
    sizes(3, "unbalanced", 40'000'000, 2'000, 29'772.543),
    sizes(3, "balanced", 200'000'000, 5'000, 200.855),
    sizes(3, "unbalanced", 200'000'000, 5'000, 92'266.063),
    sizes(3, "balanced", 400'000'000, 10'000, 199.930),
    sizes(3, "unbalanced", 400'000'000, 10'000, 129'638.312),

    classes(4, iris, "balanced",
            {{{0.0001281, 0.9950, 0.015}, {0.0000953, 0.9915, 0.023},
              {0.0004030}, {0.0046806, 0.8806, 0.106}}}),
    classes(4, iris, "unbalanced",
            {{{0.0000906, 0.9931, 0.016}, {0.0000616, 0.9910, 0.019},
              {0.0003517}, {0.0040929, 0.8817, 0.101}}}),
    classes(5, dry_bean, "balanced",
            {{{0.0003666, 0.9916, 0.00789}, {0.0002897, 0.9917, 0.00780},
              {0.0027854}, {0.0866872, 0.9453, 0.01934}}}),
    classes(5, dry_bean, "unbalanced",
            {{{0.0004126, 0.98877, 0.01012}, {0.0001933, 0.98876, 0.01032},
              {0.0027030}, {0.0872055, 0.84450, 0.06579}}}),
    classes(6, letters, "balanced",
            {{{0.0016922, 0.9850, 0.00669}, {0.0029094, 0.9855, 0.00661},
              {0.0467686}, {0.1716876, 0.7547, 0.03533}}}),
    classes(6, letters, "unbalanced",
            {{{0.0043918, 0.9810, 0.00844}, {0.0028215, 0.9800, 0.00843},
              {0.0799929}, {0.1711400, 0.7559, 0.03203}}}),
    classes(7, obesity, "balanced",
            {{{0.1232256, 0.9326, 0.01597}, {0.1250238, 0.9296, 0.01491},
              {0.1451058}, {0.1697107, 0.1687, 0.03351}}}),
    classes(7, obesity, "unbalanced",
            {{{0.1814925, 0.9410, 0.01592}, {0.1255490, 0.9447, 0.01377},
              {0.1419915}, {0.1724453, 0.1615, 0.03618}}}),
    classes(8, segmentation, "balanced",
            {{{0.0002769, 0.9799, 0.02704}, {0.0002063, 0.9850, 0.02164},
              {0.0014673}, {0.0093185, 0.6323, 0.10732}}}),
    classes(8, segmentation, "unbalanced",
            {{{0.0002639, 0.9724, 0.03442}, {0.0001685, 0.9726, 0.03200},
              {0.0017026}, {0.0087252, 0.6502, 0.11772}}}),

    {9, "bb", 100'000, 100, 50, {{{0.014965, 0.9823, 0.00438}, {0.120338, 0.9827, 0.00370}, {1.362103}}}},
    {9, "ub", 100'000, 100, 50, {{{0.062017, 0.9755, 0.00521}, {0.118971, 0.9749, 0.00503}, {2.148780}}}},
    {9, "uu", 100'000, 100, 50, {{{0.052161, 0.9656, 0.00695}, {0.117342, 0.9658, 0.00591}, {2.422409}}}},
    {10, "bb", 10'000'000, 500, 1, {{{0.283, 0.9918}, {14.100, 0.9914}, {153.492}}}},
    {10, "ub", 10'000'000, 500, 1, {{{5.219, 0.9880}, {14.168, 0.9873}, {226.018}}}},
    {10, "uu", 10'000'000, 500, 1, {{{6.410, 0.9791}, {14.189, 0.9785}, {257.529}}}},
    {11, "bb", 20'000'000, 1'000, 1, {{{1.13, 0.9896}, {117.90, 0.9900}, {1162.07}}}},
    {11, "ub", 20'000'000, 1'000, 1, {{{27.53, 0.9860}, {117.66, 0.9871}, {1341.89}}}},
    {11, "uu", 20'000'000, 1'000, 1, {{{21.23, 0.9820}, {117.52, 0.9824}, {1466.43}}}},
    {12, "bb", 40'000'000, 2'000, 1, {{{5.0, {}, {}, 1}, {960.9, {}, {}, 0.9998}}}},
    {12, "ub", 40'000'000, 2'000, 1, {{{126.6, {}, {}, 0.9996}, {956.2, {}, {}, 1}}}},
    {12, "uu", 40'000'000, 2'000, 1, {{{66.2, {}, {}, 0.9995}, {952.5, {}, {}, 1}}}},
    {13, "bb", 200'000'000, 5'000, 1, {{{34.2}, {unfinished}}}},
    {13, "ub", 200'000'000, 5'000, 1, {{{1252.2}, {unfinished}}}},
    {13, "uu", 200'000'000, 5'000, 1, {{{548.1}, {unfinished}}}},
    {14, "bb", 400'000'000, 10'000, 1, {{{167}, {unfinished}}}},
    {14, "ub", 400'000'000, 10'000, 1, {{{5010}, {unfinished}}}},
    {14, "uu", 400'000'000, 10'000, 1, {{{1771}, {unfinished}}}},
});
// clang-format on

}  // namespace

std::vector<Experiment> experiments_of(int table) {
  std::vector<Experiment> lines;
  std::ranges::copy_if(experiments, std::back_inserter(lines),
                       [&](const Experiment& line) { return line.table == table; });
  return lines;
}

}  // namespace clustcmp
