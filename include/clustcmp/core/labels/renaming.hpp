#pragma once

#include "clustcmp/core/labels/label_finder.hpp"

namespace clustcmp {

/// New names for labels, row by row and in any order. A label that it lacks stays.
struct Renaming {
  Labels from;
  Labels to;
};

/// Gives the keys of one coder as those of their new names in another, which is of text. Threads may share
/// it.
class KeyRenamer {
 public:
  KeyRenamer(const Renaming& renaming, LabelCoder& before, LabelCoder& after)
      : finder_(renaming.from, before),
        targets_(text_keys(renaming.to, {0, renaming.to.size()}, after)),
        is_by_value_(!renaming.from.is_text()),
        before_(before),
        after_(after) {}

  void rename(std::span<Key> keys) const;

 private:
  LabelFinder finder_;
  Buffer<Key> targets_;
  bool is_by_value_;
  LabelCoder& before_;
  LabelCoder& after_;
};

/// The first row whose label an earlier row gives another name, if any.
[[nodiscard]] std::optional<ClusterId> find_second_name(const Renaming& renaming);

/// Fits a renaming of numbers to labels that spell numbers, such as 007. Each value keeps one spelling, also
/// where it is a new name.
[[nodiscard]] Renaming for_spellings(const Renaming& of_numbers, const Labels& texts);

struct RenamedLabels {
  DecodedKeys side;
  ClusterId renamed = 0;  // how many of the labels the table has
};

/// Numbers stay numbers if all new names are.
[[nodiscard]] RenamedLabels rename(const Labels& labels, const Renaming& renaming,
                                   const Execution& execution);

}  // namespace clustcmp
