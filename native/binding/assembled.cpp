#include "geometry/assembled.hpp"

#include "binding/geometry.hpp"

namespace fiducial::binding {
namespace {

cpu::Screen screenFrom(const Fields& fields) {
  const auto vector = [&](const char* name) {
    const std::vector<double> parts = fields.numbers(name);
    return cpu::Vector{parts.at(0), parts.at(1), parts.at(2)};
  };
  return {.rows = fields.index("rows"),
          .columns = fields.index("columns"),
          .corner = vector("corner"),
          .rowStep = vector("rowStep"),
          .columnStep = vector("columnStep"),
          .normal = vector("normal"),
          .distance = fields.number("distance"),
          .isStereographic = fields.text("projection") == "stereographic",
          .leastCosine = fields.number("leastCosine")};
}

Napi::Value reachOnScreen(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Reach reach =
      cpu::reachOn(screenFrom(request.object("screen")), placementFrom(request.object("placement")));
  Napi::Object result = Napi::Object::New(info.Env());
  result["leastRow"] = reach.leastRow;
  result["mostRow"] = reach.mostRow;
  result["leastColumn"] = reach.leastColumn;
  result["mostColumn"] = reach.mostColumn;
  return result;
}

void fillShownPixels(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Screen screen = screenFrom(request.object("screen"));
  cpu::fillShownPixels(screen, placementFrom(request.object("placement")),
                       request.array<int32_t>("into", screen.rows * screen.columns));
}

void markPixelsUnder(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Screen screen = screenFrom(request.object("screen"));
  const cpu::Placement placement = placementFrom(request.object("placement"));
  const size_t cells = screen.rows * screen.columns;
  cpu::markPixelsUnder(screen, placement, request.array<const int32_t>("source", cells),
                       request.array<const uint8_t>("covered", cells),
                       request.array<uint8_t>("into", placement.rows * placement.columns));
}

template <typename Value>
void gatherAs(const Fields& request, Value empty) {
  const auto source = request.array<const int32_t>("source");
  cpu::gather(source, request.array<const Value>("values"), empty, request.array<Value>("into", source.size()));
}

void gatherValues(const Napi::CallbackInfo& info) { gatherAs<float>(Fields(info), NAN); }

void gatherSamples(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const size_t empty = request.index("empty");
  switch (request.get("values").As<Napi::TypedArray>().ElementSize()) {
    case 1:
      return gatherAs(request, static_cast<uint8_t>(empty));
    case 2:
      return gatherAs(request, static_cast<uint16_t>(empty));
    case 4:
      return gatherAs(request, static_cast<uint32_t>(empty));
    default:
      return gatherAs<uint64_t>(request, empty);
  }
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["reachOnScreen"] = expose(env, reachOnScreen);
  exports["fillShownPixels"] = expose(env, fillShownPixels);
  exports["markPixelsUnder"] = expose(env, markPixelsUnder);
  exports["gatherValues"] = expose(env, gatherValues);
  exports["gatherSamples"] = expose(env, gatherSamples);
});

}  // namespace
}  // namespace fiducial::binding
