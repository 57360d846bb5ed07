#pragma once

#include <cstring>

#include "cpu/correct_span.hpp"
#include "integration/formulas.hpp"
#include "integration/matrix.hpp"
#include "support/parallel.hpp"

namespace fiducial::integration {

// The corrected pixels of some tiles side by side, in N frames, with each pixel's frames next to each other.
// One multiplication then applies a share to all of them.
template <size_t N>
class Strip {
 public:
  using Floats = typename Lanes<N>::Floats;

  static constexpr size_t kTiles = 4;
  static constexpr size_t kColumns = kTiles * TILE_COLUMNS;

  struct alignas(2 * sizeof(Floats)) Sample {
    Floats signal;
    Floats variance;
  };

  // The raw frames that go into the lanes.
  struct Frames {
    const cpu::SpanCorrector& correct;
    const std::byte* first;
    size_t frameBytes;
    size_t sampleBytes;
    size_t count;
  };

  const Sample* tile(size_t index) const { return tiles_[index]; }

  FIDUCIAL_VECTORISED void load(const Frames& frames, const Matrix& matrix, size_t top, size_t left) {
    const size_t columns = std::min(kColumns, matrix.columns - left);
    const size_t rows = std::min<size_t>(TILE_ROWS, matrix.rows - top);
    for (size_t row = 0; row < rows; ++row) {
      const size_t begin = (top + row) * matrix.columns + left;
      for (size_t lane = 0; lane < frames.count; ++lane) {
        const std::byte* frame = frames.first + lane * frames.frameBytes;
        // The pieces are too short and too many for the processor to see them coming.
        if (row + 1 < rows)
          prefetch(frame + (begin + matrix.columns) * frames.sampleBytes, columns * frames.sampleBytes);
        frames.correct(frame, begin, begin + columns, {.value = signal_[lane], .variance = variance_[lane]});
      }
      for (size_t column = 0; column < columns; column += N) {
        Sample* into = &tiles_[column / TILE_COLUMNS][row * TILE_COLUMNS + column % TILE_COLUMNS];
        Floats turned[N];
        transpose(signal_, column, turned);
        for (size_t i = 0; i < N; ++i) into[i].signal = turned[i];
        transpose(variance_, column, turned);
        for (size_t i = 0; i < N; ++i) into[i].variance = turned[i];
      }
    }
  }

 private:
  [[gnu::always_inline]] static inline void prefetch(const std::byte* start, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(start + offset);
  }

  // Turns N pixels of N frames into N frames of N pixels, in the steps for which AVX has single instructions.
  [[gnu::always_inline]] static inline void transpose(const float (&rows)[N][kColumns], size_t column, Floats* turned) {
    if constexpr (N == 1) {
      turned[0] = rows[0][column];
    } else {
      Floats pairs[N];
      Floats fours[N];
#pragma GCC unroll 4
      for (size_t i = 0; i < N; i += 2) {
        Floats a;
        Floats b;
        std::memcpy(&a, &rows[i][column], sizeof a);
        std::memcpy(&b, &rows[i + 1][column], sizeof b);
        pairs[i] = Floats{a[0], b[0], a[1], b[1], a[4], b[4], a[5], b[5]};
        pairs[i + 1] = Floats{a[2], b[2], a[3], b[3], a[6], b[6], a[7], b[7]};
      }
#pragma GCC unroll 4
      for (size_t i = 0; i < N; i += 2) {
        const Floats a = pairs[i / 4 * 4 + i % 4 / 2];
        const Floats b = pairs[i / 4 * 4 + i % 4 / 2 + 2];
        fours[i] = Floats{a[0], a[1], b[0], b[1], a[4], a[5], b[4], b[5]};
        fours[i + 1] = Floats{a[2], a[3], b[2], b[3], a[6], a[7], b[6], b[7]};
      }
#pragma GCC unroll 4
      for (size_t i = 0; i < N / 2; ++i) {
        const Floats a = fours[i];
        const Floats b = fours[i + 4];
        turned[i] = Floats{a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]};
        turned[i + 4] = Floats{a[4], a[5], a[6], a[7], b[4], b[5], b[6], b[7]};
      }
    }
  }

  Sample tiles_[kTiles][TILE_PIXELS]{};
  alignas(64) float signal_[N][kColumns]{};
  alignas(64) float variance_[N][kColumns]{};
};

}  // namespace fiducial::integration
