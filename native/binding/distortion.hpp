#pragma once

#include "binding/values.hpp"
#include "warp/displacement.hpp"

namespace fiducial::binding {

Napi::Object pointOf(Napi::Env env, warp::Point point);
// From `rows` and `columns`.
warp::Box frameFrom(const Fields& fields);
// Throws unless the box has pixels and lies in the frame.
warp::Box boxFrom(const Fields& fields, const warp::Box& frame);
// From `distortion`, which may be absent.
warp::Displacement displacementFrom(const Fields& fields, const warp::Box& frame);

}  // namespace fiducial::binding
