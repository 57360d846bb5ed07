#pragma once

#include "binding/values.hpp"
#include "io/frame_plan.hpp"

namespace fiducial::binding {

// The decoder for an `Encoding` of electron/core/base/native/file-types.ts.
FrameDecoder decoderFrom(const Fields& encoding, const FrameLayout& layout);

}  // namespace fiducial::binding
