#include "maps/double_pixels.hpp"

#include <algorithm>
#include <numeric>

#include "maps/robust.hpp"

namespace fiducial::maps {
namespace {

constexpr size_t kChipSide = 256;

// Each line's mean without its highest hundredth. A median would be zero on sparse counts.
std::vector<double> profileOf(const Image& image, const Lines& lines) {
  std::vector<double> profile(lines.count);
  parallelRanges(lines.count, 16, [&](size_t begin, size_t end) {
    std::vector<float> values(lines.length);
    for (size_t line = begin; line < end; ++line) {
      for (size_t along = 0; along < lines.length; ++along) values[along] = image[lines.pixel(line, along)];
      const float cap = quantileOf(values, 0.99);
      const auto kept = std::partition(values.begin(), values.end(), [cap](float value) { return value <= cap; });
      profile[line] = std::accumulate(values.begin(), kept, 0.0) / static_cast<double>(kept - values.begin());
    }
  });
  return profile;
}

// `isPair(second, a, b)` is given the second line's index, and each line's level with that of its outer neighbour.
template <typename IsPair>
void addPairs(const Image& image, DoublePixels& doubles, const IsPair& isPair) {
  const auto along = [&](const Lines& lines, std::vector<bool>& isDouble) {
    const std::vector<double> profile = profileOf(image, lines);
    for (size_t second = 2; second + 1 < lines.count; ++second) {
      const std::pair a{profile[second - 1], profile[second - 2]};
      const std::pair b{profile[second], profile[second + 1]};
      if (isPair(second, a, b)) isDouble[second - 1] = isDouble[second] = true;
    }
  };
  along(Lines::rowsOf(image.grid), doubles.rows);
  along(Lines::columnsOf(image.grid), doubles.columns);
}

using Beside = std::pair<double, double>;

}  // namespace

void DoublePixels::addKnown(const LineNumbers& lines) {
  for (const size_t row : lines.rows) rows.at(row) = true;
  for (const size_t column : lines.columns) columns.at(column) = true;
}

void DoublePixels::addFromResponse(const Image& response) {
  const auto isLarger = [](Beside line) { return line.first > 1.3 * line.second && line.first < 3.6 * line.second; };
  addPairs(response, *this, [&](size_t, Beside a, Beside b) { return isLarger(a) && isLarger(b); });
}

void DoublePixels::addFromDark(const Image& dark) {
  addPairs(dark, *this, [](size_t second, Beside a, Beside b) {
    const auto [less, more] = std::minmax({a.first - a.second, b.first - b.second});
    return second % kChipSide == 0 && less > 0.3 * more;
  });
}

}  // namespace fiducial::maps
