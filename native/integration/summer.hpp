#pragma once

#include <cmath>

#include "devices/host_frames.hpp"
#include "integration/clipper.hpp"

namespace fiducial::integration {

// A segment's sums of divisors and of shares while all its pixels are valid.
struct Whole {
  float divisor;
  float count;
};

// Integrates N frames at once. Its slots serve all batches, since those are started one after another.
template <size_t N>
class Summer {
  using F = LaneFormulas<N>;
  using S = SegmentSums<N>;
  using Floats = typename Lanes<N>::Floats;
  using Sample = typename Strip<N>::Sample;
  using Band = typename Strip<N>::Band;
  using Sums = typename F::Sums;

 public:
  explicit Summer(const Task& task)
      : matrix_(task.matrix),
        divisor_(task.correction.divisor.data()),
        correct_(cpu::spanCorrector(task.correction)),
        sampleBytes_(sizeOf(task.correction.layout.type)),
        stride_(task.correction.stride),
        neighbours_(task.neighbours),
        slots_(matrix_.segments()),
        wholes_(task.frames > N ? matrix_.segments() : 0) {
    if (wholes_.data()) parallelFor(matrix_.tiles(), [&](size_t tile) { findWholes(tile); });
    if (task.clip) clipper_.emplace(task);
  }

  // `sums` are [frame][bin], and start at the first of the frames.
  void run(const cpu::HostFrames& input, const float* storedVariance, size_t batchStart, size_t first, size_t frames,
           BinSums* sums) {
    parallelFor(matrix_.tiles() / matrix_.tilesAcross, [&](size_t index) {
      static thread_local std::array<cpu::HostFrames::Scratch, N> decoded;
      const size_t top = index * TILE_ROWS;
      const size_t bottom = std::min<size_t>(top + TILE_ROWS, matrix_.rows);
      Band band{correct_,
                top,
                sampleBytes_,
                batchStart + first,
                frames,
                {},
                storedVariance ? storedVariance + first * stride_ : nullptr,
                stride_};
      for (size_t i = 0; i < frames; ++i) {
        band.pixels[i] = input.pixels(first + i, top * matrix_.columns, bottom * matrix_.columns, decoded[i]);
      }
      sumBand(band, index * matrix_.tilesAcross);
    });
    parallelRanges(matrix_.bins(), kBinsPerTask, [&](size_t begin, size_t end) { sumSlots(begin, end, frames, sums); });
    if (clipper_) clipper_->clip(frames, sums);
  }

 private:
  static constexpr size_t kBinsPerTask = 64;

  void sumBand(const Band& band, size_t firstTile) {
    static thread_local const auto strip = std::make_unique<Strip<N>>();
    for (size_t across = 0; across < matrix_.tilesAcross; across += Strip<N>::kTiles) {
      const size_t first = firstTile + across;
      const size_t end = first + std::min(Strip<N>::kTiles, matrix_.tilesAcross - across);
      if (matrix_.tileStarts[first] == matrix_.tileStarts[end]) continue;
      strip->load(band, matrix_, across * TILE_COLUMNS);
      for (size_t tile = first; tile < end; ++tile) {
        if (divisor_ && !wholes_.data()) prefetchDivisors(tile, band.top);
        if (!neighbours_.empty()) measureTile(tile, strip->tile(tile - first));
        sumTile(tile, strip->tile(tile - first));
        if (clipper_) clipper_->keep(tile, strip->tile(tile - first));
      }
    }
  }

  FIDUCIAL_VECTORISED void measureTile(size_t tile, Sample* samples) const {
    measureScatter<N>(neighbours_.subspan(tile * TILE_PIXELS, matrix_.order.counts[tile]), samples);
  }

  // The divisors of one tile.
  struct Divisors {
    const float* corner;
    size_t columns;

    float at(uint32_t place) const { return corner ? corner[ROW_OF(place) * columns + COLUMN_OF(place)] : 1.0F; }
  };

  Divisors divisorsOf(size_t tile) const {
    const size_t corner =
        tile / matrix_.tilesAcross * TILE_ROWS * matrix_.columns + tile % matrix_.tilesAcross * TILE_COLUMNS;
    return {divisor_ ? divisor_ + corner : nullptr, matrix_.columns};
  }

