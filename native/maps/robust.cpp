#include "maps/robust.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace fiducial::maps {
namespace {

constexpr size_t kLevelReach = 7;
constexpr size_t kBlockSide = 32;
// Neighbouring columns share cache lines.
constexpr size_t kLinesPerTask = 16;

// The values of a sliding window, in order.
class SortedWindow {
 public:
  void add(float value) {
    if (!std::isnan(value)) values_.insert(placeOf(value), value);
  }
  void remove(float value) {
    if (!std::isnan(value)) values_.erase(placeOf(value));
  }
  float median() const {
    const size_t count = values_.size();
    return count == 0 ? NAN : (values_[(count - 1) / 2] + values_[count / 2]) / 2;
  }

 private:
  // Counting has no branches to mispredict, which a binary search of so few values is full of.
  std::vector<float>::iterator placeOf(float value) {
    return values_.begin() +
           std::accumulate(values_.begin(), values_.end(), 0, [=](int below, float x) { return below + (x < value); });
  }

  std::vector<float> values_;
};

size_t blocksAlong(size_t length) { return std::max<size_t>(1, length / kBlockSide); }

}  // namespace

float quantileOf(std::span<float> values, double share) {
  const auto end = std::partition(values.begin(), values.end(), [](float value) { return !std::isnan(value); });
  if (end == values.begin()) return NAN;
  const double position = share * static_cast<double>(end - values.begin() - 1);
  const auto lower = values.begin() + static_cast<ptrdiff_t>(position);
  std::nth_element(values.begin(), lower, end);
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
  parallelRanges(lines.count, kLinesPerTask, [&](size_t begin, size_t end) {
    std::vector<SortedWindow> windows(end - begin);
    for (size_t ahead = 0; ahead < lines.length + reach; ++ahead) {
      for (size_t line = begin; line < end; ++line) {
        SortedWindow& window = windows[line - begin];
        if (ahead > 2 * reach) window.remove(image[lines.pixel(line, ahead - 2 * reach - 1)]);
        if (ahead < lines.length) window.add(image[lines.pixel(line, ahead)]);
        if (ahead >= reach) result[lines.pixel(line, ahead - reach)] = window.median();
      }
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
    std::vector<float> values;
    for (size_t across = 0; across < blocks.columns; ++across) {
      values.clear();
      for (size_t row = down * kBlockSide; row < endOf(down, blocks.rows, grid_.rows); ++row) {
        for (size_t column = across * kBlockSide; column < endOf(across, blocks.columns, grid_.columns); ++column) {
          if (!std::isnan(image.at(row, column))) values.push_back(image.at(row, column));
        }
      }
      values_.at(down, across) = values.empty() ? NAN : static_cast<float>(summarise(values));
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
  return values_.at(std::min(pixel / grid_.columns / kBlockSide, values_.grid.rows - 1),
                    std::min(pixel % grid_.columns / kBlockSide, values_.grid.columns - 1));
}

}  // namespace fiducial::maps
