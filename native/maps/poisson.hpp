#pragma once

#include <algorithm>
#include <cmath>

namespace fiducial::maps {

// How far `count` lies in a tail of the Poisson distribution, as the σ of a normal tail that is as unlikely;
// negative below the mean. This is the signed root of the deviance with half a count for continuity.
inline double poissonSigmas(double count, double mean) {
  if (std::abs(count - mean) <= 0.5) return 0;
  const double edge = std::max(count > mean ? count - 0.5 : count + 0.5, 1e-9);
  return std::copysign(std::sqrt(std::max(0.0, 2 * (edge * std::log(edge / mean) - (edge - mean)))), count - mean);
}

// The furthest count from the mean that is within `sigmas` of it: above the mean, or below for negative `sigmas`.
inline double poissonLimit(double mean, double sigmas) {
  double count = std::max(0.0, std::round(mean + sigmas * std::sqrt(mean) + sigmas * sigmas / 6));
  // The guess is right to a count or two, except for small means.
  if (mean > 1000) return count;
  const double outwards = sigmas > 0 ? 1 : -1;
  const auto isWithin = [&](double k) { return k >= 0 && outwards * poissonSigmas(k, mean) <= std::abs(sigmas); };
  while (!isWithin(count)) count -= outwards;
  while (isWithin(count + outwards)) count += outwards;
  return count;
}

}  // namespace fiducial::maps
