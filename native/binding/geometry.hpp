#pragma once

#include "binding/values.hpp"
#include "geometry/placement.hpp"

namespace fiducial::binding {

// The result views the arrays of the distortion and the surfaces, so `fields`, or a job that holds it, must outlive it.
cpu::Placement placementFrom(const Fields& fields);

}  // namespace fiducial::binding
