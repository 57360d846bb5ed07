#include <algorithm>

#include "binding/correction_input.hpp"
#include "binding/job.hpp"
#include "statistics/clipping.hpp"
#include "statistics/moments.hpp"
#include "statistics/worker_pool.hpp"
#include "support/buffer.hpp"

namespace fiducial::binding {
namespace {

using namespace statistics;

struct ReduceRequest : CorrectionInput {
  explicit ReduceRequest(const Fields& fields)
      : CorrectionInput(fields),
        isCorrected(fields.flag("isCorrected")),
        type(isCorrected ? SampleType::Float32 : plan.layout.type),
        pixels(plan.layout.pixels()),
        moments(fields.bytes("moments", pixels * momentBytes(type))),
        median(fields.optionalArray<double>("median", pixels)),
        offset(fields.array<float>("offset", pixels)),
        scale(fields.array<float>("scale", pixels)) {
    if (fields.has("window")) window = {fields.object("window").number("low"), fields.object("window").number("high")};
    if (!fields.has("clip")) return;
    const Fields given = fields.options("clip");
    clip = {given.number("sigmas"), given.number("quantum"), given.flag("poolsNoise")};
    if (!maps.frameScales.empty()) {
      // So that one photon is no outlier in any frame.
      const auto [lowest, highest] = std::ranges::minmax(maps.frameScales);
      clip->quantum *= std::max(-lowest, highest);
      clip->isScaled = true;
    }
    clipped = given.bytes("moments", moments.size());
    if (window) throw std::invalid_argument("a window is for the moments alone");
  }

  bool isCorrected;
  SampleType type;
  size_t pixels;
  std::span<std::byte> moments;
  std::span<double> median;
  std::span<float> offset;
  std::span<float> scale;
  std::optional<std::array<double, 2>> window;
  std::optional<ClipSettings> clip;
  std::span<std::byte> clipped;
};

struct Reduction {
  bool hasOffset = false;
  bool hasScale = false;
  Character character;
  std::vector<Share> shares;
  size_t passes = 0;
};

Reduction reduce(const ReduceRequest& request, const JobControl& control) {
  const Correction correction = request.correction({false, request.isCorrected, false, request.isCorrected});
  if (!request.isCorrected && !correction.isStraightLine()) {
    throw std::invalid_argument("raw values cannot be summed under a correction that is no straight line");
  }
  const Line line = request.isCorrected ? Line{} : Line{correction.dark, correction.scale.span()};
  Reduction result{!line.offset.empty(), !line.scale.empty(), {}, {}, 0};
  if (result.hasOffset) std::copy_n(line.offset.begin(), request.pixels, request.offset.begin());
  if (result.hasScale) std::copy_n(line.scale.begin(), request.pixels, request.scale.begin());

  WorkerPool pool(request.plan, correction, request.isCorrected, request.devices, control);
  // Each stage counts as the series once, however many passes it turns out to need.
  const auto frames = static_cast<double>(request.plan.frames());
  double stagesDone = 0;
  double stageEnd = 1;
  const auto run = [&](const Pass& pass, double share) {
    const double span = share * (stageEnd - stagesDone);
    pool.run(pass,
             [&](double done) { control.reportProgress(static_cast<size_t>((stagesDone + span * done) * frames)); });
    stagesDone += span;
    ++result.passes;
  };
  const Samples samples{request.type, request.pixels, request.isCorrected ? Validity{} : request.validity, run};

  const auto [low, high] = request.window.value_or(std::array{0.0, 0.0});
  gatherMoments(samples, evenWindows(request.type, request.window ? request.pixels : 0, low, high).span(),
                request.moments);
  if (request.clip || !request.median.empty()) {
    stagesDone = stageEnd++;
    const Buffer<Middle> middles = findMiddles(samples, request.moments);
    maps::forEachPixel(request.median.size(), [&](size_t i) {
      request.median[i] = std::isnan(middles[i].lower) ? NAN : line.at(i, middles[i].median());
    });
    if (request.clip) {
      stagesDone = stageEnd++;
      const Windows windows = clipWindows(
          request.type, {request.plan.layout.rows, request.plan.layout.columns}, request.moments, middles.span(),
          findMiddleDistances(samples, request.moments, middles.span()).span(), *request.clip);
      stagesDone = stageEnd++;
      gatherMoments(samples, windows.planes.span(), request.clipped);
      result.character = windows.character;
    }
  }
  if (stagesDone < stageEnd) control.reportProgress(static_cast<size_t>(stageEnd * frames));
  result.shares = pool.shares();
  return result;
}

Napi::Value convert(Napi::Env env, const Reduction& reduction) {
  Napi::Object result = Napi::Object::New(env);
  result["hasOffset"] = reduction.hasOffset;
  result["hasScale"] = reduction.hasScale;
  result["isWhole"] = reduction.character.isWhole;
  result["isCounting"] = reduction.character.isCounting;
  result["passes"] = reduction.passes;
  result["shares"] = listOf(env, reduction.shares, [&](const Share& share) {
    Napi::Object item = Napi::Object::New(env);
    item["frames"] = share.frames;
    if (!share.failure.empty()) item["failure"] = share.failure;
    return item;
  });
  return result;
}

Napi::Value reduceJob(const Napi::CallbackInfo& info) {
  return startJob(info, [request = ReduceRequest(Fields(info))](const JobControl& control) -> Completion {
    return [reduction = reduce(request, control)](Napi::Env env) { return convert(env, reduction); };
  });
}

Napi::Value mergeJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const SampleType type = fields.sampleType("dtype");
  const auto total = fields.bytes("total");
  const auto part = fields.bytes("part", total.size());
  return startJob(info, [=](const JobControl&) -> Completion {
    mergeMoments(type, total, part);
    return {};
  });
}

Napi::Value summariseJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const SampleType type = fields.sampleType("dtype");
  const auto moments = fields.bytes("moments");
  const size_t pixels = moments.size() / momentBytes(type);
  const auto values = [&](const char* name) { return fields.optionalArray<double>(name, pixels); };
  const auto counts = [&](const char* name) { return fields.optionalArray<uint32_t>(name, pixels); };
  const Line line{fields.optionalArray<const float>("offset", pixels),
                  fields.optionalArray<const float>("scale", pixels)};
  const Summary summary{values("mean"),  values("variance"),  values("min"),   values("max"),
                        counts("count"), counts("saturated"), counts("error"), counts("outside")};
  return startJob(info, [=](const JobControl&) -> Completion {
    summarise(type, moments, line, summary);
    return {};
  });
}

size_t momentBytesOf(const Napi::CallbackInfo& info) { return momentBytes(Fields(info).sampleType("dtype")); }

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["momentBytes"] = expose(env, momentBytesOf);
  exports["reduceFrames"] = expose(env, reduceJob);
  exports["mergeMoments"] = expose(env, mergeJob);
  exports["summariseMoments"] = expose(env, summariseJob);
});

}  // namespace
}  // namespace fiducial::binding
