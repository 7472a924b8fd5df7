#pragma once

#include <array>
#include <optional>

#include "engine/join/read_records.hpp"
#include "engine/run.hpp"

namespace clustcmp {

/// The ids of one side that the other lacks.
struct Unmatched {
  std::uint64_t ids = 0;
  Count items = 0;           // with their counts, if the side has any
  std::vector<Word> sample;  // holds their lowest hashes, which do not depend on the ranks
  Word cutoff = UINT64_MAX;  // no higher hash is among those

  void add(Word hash, Count count);
};

/// What matching found on each side.
struct Findings {
  std::array<Unmatched, 2> unmatched;
  std::array<std::optional<Word>, 2> repeated;  // the lowest hash

  void add_repeated(std::size_t side, Word hash) {
    repeated[side] = std::min(repeated[side].value_or(hash), hash);
  }
  void add(const Findings& other);
};

/// The ids that are on one side only.
struct OneSided {
  std::array<std::uint64_t, 2> ids{};
  std::array<Count, 2> items{};
  std::array<std::string, 2> texts;  // their number and some examples; empty if there are none

  /// The texts of the chosen sides, as one clause.
  [[nodiscard]] std::string text(std::array<bool, 2> sides) const {
    const std::string left = sides[0] ? texts[0] : "";
    const std::string right = sides[1] ? texts[1] : "";
    return left + (left.empty() || right.empty() ? "" : ", and ") + right;
  }
};

/// Says what all ranks found, in words that depend on neither their number nor the passes. Calls are
/// collective.
struct FindingsReport {
  const std::array<JoinSide, 2>& sides;
  const RecordFormat& format;
  const Run& run;

  /// Throws Error if an id is repeated.
  void check_repeats(const Findings& own) const;
  /// Throws Error if no id is on both sides.
  [[nodiscard]] OneSided one_sided(const Findings& own) const;

 private:
  /// The first few ids of a side that have one of these hashes, for a message.
  [[nodiscard]] std::vector<std::string> first_ids(std::size_t side, std::span<const Word> hashes) const;
};

}  // namespace clustcmp
