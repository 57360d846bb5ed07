#include "io/components.hpp"
#include "io/file_readers.hpp"
#include "io/hdf5_frames.hpp"
#include "io/masked_frames.hpp"
#include "io/stacked_frames.hpp"
#include "io/tiff.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

class MemoryReader final : public SourceReader {
 public:
  explicit MemoryReader(const MemorySource& source) : frames_(source.frames) {}

  void read(size_t frame, std::span<std::byte> destination) const override {
    if ((frame + 1) * destination.size() > frames_.size()) throw std::out_of_range("no such frame in memory");
    parallelCopy(destination.data(), &frames_[frame * destination.size()], destination.size());
  }

 private:
  std::span<const std::byte> frames_;
};

class ComponentReader final : public SourceReader {
 public:
  ComponentReader(std::unique_ptr<SourceReader> stored, const Component& component, const FrameLayout& layout)
      : stored_(std::move(stored)), component_(component), layout_(layout) {}

  void read(size_t frame, std::span<std::byte> destination) const override {
    const Buffer<std::byte> samples(layout_.pixels() * component_.samples);
    stored_->read(frame, samples.span());
    cpu::splitComponent(samples.span(), component_, layout_.type, destination);
  }

  const SourceReader* interleaved() const override { return stored_.get(); }

 private:
  std::unique_ptr<SourceReader> stored_;
  Component component_;
  FrameLayout layout_;
};

std::unique_ptr<SourceReader> openStored(const FrameStretch& stretch, const FrameLayout& layout) {
  if (const auto* raw = std::get_if<RawSource>(&stretch.source))
    return openRaw(stretch.file, *raw, layout, stretch.count > 1);
  if (const auto* encoded = std::get_if<EncodedSource>(&stretch.source)) return openEncoded(stretch.file, *encoded);
  if (const auto* tiled = std::get_if<TiledSource>(&stretch.source))
    return openTiles(*tiled, layout, stretch.count > 1);
  if (const auto* dataset = std::get_if<Hdf5Source>(&stretch.source))
    return hdf5::openFrames(stretch.file, *dataset, layout);
  if (const auto* page = std::get_if<TiffSource>(&stretch.source)) return tiff::openFrames(stretch.file, *page, layout);
  if (const auto* stack = std::get_if<StackedSource>(&stretch.source))
    return openStack(*stack, layout, stretch.count > 1);
  if (const auto* masked = std::get_if<MaskedSource>(&stretch.source)) return openMasked(*masked, layout);
  return std::make_unique<MemoryReader>(std::get<MemorySource>(stretch.source));
}

}  // namespace

std::unique_ptr<SourceReader> openSource(const FrameStretch& stretch, const FrameLayout& layout) {
  auto stored = openStored(stretch, stretch.storedLayout(layout));
  if (!stretch.component) return stored;
  return std::make_unique<ComponentReader>(std::move(stored), *stretch.component, layout);
}

}  // namespace fiducial
