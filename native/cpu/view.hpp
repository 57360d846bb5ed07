#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "support/sample_type.hpp"

namespace fiducial::cpu {

struct Image {
  FrameLayout layout;
  const std::byte* pixels = nullptr;
  std::span<const uint8_t> flags;
  uint8_t hiddenFlags = 0;  // Pixels with any of these have no value to show.
};

// The part of the image that the window shows, in pixels counted from the outer corner of the first one.
struct Viewport {
  double top = 0;
  double left = 0;
  double zoom = 1;  // Screen pixels to one image pixel.
  size_t width = 0;
  size_t height = 0;
};

enum class Scale { Linear, SquareRoot, Logarithmic };

// Colours are RGBA with red in the lowest byte.
struct Style {
  Scale scale = Scale::Linear;
  double low = 0;
  double high = 1;
  std::span<const uint32_t> ramp;         // From low to high. Empty shows only the flags.
  std::span<const uint32_t> flagColours;  // For each value of the flags; laid over the ramp by its alpha.
  std::span<const uint8_t> mask;
  std::span<const uint32_t> maskColours;  // The same for each value of the mask.
};

// Zoomed out, a screen pixel shows the largest value beneath it, so that hot pixels stay visible.
void renderView(const Image& image, const Viewport& viewport, const Style& style, std::span<uint32_t> screen);

// Display limits that leave out the few extreme values and every flagged pixel. Empty where all are flagged.
std::optional<std::array<double, 2>> automaticLimits(const Image& image);

}  // namespace fiducial::cpu
