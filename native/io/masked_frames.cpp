#include "io/masked_frames.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "codecs/byte_order.hpp"
#include "io/frame_reader.hpp"
#include "support/buffer.hpp"

namespace fiducial {
namespace {

using Bitmap = Buffer<uint8_t>;

Bitmap readBitmap(const OpenFrame& image, const FrameLayout& layout) {
  const Buffer<std::byte> stored(layout.bytes());
  try {
    image.source->read(image.index, stored.span());
  } catch (const CorruptData& cause) {
    throw CorruptData(std::string("its mask cannot be read (") + cause.what() + ")");
  }
  Bitmap bitmap(layout.pixels());
  withSampleType(layout.type, [&]<typename Bits>(Bits) {
    std::ranges::transform(samplesOf<Bits>(stored.span()), bitmap.data(), [](Bits bits) {
      if constexpr (std::is_integral_v<Bits>) return static_cast<uint16_t>(bits) != 0;
      return bits != 0;
    });
  });
  return bitmap;
}

class MaskReader {
 public:
  explicit MaskReader(const FrameMask& mask) : mask_(mask), reader_(mask.images) {}

  // Null where the mask is not for this frame.
  std::shared_ptr<const Bitmap> of(size_t frame) {
    const size_t inFile = frame + static_cast<size_t>(mask_.shift);
    if (mask_.channel && inFile % mask_.repeat != *mask_.channel) return nullptr;
    const FramePlan& images = mask_.images;
    if (images.frames() == 1) {
      if (const std::lock_guard held(mutex_); only_) return only_;
      // Reading may run other tasks on this thread, so the lock is not held meanwhile.
      auto bitmap = std::make_shared<const Bitmap>(readBitmap(FrameReader(images).openNext(1)[0], images.layout));
      const std::lock_guard held(mutex_);
      return only_ = bitmap;
    }
    return std::make_shared<const Bitmap>(readBitmap(open(inFile / mask_.repeat), images.layout));
  }

 private:
  OpenFrame open(size_t image) {
    if (image >= mask_.images.frames()) throw CorruptData("it has no mask");
    const std::lock_guard held(mutex_);
    reader_.seek(image);
    return reader_.openNext(1)[0];
  }

  const FrameMask& mask_;
  std::mutex mutex_;
  FrameReader reader_;
  std::shared_ptr<const Bitmap> only_;
};

void widen(std::span<std::byte> stored, SampleType type, std::span<int32_t> into) {
  withSampleType(type, [&]<typename Stored>(Stored) {
    if constexpr (sizeof(Stored) < sizeof(int32_t)) std::ranges::copy(samplesOf<Stored>(stored), into.begin());
  });
}

class MaskedReader final : public SourceReader {
 public:
  MaskedReader(std::shared_ptr<const MaskedFrames> frames, const FrameLayout& layout)
      : frames_(std::move(frames)),
        type_(layout.type),
        storedLayout_{frames_->storedType, layout.rows, layout.columns},
        stored_(openSource(frames_->stored, storedLayout_)) {
    if (type_ != storedLayout_.type && (type_ != SampleType::Int32 || sizeOf(storedLayout_.type) >= sizeOf(type_))) {
      throw std::invalid_argument("only narrower integers are widened, and only to int32");
    }
    for (const FrameMask& mask : frames_->masks) masks_.emplace_back(mask);
  }

  void read(size_t frame, std::span<std::byte> destination) const override {
    if (type_ == storedLayout_.type) {
      stored_->read(frame, destination);
    } else {
      const Buffer<std::byte> narrow(storedLayout_.bytes());
      stored_->read(frame, narrow.span());
      widen(narrow.span(), storedLayout_.type, samplesOf<int32_t>(destination));
    }
    for (MaskReader& mask : masks_) {
      if (const auto bitmap = mask.of(frame)) mark(bitmap->data(), destination);
    }
  }

 private:
  void mark(const uint8_t* __restrict isMasked, std::span<std::byte> frame) const {
    withSampleType(type_, [&]<typename Sample>(Sample) {
      const auto marker = static_cast<Sample>(frames_->marker);
      const std::span<Sample> pixels = samplesOf<Sample>(frame);
      for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = isMasked[i] ? marker : pixels[i];
    });
  }

  std::shared_ptr<const MaskedFrames> frames_;
  SampleType type_;
  FrameLayout storedLayout_;
  std::unique_ptr<SourceReader> stored_;
  mutable std::deque<MaskReader> masks_;
};

}  // namespace

std::unique_ptr<SourceReader> openMasked(std::shared_ptr<const MaskedFrames> frames, const FrameLayout& layout) {
  return std::make_unique<MaskedReader>(std::move(frames), layout);
}

}  // namespace fiducial