  // Entries visit them ring by ring, which would wait for the memory at each new row.
  [[gnu::always_inline]] inline void prefetchDivisors(size_t tile, size_t top) const {
    const float* corner = divisorsOf(tile).corner;
    for (size_t row = 0; row < std::min<size_t>(TILE_ROWS, matrix_.rows - top); ++row) {
      prefetch(corner + row * matrix_.columns, TILE_COLUMNS * sizeof(float));
    }
  }

  void findWholes(size_t tile) {
    const Divisors divisors = divisorsOf(tile);
    for (size_t segment = matrix_.tileStarts[tile]; segment < matrix_.tileStarts[tile + 1]; ++segment) {
      BinSums sums{};
      for (const uint32_t entry : S::entriesOf(matrix_, segment)) {
        sums = LaneFormulas<1>::addTerm(sums, {0, 0, divisors.at(PLACE_OF(entry)), S::shareOf(entry)});
      }
      wholes_[segment] = {sums.divisor, sums.count};
    }
  }

  // Nearly all segments have only valid pixels, and then half of their sums are known. An invalid one shows as NaN.
  [[gnu::always_inline]] inline bool sumAsValid(size_t segment, const Sample* samples, Sums& result) const {
    const std::span<const uint32_t> entries = S::entriesOf(matrix_, segment);
    // Converted all at once, a share then costs only a load.
    float shares[LONGEST_SEGMENT];
#pragma omp simd
    for (size_t i = 0; i < entries.size(); ++i) shares[i] = S::shareOf(entries[i]);
    Sums sums{};
    for (size_t quad = 0; quad < entries.size(); quad += ENTRIES_PER_QUAD) {
#pragma GCC unroll 4
      for (size_t i = 0; i < ENTRIES_PER_QUAD; ++i) {
        const Sample& sample = samples[PLACE_OF(entries[quad + i])];
        sums = F::addTerm(sums, {sample.signal, sample.variance, Floats{}, S::inAllLanes(shares[quad + i])});
      }
    }
    result = {sums.signal, sums.variance, S::inAllLanes(wholes_[segment].divisor),
              S::inAllLanes(wholes_[segment].count), Floats{}};
    float all = 0;
    for (size_t i = 0; i < N; ++i) all += S::lane(result.signal, i);
    return std::isfinite(all);
  }

  [[gnu::always_inline]] inline Sums sumSegment(size_t segment, const Sample* samples, Divisors divisors) const {
    const typename F::Window open{};
    Sums sums{};
    for (const uint32_t entry : S::entriesOf(matrix_, segment)) {
      const Sample& sample = samples[PLACE_OF(entry)];
      const Floats divisor = S::inAllLanes(divisors.at(PLACE_OF(entry)));
      sums = F::addInPass(PASS_ALL, sums, {sample.signal, sample.variance, divisor, S::inAllLanes(S::shareOf(entry))},
                          open, {});
    }
    return sums;
  }

  FIDUCIAL_VECTORISED void sumTile(size_t tile, const Sample* samples) {
    const Divisors divisors = divisorsOf(tile);
    for (size_t segment = matrix_.tileStarts[tile]; segment < matrix_.tileStarts[tile + 1]; ++segment) {
      Sums& slot = slots_[matrix_.slots[segment]];
      __builtin_prefetch(&slot.signal, 1);
      __builtin_prefetch(&slot.divisor, 1);
      __builtin_prefetch(&slot.saturated, 1);
      Sums sums;
      const bool isValid = wholes_.data() && sumAsValid(segment, samples, sums);
      slot = isValid ? sums : sumSegment(segment, samples, divisors);
    }
  }

  FIDUCIAL_VECTORISED void sumSlots(size_t begin, size_t end, size_t frames, BinSums* into) const {
    for (size_t bin = begin; bin < end; ++bin) {
      const auto slots =
          slots_.span().subspan(matrix_.binStarts[bin], matrix_.binStarts[bin + 1] - matrix_.binStarts[bin]);
      S::total(slots, !neighbours_.empty(), frames, into + bin, matrix_.bins());
    }
  }

  const Matrix& matrix_;
  const float* divisor_;
  const cpu::SpanCorrector correct_;
  const size_t sampleBytes_;
  const size_t stride_;
  const std::span<const Ranked> neighbours_;
  Buffer<Sums> slots_;
  Buffer<Whole> wholes_;  // Empty for a job too short to earn them.
  std::optional<Clipper<N>> clipper_;
};

}  // namespace fiducial::integration
