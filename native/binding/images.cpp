#include <algorithm>

#include "binding/values.hpp"
#include "masks/mask.hpp"
#include "masks/mask_rules.hpp"
#include "masks/shadow.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"
#include "view/view_statistics.hpp"

namespace fiducial::binding {
namespace {

uint8_t bitsOf(const Fields& fields, const char* name, uint8_t otherwise = 0) {
  return fields.has(name) ? static_cast<uint8_t>(fields.index(name)) : otherwise;
}

cpu::Selection selectionFrom(const Fields& fields, std::optional<size_t> pixels = std::nullopt) {
  const auto mask = fields.array<const uint8_t>("mask", pixels);
  return {mask, bitsOf(fields, "layers", 0xFF), bitsOf(fields, "except"),
          fields.optionalArray<const uint8_t>("within", mask.size())};
}

cpu::Image imageFrom(const Fields& fields) {
  const FrameLayout layout = layoutFrom(fields);
  return {layout, fields.bytes("pixels", layout.bytes()).data(), fields.array<const uint8_t>("flags", layout.pixels()),
          bitsOf(fields, "hiddenFlags")};
}

void paintMask(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto mask = request.array<uint8_t>("mask");
  const cpu::Paint paint{bitsOf(request, "set"), bitsOf(request, "clear")};
  if (request.has("where")) cpu::paintSelection(mask, selectionFrom(request.object("where"), mask.size()), paint);
  if (request.has("spans")) cpu::paintSpans(mask, request.array<const uint32_t>("spans"), paint);
}

void copyMask(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto into = request.bytes("into");
  parallelCopy(into.data(), request.bytes("mask", into.size()).data(), into.size());
}

size_t countMasked(const Napi::CallbackInfo& info) { return cpu::countSelection(selectionFrom(Fields(info))); }

Napi::Value countCombinations(const Napi::CallbackInfo& info) {
  return listOf(info.Env(), cpu::countCombinations(Fields(info).array<const uint8_t>("mask")));
}

void spreadMask(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const size_t pixels = request.index("rows") * request.index("columns");
  cpu::spread(request.array<const uint8_t>("bitmap", pixels), request.index("columns"), request.index("radius"),
              request.flag("ofZeros"), request.array<uint8_t>("into", pixels));
}

void markByValue(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Image image = imageFrom(request.object("image"));
  cpu::markByValue(image, request.number("low"), request.number("high"), request.flag("inside"),
                   request.array<uint8_t>("into", image.layout.pixels()));
}

void markRingOutliers(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto into = request.array<uint8_t>("into");
  const auto plane = [&](const char* name) { return request.array<const float>(name, into.size()); };
  cpu::markRingOutliers({plane("value"), plane("variance"), plane("twoTheta"), request.number("ringWidth")},
                        request.number("sigmas"), into);
}

bool floodShadow(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Image image = imageFrom(request.object("image"));
  const size_t row = request.index("row");
  const size_t column = request.index("column");
  const double share = request.number("share");
  const auto into = request.array<uint8_t>("into", image.layout.pixels());
  return row < image.layout.rows && column < image.layout.columns && cpu::floodShadow(image, row, column, share, into);
}

Napi::Value spreadOfValues(const Napi::CallbackInfo& info) {
  const auto spread = cpu::spreadOf(imageFrom(Fields(info[0])));
  if (!spread) return info.Env().Undefined();
  auto samples = Napi::Float64Array::New(info.Env(), spread->samples.size());
  std::copy(spread->samples.begin(), spread->samples.end(), samples.Data());
  Napi::Object result = Napi::Object::New(info.Env());
  result["limits"] = listOf(info.Env(), spread->limits);
  result["range"] = listOf(info.Env(), spread->range);
  result["samples"] = samples;
  return result;
}

void countInBins(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto counts = request.array<uint32_t>("counts");
  const auto values = request.array<const double>("values");
  const auto edges = request.array<const double>("edges");
  if (counts.empty()) return;
  if (edges.size() != counts.size() + 1) throw std::invalid_argument("edges has the wrong length");
  cpu::countInBins(values, edges, counts);
}

Napi::Value measureRegion(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto region = cpu::measureRegion(imageFrom(request.object("image")), request.array<const uint32_t>("spans"));
  Napi::Object result = Napi::Object::New(info.Env());
  result["valid"] = region.valid;
  result["sum"] = region.sum;
  result["deviation"] = region.deviation;
  result["min"] = region.min;
  result["max"] = region.max;
  result["median"] = region.median;
  return result;
}

void renderView(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Image image = imageFrom(request.object("image"));
  const Fields view = request.object("viewport");
  const cpu::Viewport viewport{view.number("top"), view.number("left"), view.number("zoom"), view.index("width"),
                               view.index("height")};
  const std::string reduction = request.text("reduction");
  const cpu::Style style{reduction == "mean"      ? cpu::Reduction::Mean
                         : reduction == "largest" ? cpu::Reduction::Largest
                                                  : cpu::Reduction::FurthestFromZero,
                         request.number("low"),
                         request.number("high"),
                         request.array<const uint32_t>("ramp"),
                         static_cast<uint32_t>(request.number("noValue")),
                         request.array<const uint32_t>("flagColours", 256),
                         request.array<const uint8_t>("labels", image.layout.pixels()),
                         request.array<const uint32_t>("labelColours", 256)};
  const auto into = request.array<uint32_t>("into", viewport.width * viewport.height);
  if (!into.empty() && !style.ramp.empty()) cpu::renderView(image, viewport, style, into);
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["paintMask"] = expose(env, paintMask);
  exports["copyMask"] = expose(env, copyMask);
  exports["countMasked"] = expose(env, countMasked);
  exports["countCombinations"] = expose(env, countCombinations);
  exports["spreadMask"] = expose(env, spreadMask);
  exports["markByValue"] = expose(env, markByValue);
  exports["markRingOutliers"] = expose(env, markRingOutliers);
  exports["floodShadow"] = expose(env, floodShadow);
  exports["spreadOfValues"] = expose(env, spreadOfValues);
  exports["countInBins"] = expose(env, countInBins);
  exports["measureRegion"] = expose(env, measureRegion);
  exports["renderView"] = expose(env, renderView);
});

}  // namespace
}  // namespace fiducial::binding
