#include "masks/mask.hpp"

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "support/parallel.hpp"

namespace fiducial::cpu {
namespace {

constexpr size_t kLargestRadius = 254;

// Without a bitmap, the mask itself stands in for it: it is nonzero wherever it is in a layer.
const uint8_t* bitmapOf(const Selection& selection) {
  return selection.within.empty() ? selection.mask.data() : selection.within.data();
}

// Each pixel's distance to the nearest source in its own row, up to 255.
void measureRow(const uint8_t* bitmap, size_t columns, bool ofZeros, uint8_t* distances) {
  int distance = 255;
  for (size_t i = 0; i < columns; ++i) {
    distance = (bitmap[i] == 0) == ofZeros ? 0 : std::min(distance + 1, 255);
    distances[i] = static_cast<uint8_t>(distance);
  }
  for (size_t i = columns; i-- > 0;) {
    distance = std::min<int>(distance + 1, distances[i]);
    distances[i] = static_cast<uint8_t>(distance);
  }
}

FIDUCIAL_VECTORISED void markWithin(const uint8_t* distances, size_t columns, uint8_t reach, uint8_t* into) {
#pragma omp simd
  for (size_t i = 0; i < columns; ++i) into[i] |= distances[i] <= reach;
}

}  // namespace

FIDUCIAL_VECTORISED void paintSelection(std::span<uint8_t> mask, const Selection& where, Paint paint) {
  const uint8_t* source = where.mask.data();
  const uint8_t* within = bitmapOf(where);
  const uint8_t layers = where.layers;
  const uint8_t except = where.except;
  uint8_t* target = mask.data();
  const size_t count = mask.size();
#pragma omp simd
  for (size_t i = 0; i < count; ++i) {
    const bool isChosen = ((source[i] & layers) != 0) & ((source[i] & except) == 0) & (within[i] != 0);
    const uint8_t chosen = isChosen ? 0xFF : 0;
    target[i] = static_cast<uint8_t>((target[i] & ~(paint.clear & chosen)) | (paint.set & chosen));
  }
}

void paintSpans(std::span<uint8_t> mask, std::span<const uint32_t> spans, Paint paint) {
  for (size_t i = 0; i + 1 < spans.size(); i += 2) {
    if (spans[i] > spans[i + 1] || spans[i + 1] > mask.size()) throw std::out_of_range("a span leaves the mask");
    for (uint8_t& pixel : mask.subspan(spans[i], spans[i + 1] - spans[i])) {
      pixel = static_cast<uint8_t>((pixel & ~paint.clear) | paint.set);
    }
  }
}

FIDUCIAL_VECTORISED size_t countSelection(const Selection& selection) {
  const uint8_t* mask = selection.mask.data();
  const uint8_t* within = bitmapOf(selection);
  const uint8_t layers = selection.layers;
  const uint8_t except = selection.except;
  uint32_t count = 0;
  for (size_t i = 0; i < selection.mask.size(); ++i) {
    count += ((mask[i] & layers) != 0) & ((mask[i] & except) == 0) & (within[i] != 0);
  }
  return count;
}

std::array<size_t, 256> countCombinations(std::span<const uint8_t> mask) {
  constexpr size_t kRun = 32;
  std::array<size_t, 256> counts{};
  size_t at = 0;
  for (; at + kRun < mask.size(); at += kRun) {
    // Most runs are of one kind, and then equal themselves shifted by a pixel.
    if (std::memcmp(&mask[at], &mask[at + 1], kRun) == 0) {
      counts[mask[at]] += kRun;
    } else {
      for (const uint8_t layers : mask.subspan(at, kRun)) ++counts[layers];
    }
  }
  for (const uint8_t layers : mask.subspan(at)) ++counts[layers];
  return counts;
}

void spread(std::span<const uint8_t> bitmap, size_t columns, size_t radius, bool ofZeros, std::span<uint8_t> into) {
  if (radius > kLargestRadius) throw std::out_of_range("the radius is too large");
  const size_t rows = bitmap.size() / columns;
  std::vector<uint8_t> distances(bitmap.size());
  parallelRanges(rows, 64, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      measureRow(&bitmap[row * columns], columns, ofZeros, &distances[row * columns]);
    }
  });
  parallelRanges(rows, 64, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      std::fill_n(&into[row * columns], columns, 0);
      for (size_t other = row - std::min(row, radius); other < std::min(rows, row + radius + 1); ++other) {
        const double apart = static_cast<double>(other) - static_cast<double>(row);
        const double reach = std::sqrt(std::pow(static_cast<double>(radius) + 0.5, 2) - apart * apart);
        markWithin(&distances[other * columns], columns, static_cast<uint8_t>(reach), &into[row * columns]);
      }
    }
  });
}

}  // namespace fiducial::cpu
