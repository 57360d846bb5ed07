#pragma once

#include "integration/clipping.hpp"
#include "integration/segment_sums.hpp"
#include "support/past_caches.hpp"

namespace fiducial::integration {

// Clips N frames on the CPU. It keeps their corrected pixels and goes through them bin by bin, so that all of a bin's
// passes find them in the cache, and each bin takes only the rounds that it needs.
template <size_t N>
class Clipper {
  using S = SegmentSums<N>;
  using F = LaneFormulas<N>;
  using Sample = typename S::Sample;
  using Sums = typename S::Sums;

 public:
  explicit Clipper(const Task& task)
      : matrix_(task.matrix),
        cut_(task.cut<typename F::Cut>()),
        samples_(matrix_.tiles() * TILE_PIXELS * 2 * N),
        divisors_(matrix_.tiles() * TILE_PIXELS),
        sources_(matrix_.segments()) {
    parallelFor(matrix_.tiles(), [&](size_t tile) { layOut(tile, task.correction.divisor.data()); });
  }

  // From any thread.
  void keep(size_t tile, const Sample* samples) const {
    copyPastCaches(reinterpret_cast<std::byte*>(samplesOf(tile)), reinterpret_cast<const std::byte*>(samples),
                   TILE_PIXELS * sizeof(Sample));
    finishCopiesPastCaches();
  }

  // `sums` are [frame][bin], and come in with all valid pixels.
  void clip(size_t frames, BinSums* sums) const {
    // Neighbouring bins share pixels, so a task takes several.
    const size_t grain = std::clamp<size_t>(matrix_.bins() / (8 * threadCount()), 1, 256);
    parallelRanges(matrix_.bins(), grain, [&](size_t begin, size_t end) {
      ClippingRounds rounds;
      std::vector<Sums> slots;
      std::array<BinSums, N> own;
      std::array<BinSums, N> ofPass;
      for (size_t bin = begin; bin < end; ++bin) {
        const auto sources =
            sources_.span().subspan(matrix_.binStarts[bin], matrix_.binStarts[bin + 1] - matrix_.binStarts[bin]);
        if (sources.empty()) continue;
        slots.resize(sources.size());
        for (size_t frame = 0; frame < frames; ++frame) own[frame] = sums[frame * matrix_.bins() + bin];
        rounds.run(std::span(own).first(frames), [&](int pass, std::span<const BinWindow> windows) {
          sumBin(pass, sources, windows, slots, ofPass.data());
          return ofPass.data();
        });
        for (size_t frame = 0; frame < frames; ++frame) sums[frame * matrix_.bins() + bin] = own[frame];
      }
    });
  }

 private:
  // Where a slot's pixels are.
  struct Source {
    uint32_t tile;
    uint32_t segment;
  };

  // A Sample's own alignment is more than a Buffer promises for a small block.
  struct Kept {
    typename S::Floats signal;
    typename S::Floats variance;
  };

  Kept* samplesOf(size_t tile) const { return reinterpret_cast<Kept*>(samples_.data()) + tile * TILE_PIXELS; }

  void layOut(size_t tile, const float* divisor) const {
    const size_t top = tile / matrix_.tilesAcross * TILE_ROWS;
    const size_t left = tile % matrix_.tilesAcross * TILE_COLUMNS;
    for (size_t row = 0; row < std::min<size_t>(TILE_ROWS, matrix_.rows - top); ++row) {
      for (size_t column = 0; column < std::min<size_t>(TILE_COLUMNS, matrix_.columns - left); ++column) {
        divisors_[tile * TILE_PIXELS + PLACE_IN_TILE(row, column)] =
            divisor ? divisor[(top + row) * matrix_.columns + left + column] : 1;
      }
    }
    for (uint32_t segment = matrix_.tileStarts[tile]; segment < matrix_.tileStarts[tile + 1]; ++segment) {
      sources_[matrix_.slots[segment]] = {static_cast<uint32_t>(tile), segment};
    }
  }

  // Meanwhile it fetches the pixels of the segment that comes next.
  template <int Pass, bool IsMeasured>
  [[gnu::always_inline]] inline void sumSegments(std::span<const Source> sources, const typename F::Window& window,
                                                 std::span<Sums> slots) const {
    const typename F::Cut cut{cut_.sigmas, IsMeasured};
    for (size_t slot = 0; slot < sources.size(); ++slot) {
      const auto [tile, segment] = sources[slot];
      const Kept* samples = samplesOf(tile);
      const float* divisors = &divisors_[tile * size_t{TILE_PIXELS}];
      const std::span<const uint32_t> entries = S::entriesOf(matrix_, segment);
      if (Pass == PASS_SCATTER) fetchAhead(sources, slot);
      float shares[LONGEST_SEGMENT];
#pragma omp simd
      for (size_t i = 0; i < entries.size(); ++i) shares[i] = S::shareOf(entries[i]);
      Sums sums{};
      for (size_t i = 0; i < entries.size(); ++i) {
        const uint32_t place = PLACE_OF(entries[i]);
        const typename F::Term term{samples[place].signal, samples[place].variance, S::inAllLanes(divisors[place]),
                                    S::inAllLanes(shares[i])};
        sums = F::addInPass(Pass, sums, term, window, cut);
      }
      slots[slot] = Pass == PASS_SCATTER ? Sums{{}, sums.variance, sums.divisor, {}, {}} : sums;
    }
  }

  [[gnu::always_inline]] inline void fetchAhead(std::span<const Source> sources, size_t slot) const {
    if (slot + 2 < sources.size()) {
      const std::span<const uint32_t> later = S::entriesOf(matrix_, sources[slot + 2].segment);
      prefetch(later.data(), later.size_bytes());
    }
    if (slot + 1 >= sources.size()) return;
    const Kept* samples = samplesOf(sources[slot + 1].tile);
    for (const uint32_t entry : S::entriesOf(matrix_, sources[slot + 1].segment))
      __builtin_prefetch(&samples[PLACE_OF(entry)], 0, 2);
  }

  FIDUCIAL_VECTORISED void sumBin(int pass, std::span<const Source> sources, std::span<const BinWindow> windows,
                                  std::span<Sums> slots, BinSums* into) const {
    typename F::Window window{};
    for (size_t frame = 0; frame < windows.size(); ++frame) {
      S::lane(window.centre, frame) = windows[frame].centre;
      S::lane(window.spread, frame) = windows[frame].spread;
      S::lane(window.mean, frame) = windows[frame].mean;
    }
    if (pass == PASS_SCATTER) {
      cut_.isMeasured ? sumSegments<PASS_SCATTER, true>(sources, window, slots)
                      : sumSegments<PASS_SCATTER, false>(sources, window, slots);
    } else {
      cut_.isMeasured ? sumSegments<PASS_KEPT, true>(sources, window, slots)
                      : sumSegments<PASS_KEPT, false>(sources, window, slots);
    }
    S::total(slots, cut_.isMeasured && pass == PASS_KEPT, windows.size(), into, 1);
  }

  const Matrix& matrix_;
  const typename F::Cut cut_;
  Buffer<float> samples_;   // [tile][place], each a Kept.
  Buffer<float> divisors_;  // [tile][place]
  Buffer<Source> sources_;  // By slot.
};

}  // namespace fiducial::integration
