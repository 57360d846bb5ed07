#include "maps/robust.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace fiducial::maps {
namespace {

constexpr size_t kLevelReach = 7;
constexpr size_t kBlockSide = 32;
// Neighbouring columns share cache lines, and this many fill some vectors.
constexpr size_t kLanes = 16;

using Lanes = std::array<float, kLanes>;

// The running medians of `kLanes` lines at once. Each keeps its window in order, and moves it on with no branch.
// An empty place holds infinity, and so comes last.
FIDUCIAL_VECTORISED void runMedians(std::span<Lanes> values, size_t reach) {
  const size_t width = 2 * reach + 1;
  Lanes empty;
  empty.fill(INFINITY);
  Lanes absent;
  absent.fill(NAN);
  std::vector<Lanes> sorted(width + 1, empty);
  std::vector<Lanes> recent(width, absent);
  std::array<int, kLanes> counts{};
  for (size_t ahead = 0; ahead < values.size() + reach; ++ahead) {
    Lanes coming = ahead < values.size() ? values[ahead] : absent;
    Lanes going = std::exchange(recent[ahead % width], coming);
    Lanes below;
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) {
      counts[lane] += std::isnan(going[lane]) - std::isnan(coming[lane]);
      coming[lane] = std::isnan(coming[lane]) ? INFINITY : coming[lane];
      going[lane] = std::isnan(going[lane]) ? INFINITY : going[lane];
      below[lane] = -INFINITY;
    }
    for (size_t rank = 0; rank < width; ++rank) {
      float* own = sorted[rank].data();
      const float* next = sorted[rank + 1].data();
#pragma omp simd
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const float here = own[lane];
        const float above = next[lane];
        const float left = here < going[lane] ? here : above;
        const float lower = left < coming[lane] ? left : coming[lane];
        own[lane] = below[lane] > lower ? below[lane] : lower;
        below[lane] = left;
      }
    }
    for (size_t lane = 0; lane < (ahead < reach ? 0 : kLanes); ++lane) {
      const auto count = static_cast<size_t>(counts[lane]);
      values[ahead - reach][lane] = count == 0 ? NAN : (sorted[(count - 1) / 2][lane] + sorted[count / 2][lane]) / 2;
    }
  }
}

// Moves the values that pass to the front, with no branch to mispredict. Gives their number.
template <typename Test>
size_t moveToFront(std::span<float> values, const Test& passes) {
  size_t front = 0;
  for (float& each : values) {
    const float value = each;
    each = values[front];
    values[front] = value;
    front += passes(value);
  }
  return front;
}

// As std::nth_element, which on noise spends most of its time in mispredicted branches.
void select(std::span<float> values, size_t rank) {
  for (int round = 0; round < 32 && values.size() > 8; ++round) {
    const auto [low, high] = std::minmax(values[values.size() / 4], values[values.size() * 3 / 4]);
    const float pivot = std::clamp(values[values.size() / 2], low, high);
    size_t passed = moveToFront(values, [pivot](float value) { return value < pivot; });
    if (rank < passed) {
      values = values.first(passed);
      continue;
    }
    if (passed == 0) passed = moveToFront(values, [pivot](float value) { return value == pivot; });
    if (rank < passed) return;
    values = values.subspan(passed);
    rank -= passed;
  }
  std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(rank));
}

size_t blocksAlong(size_t length) { return std::max<size_t>(1, length / kBlockSide); }

}  // namespace

float quantileOf(std::span<float> values, double share) {
  const auto end = std::partition(values.begin(), values.end(), [](float value) { return !std::isnan(value); });
  if (end == values.begin()) return NAN;
  const double position = share * static_cast<double>(end - values.begin() - 1);
  const auto lower = values.begin() + static_cast<ptrdiff_t>(position);
  select({values.begin(), end}, static_cast<size_t>(position));
  const double beyond = position - std::floor(position);
  return beyond == 0 ? *lower : static_cast<float>(*lower + beyond * (*std::min_element(lower + 1, end) - *lower));
}

double typicalOf(size_t pixels, const std::function<double(size_t)>& valueAt) {
  // An odd step does not keep to a few columns of a detector whose width is a power of two.
  const size_t step = (pixels / 20000) | 1;
  std::vector<float> values;
  for (size_t i = 0; i < pixels; i += step) values.push_back(static_cast<float>(valueAt(i)));
  return quantileOf(values, 0.5);
}

Image runningMedian(const Image& image, const Lines& lines, size_t reach) {
  Image result(image.grid);
  parallelRanges(lines.count, kLanes, [&](size_t begin, size_t end) {
    std::vector<Lanes> values(lines.length);
    for (size_t along = 0; along < lines.length; ++along) {
      for (size_t line = begin; line < end; ++line) values[along][line - begin] = image[lines.pixel(line, along)];
    }
    runMedians(values, reach);
    for (size_t along = 0; along < lines.length; ++along) {
      for (size_t line = begin; line < end; ++line) result[lines.pixel(line, along)] = values[along][line - begin];
    }
  });
  return result;
}

Image localLevel(const Image& image) {
  const Image alongRows = runningMedian(image, Lines::rowsOf(image.grid), kLevelReach);
  return runningMedian(alongRows, Lines::columnsOf(image.grid), kLevelReach);
}

Blocks::Blocks(const Image& image, const std::function<double(std::span<float>)>& summarise)
    : grid_(image.grid), values_(Grid{blocksAlong(image.grid.rows), blocksAlong(image.grid.columns)}) {
  const Grid blocks = values_.grid;
  // The last block of a line takes what is left over.
  const auto endOf = [](size_t block, size_t count, size_t length) {
    return block + 1 == count ? length : (block + 1) * kBlockSide;
  };
  parallelFor(blocks.rows, [&](size_t down) {
    std::array<float, 4 * kBlockSide * kBlockSide> values{};
    for (size_t across = 0; across < blocks.columns; ++across) {
      const size_t width = endOf(across, blocks.columns, grid_.columns) - across * kBlockSide;
      size_t count = 0;
      for (size_t row = down * kBlockSide; row < endOf(down, blocks.rows, grid_.rows); ++row) {
        for (const float value : std::span(&image.at(row, across * kBlockSide), width)) {
          values[count] = value;
          count += !std::isnan(value);
        }
      }
      values_.at(down, across) = count == 0 ? NAN : static_cast<float>(summarise(std::span(values).first(count)));
    }
  });
}

Blocks Blocks::quantiles(const Image& image, double share) {
  return {image, [share](std::span<float> values) { return quantileOf(values, share); }};
}

Blocks Blocks::widened() && {
  const Grid blocks = values_.grid;
  values_ = Image(blocks, [&](size_t block) {
    const size_t down = block / blocks.columns;
    const size_t across = block % blocks.columns;
    float most = NAN;
    for (size_t row = down - (down > 0); row < std::min(down + 2, blocks.rows); ++row) {
      for (size_t column = across - (across > 0); column < std::min(across + 2, blocks.columns); ++column) {
        most = std::fmax(most, values_.at(row, column));
      }
    }
    return most;
  });
  return std::move(*this);
}

float Blocks::operator[](size_t pixel) const {
  // A frame's pixels can be counted in 32 bits, which divide more quickly.
  const size_t row = static_cast<uint32_t>(pixel) / static_cast<uint32_t>(grid_.columns);
  return values_.at(std::min(row / kBlockSide, values_.grid.rows - 1),
                    std::min((pixel - row * grid_.columns) / kBlockSide, values_.grid.columns - 1));
}

}  // namespace fiducial::maps
