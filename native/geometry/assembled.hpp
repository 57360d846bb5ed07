#pragma once

#include <cstdint>
#include <span>

#include "geometry/placement.hpp"
#include "support/parallel.hpp"

namespace fiducial::cpu {

// A grid of cells on a plane, onto which the sample projects the pixels.
// core/instrument/placement/screen.ts is the same in TypeScript.
struct Screen {
  size_t rows;
  size_t columns;
  Vector corner;  // The outer corner of its first cell.
  Vector rowStep;
  Vector columnStep;
  Vector normal;
  double distance;
  bool isStereographic;
  double leastCosine;  // A ray further from the normal is left out.
};

// In cells from the screen's corner. Where no pixel is on the screen, the least is above the most.
struct Reach {
  double leastRow;
  double mostRow;
  double leastColumn;
  double mostColumn;
};

// How far the pixels' corners reach, whatever the screen's size.
Reach reachOn(const Screen& screen, const Placement& placement);

// For each cell, the nearest pixel that holds its centre, or -1.
void fillShownPixels(const Screen& screen, const Placement& placement, std::span<int32_t> source);

// Sets to 1 each pixel that a covered cell shows, and each whose centre falls in such a cell.
void markPixelsUnder(const Screen& screen, const Placement& placement, std::span<const int32_t> source,
                     std::span<const uint8_t> covered, std::span<uint8_t> pixels);

template <typename Value>
void gather(std::span<const int32_t> source, std::span<const Value> values, Value empty, std::span<Value> cells) {
  parallelRanges(source.size(), size_t{1} << 17, [&](size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; ++cell) {
      const auto pixel = static_cast<size_t>(source[cell]);
      cells[cell] = pixel < values.size() ? values[pixel] : empty;
    }
  });
}

}  // namespace fiducial::cpu
