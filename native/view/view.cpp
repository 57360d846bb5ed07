#include "view/view.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/flags.h"
#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

struct Range {
  size_t begin = 0;
  size_t end = 0;

  bool operator==(const Range&) const = default;
};

// The image pixels behind each screen pixel along one axis: those whose centres it covers, or else the one under
// its own centre.
std::vector<Range> coverage(double origin, double zoom, size_t screenLength, size_t imageLength) {
  const auto inside = [&](double at) { return static_cast<size_t>(std::clamp(at, 0.0, double(imageLength))); };
  std::vector<Range> ranges(screenLength);
  for (size_t i = 0; i < screenLength; ++i) {
    const auto at = [&](double offset) { return origin + (static_cast<double>(i) + offset) / zoom; };
    ranges[i] = zoom >= 1 ? Range{inside(std::floor(at(0.5))), inside(std::floor(at(0.5)) + 1)}
                          : Range{inside(std::ceil(at(0) - 0.5)), inside(std::ceil(at(1) - 0.5))};
  }
  return ranges;
}

uint32_t blend(uint32_t below, uint32_t above, uint32_t alpha) {
  uint32_t result = 0xFF000000;
  for (int shift = 0; shift < 24; shift += 8) {
    result |= ((below >> shift & 255) * (255 - alpha) + (above >> shift & 255) * alpha) / 255 << shift;
  }
  return result;
}

// What lies under one screen row, column by column of the image.
struct Strip {
  Strip(size_t columns, size_t width)
      : value(columns),
        shown(columns),
        flags(columns),
        label(columns),
        labelled(columns),
        isMarked(columns),
        screenValue(width),
        screenIsMarked(width) {}

  std::vector<float> value;  // Reduced over the pixels that are shown; for the mean, their sum.
  std::vector<uint16_t> shown;
  std::vector<uint8_t> flags;  // Of pixels outside the mask, which has colours of its own.
  std::vector<uint8_t> label;
  std::vector<uint16_t> labelled;
  std::vector<uint8_t> isMarked;  // Whether its colour may be other than its value's.

  // The same, for each pixel of the screen row.
  std::vector<float> screenValue;
  std::vector<uint32_t> screenIsMarked;
};

template <Reduction reduction>
constexpr float kNothing = reduction == Reduction::Largest ? -INFINITY : 0.0F;

template <Reduction reduction>
inline float combine(float a, float b) {
  if constexpr (reduction == Reduction::Mean) return a + b;
  if constexpr (reduction == Reduction::Largest) return b > a ? b : a;
  return std::abs(b) > std::abs(a) ? b : a;
}

template <typename Pixel, Reduction reduction>
FIDUCIAL_VECTORISED void collapseRows(const Image& image, const uint8_t* allLabels, Range rows, Range columns,
                                      Strip& strip) {
  const size_t count = columns.end - columns.begin;
  const uint8_t hidden = image.hiddenFlags;
  float* reduced = strip.value.data() + columns.begin;
  uint16_t* shown = strip.shown.data() + columns.begin;
  uint8_t* anyFlags = strip.flags.data() + columns.begin;
  uint8_t* topLabel = strip.label.data() + columns.begin;
  uint16_t* labelled = strip.labelled.data() + columns.begin;
  std::fill_n(reduced, count, kNothing<reduction>);
  std::fill_n(shown, count, 0);
  std::fill_n(anyFlags, count, 0);
  std::fill_n(topLabel, count, 0);
  std::fill_n(labelled, count, 0);
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const size_t start = row * image.layout.columns + columns.begin;
    const Pixel* pixels = reinterpret_cast<const Pixel*>(image.pixels) + start;
    const uint8_t* flags = image.flags.data() + start;
    const uint8_t* labels = allLabels + start;
#pragma omp simd
    for (size_t i = 0; i < count; ++i) {
      const auto value = static_cast<float>(pixels[i]);
      const uint8_t flag = flags[i];
      const uint8_t label = labels[i];
      const bool isShown = ((flag & hidden) == 0) & (value == value);
      reduced[i] = combine<reduction>(reduced[i], isShown ? value : kNothing<reduction>);
      shown[i] = static_cast<uint16_t>(shown[i] + isShown);
      anyFlags[i] |= (flag & FLAG_MASKED) ? uint8_t{0} : flag;
      topLabel[i] = label > topLabel[i] ? label : topLabel[i];
      labelled[i] = static_cast<uint16_t>(labelled[i] + (label != 0));
    }
  }
  uint8_t* isMarked = strip.isMarked.data() + columns.begin;
#pragma omp simd
  for (size_t i = 0; i < count; ++i) isMarked[i] = (shown[i] == 0) | (anyFlags[i] != 0) | (topLabel[i] != 0);
}

