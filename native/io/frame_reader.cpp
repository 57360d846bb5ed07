#include "io/frame_reader.hpp"

#include "support/parallel.hpp"

namespace fiducial {

Error OpenFrame::damaged(const std::string& cause) const {
  return unreadable(stretch->file, "frame " + std::to_string(index) + " of this file is damaged: " + cause + ".");
}

void forEachFrame(std::span<const OpenFrame> frames, const std::function<void(size_t)>& task) {
  parallelFor(frames.size(), [&](size_t i) {
    try {
      task(i);
    } catch (const CorruptData& cause) {
      throw frames[i].damaged(cause.what());
    }
  });
}

void decodeFrames(std::span<const OpenFrame> frames, const FrameLayout& layout, std::byte* destination, size_t stride) {
  forEachFrame(frames,
               [&](size_t i) { frames[i].source->read(frames[i].index, {destination + i * stride, layout.bytes()}); });
}

void FrameReader::seek(size_t frame) {
  next_ = frame;
  while (stretchStart_ > frame) {
    stretchStart_ -= plan_.stretches[--stretch_].count;
    source_.reset();
  }
}

const FrameStretch& FrameReader::openStretch() {
  while (next_ >= stretchStart_ + plan_.stretches.at(stretch_).count) {
    stretchStart_ += plan_.stretches[stretch_++].count;
    source_.reset();
  }
  if (!source_) source_ = openSource(plan_.stretches[stretch_], plan_.layout);
  return plan_.stretches[stretch_];
}

FrameReader FrameReader::split(size_t frames) {
  openStretch();
  FrameReader part = *this;
  next_ += frames;
  return part;
}

std::vector<OpenFrame> FrameReader::openNext(size_t frames) {
  std::vector<OpenFrame> opened;
  while (opened.size() < frames) {
    const FrameStretch& stretch = openStretch();
    opened.push_back({source_, &stretch, stretch.first + next_++ - stretchStart_});
  }
  return opened;
}

}  // namespace fiducial
