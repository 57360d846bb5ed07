#include "binding/values.hpp"
#include "cpu/mask.hpp"
#include "cpu/view.hpp"

namespace fiducial::binding {
namespace {

void paintMask(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  const auto mask = request.array<uint8_t>("mask");
  const auto layer = static_cast<uint8_t>(request.index("layer"));
  const auto bits = static_cast<uint8_t>(request.has("bits") ? request.index("bits") : 0xFF);
  if (request.has("bitmap")) cpu::paintBitmap(mask, request.array<const uint8_t>("bitmap", mask.size()), bits, layer);
  if (request.has("spans")) cpu::paintSpans(mask, request.array<const uint32_t>("spans"), layer);
}

size_t countMasked(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  return cpu::countMasked(request.array<const uint8_t>("mask"), static_cast<uint8_t>(request.index("layers")));
}

cpu::Image imageFrom(const Fields& fields) {
  const FrameLayout layout = layoutFrom(fields);
  return {layout, fields.bytes("pixels", layout.bytes()).data(), fields.array<const uint8_t>("flags", layout.pixels()),
          static_cast<uint8_t>(fields.index("hiddenFlags"))};
}

Napi::Value automaticLimits(const Napi::CallbackInfo& info) {
  const auto limits = cpu::automaticLimits(imageFrom(Fields(info[0])));
  return limits ? listOf(info.Env(), *limits) : info.Env().Undefined();
}

void renderView(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  const cpu::Image image = imageFrom(request.object("image"));
  const Fields view = request.object("viewport");
  const cpu::Viewport viewport{view.number("top"), view.number("left"), view.number("zoom"), view.index("width"),
                               view.index("height")};
  if (viewport.width == 0 || viewport.height == 0) return;
  const std::string scale = request.text("scale");
  const cpu::Style style{scale == "log"    ? cpu::Scale::Logarithmic
                         : scale == "sqrt" ? cpu::Scale::SquareRoot
                                           : cpu::Scale::Linear,
                         request.number("low"),
                         request.number("high"),
                         request.array<const uint32_t>("ramp"),
                         request.array<const uint32_t>("flagColours", 256),
                         request.array<const uint8_t>("mask", image.layout.pixels()),
                         request.array<const uint32_t>("maskColours", 256)};
  cpu::renderView(image, viewport, style, request.array<uint32_t>("into", viewport.width * viewport.height));
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["paintMask"] = expose(env, paintMask);
  exports["countMasked"] = expose(env, countMasked);
  exports["automaticLimits"] = expose(env, automaticLimits);
  exports["renderView"] = expose(env, renderView);
});

}  // namespace
}  // namespace fiducial::binding
