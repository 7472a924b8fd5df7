#pragma once

#include <algorithm>
#include <vector>

namespace clustcmp {

/// For short lists that keep the order in which a user named things.
template <class T, class Value>
void add_once(std::vector<T>& list, const Value& value) {
  if (std::ranges::count(list, value) == 0) list.emplace_back(value);
}

}  // namespace clustcmp
