#pragma once

#include <cstdint>
#include <span>

#include "support/sample_type.hpp"

namespace fiducial::cpu {

struct Image {
  FrameLayout layout;
  const std::byte* pixels = nullptr;
  std::span<const uint8_t> flags;
  uint8_t hiddenFlags = 0;  // Pixels with any of these have no value.
};

// The part of the image that the window shows, in pixels counted from the outer corner of the first one.
struct Viewport {
  double top = 0;
  double left = 0;
  double zoom = 1;  // Screen pixels to one image pixel.
  size_t width = 0;
  size_t height = 0;
};

// What a screen pixel shows of the values beneath it.
enum class Reduction { Largest, Mean, FurthestFromZero };

// Colours are RGBA with red in the lowest byte.
struct Style {
  Reduction reduction = Reduction::Largest;
  double low = 0;
  double high = 1;
  // Indexed by the square root of a value's share of the way from low to high, which leaves a logarithmic scale
  // enough entries at its low end.
  std::span<const uint32_t> ramp;
  uint32_t noValue = 0;
  std::span<const uint32_t> flagColours;   // For each value of the flags; laid over the ramp by its alpha.
  std::span<const uint8_t> labels;         // Each pixel's mask layer, or 0. Of several, the highest gives the colour.
  std::span<const uint32_t> labelColours;  // For each label.
};

void renderView(const Image& image, const Viewport& viewport, const Style& style, std::span<uint32_t> screen);

}  // namespace fiducial::cpu
