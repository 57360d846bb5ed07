#pragma once

#include "io/frame_plan.hpp"

namespace fiducial {

// Without `keepsOpen`, a panel's file is open only while it is read: a batch of single frames may have thousands.
std::unique_ptr<SourceReader> openStack(const StackedSource& source, const FrameLayout& layout, bool keepsOpen);

}  // namespace fiducial
