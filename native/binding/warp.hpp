#pragma once

#include "binding/values.hpp"
#include "warp/warpers.hpp"

namespace fiducial::binding {

// The result views the arrays that makeWarpTable gave, so `fields`, or a job that holds it, must outlive it.
warp::Table warpTableFrom(const Fields& fields, const FrameLayout& layout);

}  // namespace fiducial::binding