// Where each value lies on the ramp.
FIDUCIAL_VECTORISED void placeOnRamp(std::span<const float> values, const Style& style, uint32_t* places) {
  const double low = style.low;
  const double perValue = 1 / (style.high - style.low);
  const auto lastColour = static_cast<float>(style.ramp.size() - 1);
#pragma omp simd
  for (size_t x = 0; x < values.size(); ++x) {
    const auto share = static_cast<float>((values[x] - low) * perValue);
    const float level = std::sqrt(share > 0 ? (share < 1 ? share : 1) : 0);
    places[x] = static_cast<uint32_t>(static_cast<int>(level * lastColour + 0.5F));
  }
}

// For a block that may have no value, a mask or flags.
uint32_t markedColour(uint32_t colour, const Strip& strip, size_t rows, Range columns, const Style& style) {
  uint32_t shown = 0;
  uint32_t labelled = 0;
  uint8_t flags = 0;
  uint8_t label = 0;
#pragma GCC unroll 1
  for (size_t i = columns.begin; i < columns.end; ++i) {
    shown += strip.shown[i];
    labelled += strip.labelled[i];
    flags |= strip.flags[i];
    label = std::max(label, strip.label[i]);
  }
  if (!shown) colour = style.noValue;
  if (labelled) {
    // A partly masked block is tinted in proportion, so that scattered bad pixels do not hide the image.
    const uint32_t tint = style.labelColours[label];
    const size_t pixels = rows * (columns.end - columns.begin);
    colour = blend(colour, tint, static_cast<uint32_t>(size_t{tint >> 24} * labelled / pixels));
  }
  return flags ? blend(colour, style.flagColours[flags], style.flagColours[flags] >> 24) : colour;
}

template <Reduction reduction>
void colourLine(Strip& strip, size_t rows, std::span<const Range> columns, const Style& style, uint32_t* line) {
  for (size_t x = 0; x < columns.size(); ++x) {
    float value = kNothing<reduction>;
    uint32_t shown = 0;
    const size_t begin = columns[x].begin;
    const size_t end = columns[x].end;
    uint32_t isMarked = begin == end;
#pragma GCC unroll 1
    for (size_t i = begin; i < end; ++i) {
      value = combine<reduction>(value, strip.value[i]);
      isMarked |= strip.isMarked[i];
      if (reduction == Reduction::Mean) shown += strip.shown[i];
    }
    strip.screenValue[x] = reduction == Reduction::Mean ? value / static_cast<float>(shown) : value;
    strip.screenIsMarked[x] = isMarked;
  }
  placeOnRamp(strip.screenValue, style, line);
  for (size_t x = 0; x < columns.size(); ++x) {
    const uint32_t colour = style.ramp[line[x]];
    line[x] = !strip.screenIsMarked[x]             ? colour
              : columns[x].begin == columns[x].end ? 0
                                                   : markedColour(colour, strip, rows, columns[x], style);
  }
}

template <Reduction reduction>
void render(const Image& image, const Viewport& viewport, const Style& style, std::span<uint32_t> screen) {
  const std::vector<Range> rows = coverage(viewport.top, viewport.zoom, viewport.height, image.layout.rows);
  const std::vector<Range> columns = coverage(viewport.left, viewport.zoom, viewport.width, image.layout.columns);
  const Range visible{columns.front().begin, columns.back().end};
  parallelRanges(viewport.height, 32, [&](size_t begin, size_t end) {
    Strip strip(image.layout.columns, viewport.width);
    for (size_t y = begin; y < end; ++y) {
      uint32_t* line = &screen[y * viewport.width];
      if (rows[y].begin == rows[y].end) continue;
      if (y > begin && rows[y] == rows[y - 1]) {
        std::copy_n(line - viewport.width, viewport.width, line);
        continue;
      }
      withSampleType(image.layout.type, [&](auto sample) {
        using Pixel = decltype(sample);
        collapseRows<Pixel, reduction>(image, style.labels.data(), rows[y], visible, strip);
      });
      colourLine<reduction>(strip, rows[y].end - rows[y].begin, columns, style, line);
    }
  });
}

}  // namespace

void renderView(const Image& image, const Viewport& viewport, const Style& style, std::span<uint32_t> screen) {
  if (style.reduction == Reduction::Largest) render<Reduction::Largest>(image, viewport, style, screen);
  if (style.reduction == Reduction::Mean) render<Reduction::Mean>(image, viewport, style, screen);
  if (style.reduction == Reduction::FurthestFromZero) {
    render<Reduction::FurthestFromZero>(image, viewport, style, screen);
  }
}

}  // namespace fiducial::cpu
