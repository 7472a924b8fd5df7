#include "key_maker.hpp"

#include <fmt/format.h>

namespace clustcmp::python {

void KeyMaker::from_texts(std::span<std::string_view> texts, KeyRun run) {
  std::size_t present = 0;
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (run.missing[i] == 0) texts[present++] = texts[i];
  }
  if (present == 0) return;
  if (!is_text(coder_.type())) {
    throw Error(fmt::format("{} has text in this batch and numbers in earlier ones; use one type", side_));
  }
  coder_.encode(texts.first(present), run.keys.first(present));
  for (std::size_t i = run.size(); i > present; --i) {
    if (run.missing[i - 1] == 0) run.keys[i - 1] = run.keys[--present];
  }
}

void KeyMaker::refuse(WholeNumber label) const {
  const char* earlier = is_text(coder_.type())                         ? "text"
                        : coder_.type() == LabelType::unsigned_integer ? "uint64"
                                                                       : "int64";
  throw Error(fmt::format("{} has the number {} in this batch and {} labels in earlier ones; use one type",
                          side_, label, earlier));
}

void KeyMaker::refuse(double label) const {
  throw NotWholeNumber(fmt::format(
      "{} holds {}, but a label must be text or a whole number of 64 bits; for scores, take their argmax",
      side_, label));
}

}  // namespace clustcmp::python
