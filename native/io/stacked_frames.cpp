#include "io/stacked_frames.hpp"

#include "io/frame_reader.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

class StackReader final : public SourceReader {
 public:
  StackReader(const StackedSource& source, const FrameLayout& layout, bool keepsOpen)
      : panels_(source.panels), ofPanel_{layout.type, layout.rows / panels_.size(), layout.columns} {
    for (const FrameStretch& panel : panels_)
      kept_.push_back(keepsOpen && panel.count > 0 ? openSource(panel, ofPanel_) : nullptr);
  }

  void read(size_t frame, std::span<std::byte> destination) const override {
    parallelFor(panels_.size(),
                [&](size_t i) { readPanel(i, frame, destination.subspan(i * ofPanel_.bytes(), ofPanel_.bytes())); });
  }

 private:
  void readPanel(size_t i, size_t frame, std::span<std::byte> rows) const {
    const FrameStretch& panel = panels_[i];
    if (panel.count == 0) return std::fill(rows.begin(), rows.end(), std::byte{0});
    const OpenFrame opened{kept_[i] ? kept_[i] : openSource(panel, ofPanel_), &panel, panel.first + frame};
    try {
      opened.source->read(opened.index, rows);
    } catch (const CorruptData& cause) {
      // The caller would blame the first panel's file.
      throw opened.damaged(cause.what());
    }
  }

  std::vector<FrameStretch> panels_;
  FrameLayout ofPanel_;
  std::vector<std::shared_ptr<const SourceReader>> kept_;
};

}  // namespace

std::unique_ptr<SourceReader> openStack(const StackedSource& source, const FrameLayout& layout, bool keepsOpen) {
  return std::make_unique<StackReader>(source, layout, keepsOpen);
}

}  // namespace fiducial
