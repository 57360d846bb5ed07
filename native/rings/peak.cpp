#include "rings/peak.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fiducial::rings {
namespace {

enum Term : size_t { kLevel, kSlope, kHeight, kWidth, kPosition, kTerms };
using Terms = std::array<double, kTerms>;
using Matrix = std::array<Terms, kTerms>;

constexpr double kNarrowest = 0.4;
constexpr double kLeastSignificance = 5;

double lineAt(const Terms& terms, double position) { return terms[kLevel] + terms[kSlope] * position; }

Terms lineThroughEnds(std::span<const Bin> bins) {
  const auto pooled = [](std::span<const Bin> part) {
    Bin sum;
    for (const Bin& bin : part) {
      sum = {sum.count + bin.count, sum.position + bin.count * bin.position, sum.value + bin.count * bin.value, 0};
    }
    return Bin{sum.count, sum.position / sum.count, sum.value / sum.count, 0};
  };
  const size_t ends = std::max<size_t>(1, bins.size() / 6);
  const Bin first = pooled(bins.first(ends));
  const Bin last = pooled(bins.last(ends));
  const double slope = (last.value - first.value) / (last.position - first.position);
  return {first.value - slope * first.position, slope, 0, 0, 0};
}

// Puts the peak where a triangle of about its width gathers most.
Terms firstGuess(std::span<const Bin> bins, double width) {
  Terms terms = lineThroughEnds(bins);
  terms[kWidth] = width;
  double best = 0;
  for (const Bin& centre : bins) {
    double sum = 0;
    double squares = 0;
    for (const Bin& bin : bins) {
      const double share = std::max(0.0, 1 - std::abs(bin.position - centre.position) / (2.4 * width));
      sum += bin.count * share * (bin.value - lineAt(terms, bin.position));
      squares += bin.count * share * share;
    }
    if (sum <= 0 || sum * sum / squares <= best) continue;
    best = sum * sum / squares;
    terms[kHeight] = sum / squares;
    terms[kPosition] = centre.position;
  }
  return terms;
}

struct Equations {
  Matrix matrix{};  // The lower triangle.
  Terms gradient{};
  double squares = 0;
};

Equations equationsAt(std::span<const Bin> bins, const Terms& terms) {
  Equations equations;
  for (const Bin& bin : bins) {
    const double x = (bin.position - terms[kPosition]) / terms[kWidth];
    const double bell = std::abs(x) < 6 ? std::exp(-0.5 * x * x) : 0;
    const double flank = terms[kHeight] * bell * x / terms[kWidth];
    const Terms slopes{1, bin.position, bell, flank * x, flank};
    const double residual = bin.value - lineAt(terms, bin.position) - terms[kHeight] * bell;
    for (size_t i = 0; i < kTerms; ++i) {
      for (size_t j = 0; j <= i; ++j) equations.matrix[i][j] += bin.count * slopes[i] * slopes[j];
      equations.gradient[i] += bin.count * slopes[i] * residual;
    }
    equations.squares += bin.count * residual * residual;
  }
  return equations;
}

// Cholesky's factor. A singular matrix gives NaN, which fails every later test.
Matrix factorOf(Matrix matrix, double damping) {
  for (size_t i = 0; i < kTerms; ++i) {
    matrix[i][i] *= 1 + damping;
    for (size_t j = 0; j <= i; ++j) {
      for (size_t k = 0; k < j; ++k) matrix[i][j] -= matrix[i][k] * matrix[j][k];
      matrix[i][j] = i == j ? std::sqrt(matrix[i][i]) : matrix[i][j] / matrix[j][j];
    }
  }
  return matrix;
}

Terms solved(const Matrix& factor, Terms x) {
  for (size_t i = 0; i < kTerms; ++i) {
    for (size_t k = 0; k < i; ++k) x[i] -= factor[i][k] * x[k];
    x[i] /= factor[i][i];
  }
  for (size_t i = kTerms; i-- > 0;) {
    for (size_t k = i + 1; k < kTerms; ++k) x[i] -= factor[k][i] * x[k];
    x[i] /= factor[i][i];
  }
  return x;
}

bool isSeenWhole(std::span<const Bin> bins, double position, double width) {
  if (bins.front().position > position - 1.6 * width || bins.back().position < position + 1.6 * width) return false;
  for (size_t i = 1; i < bins.size(); ++i) {
    const bool isNear = bins[i].position > position - width && bins[i - 1].position < position + width;
    if (isNear && bins[i].position - bins[i - 1].position > std::max(1.3, width)) return false;
  }
  return true;
}

// Judges the peak by the noise beside it, because a spotty ring's own scatter is no noise.
double significanceOf(std::span<const Bin> bins, const Terms& terms) {
  double inside = 0, signal = 0, signalSquares = 0, outside = 0, noiseSquares = 0;
  for (const Bin& bin : bins) {
    const double x = (bin.position - terms[kPosition]) / terms[kWidth];
    const double excess = bin.value - lineAt(terms, bin.position);
    if (std::abs(x) < 1.5) {
      inside += bin.count;
      signal += bin.count * excess;
      signalSquares += bin.count * excess * excess + bin.scatter;
    } else {
      const double residual = excess - terms[kHeight] * std::exp(-0.5 * x * x);
      outside += bin.count;
      noiseSquares += bin.count * residual * residual + bin.scatter;
    }
  }
  const double pixelsInEffect = signal * signal / signalSquares;
  if (!(signal > 0 && pixelsInEffect > 3 && outside >= 6)) return 0;
  const double variance = noiseSquares / (outside - 2) * inside * (1 + inside / outside);
  return std::min(signal / std::sqrt(variance), 1e4);
}

}  // namespace

double backgroundOf(std::span<const Bin> bins) { return lineThroughEnds(bins)[kLevel]; }

std::optional<Peak> fitPeak(std::span<const Bin> bins, double expectedWidth) {
  if (bins.size() <= kTerms) return std::nullopt;
  Terms terms = firstGuess(bins, expectedWidth);
  if (significanceOf(bins, terms) < 0.5 * kLeastSignificance) return std::nullopt;
  Equations equations = equationsAt(bins, terms);
  double damping = 1e-3;
  for (int pass = 0; pass < 20; ++pass) {
    const Terms step = solved(factorOf(equations.matrix, damping), equations.gradient);
    Terms tried = terms;
    for (size_t i = 0; i < kTerms; ++i) tried[i] += step[i];
    tried[kWidth] = std::max(tried[kWidth], kNarrowest);
    const Equations next = equationsAt(bins, tried);
    const bool isBetter = next.squares <= equations.squares;
    const bool isSettled =
        std::abs(step[kPosition]) + 0.1 * std::abs(tried[kWidth] - terms[kWidth]) < 5e-4 * terms[kWidth];
    damping *= isBetter ? 0.2 : 10;
    if (isBetter) {
      terms = tried;
      equations = next;
    }
    if (isSettled) break;
  }
  const double significance = significanceOf(bins, terms);
  if (!(terms[kHeight] > 0 && significance > kLeastSignificance)) return std::nullopt;
  if (!isSeenWhole(bins, terms[kPosition], terms[kWidth])) return std::nullopt;
  // The position is the last term, so the factor's last element is its inverse deviation.
  const double deviation = std::sqrt(equations.squares / static_cast<double>(bins.size() - kTerms));
  const double error = deviation / factorOf(equations.matrix, 1e-9)[kPosition][kPosition];
  if (!(error < terms[kWidth])) return std::nullopt;
  return Peak{terms[kPosition], error, terms[kWidth], terms[kHeight], significance};
}

}  // namespace fiducial::rings
