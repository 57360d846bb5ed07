#pragma once

#include "io/frame_plan.hpp"

// Readers of files that need no library. A file is open only while a frame is read, unless `keepsOpen`.
namespace fiducial {

std::unique_ptr<SourceReader> openRaw(const std::string& file, const RawSource& source, const FrameLayout& layout,
                                      bool keepsOpen);
std::unique_ptr<SourceReader> openEncoded(const std::string& file, const EncodedSource& source);
std::unique_ptr<SourceReader> openTiles(const TiledSource& source, const FrameLayout& layout, bool keepsOpen);

}  // namespace fiducial
