#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace fiducial {

// The value that has `rank` others before it in rising order. Reorders `values`, of which none may be NaN.
template <typename T>
T valueOfRank(std::vector<T>& values, size_t rank) {
  std::nth_element(values.begin(), values.begin() + static_cast<ptrdiff_t>(rank), values.end());
  return values[rank];
}

}  // namespace fiducial
