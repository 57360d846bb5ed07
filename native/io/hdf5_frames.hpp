#pragma once

#include <memory>

#include "io/frame_plan.hpp"

namespace fiducial::hdf5 {

std::unique_ptr<SourceReader> openFrames(const std::string& file, const Hdf5Source& source, const FrameLayout& layout);

}  // namespace fiducial::hdf5
