#pragma once

#include "correct/corrector.hpp"

namespace fiducial::cpu {

std::unique_ptr<Corrector> makeCorrector(const Correction& correction);

}  // namespace fiducial::cpu
