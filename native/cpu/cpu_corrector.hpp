#pragma once

#include "pipeline/corrector.hpp"

namespace fiducial::cpu {

std::unique_ptr<Corrector> makeCorrector(const Correction& correction);

}  // namespace fiducial::cpu
