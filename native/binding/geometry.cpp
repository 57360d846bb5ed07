#include "cpu/geometry.hpp"

#include "binding/values.hpp"

namespace fiducial::binding {
namespace {

cpu::Placement placementFrom(const Fields& fields) {
  const auto vector = [&](const char* name) {
    const std::vector<double> parts = fields.numbers(name);
    return cpu::Vector{parts.at(0), parts.at(1), parts.at(2)};
  };
  return {vector("firstPixel"),      vector("rowStep"),    vector("columnStep"),
          fields.number("distance"), fields.index("rows"), fields.index("columns")};
}

void fillSolidAngle(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  cpu::fillSolidAngle(placement, request.number("factor"),
                      request.array<float>("into", placement.rows * placement.columns));
}

void fillPolarization(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  cpu::fillPolarization(placement, request.number("factor"), request.number("axisOffset"),
                        request.array<float>("into", placement.rows * placement.columns));
}

Napi::Value profileRings(const Napi::CallbackInfo& info) {
  const Fields request(info[0]);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  const cpu::RingProfile profile =
      cpu::profileRings(placement, request.array<const float>("image", placement.rows * placement.columns));
  Napi::Object result = Napi::Object::New(info.Env());
  result["firstAngle"] = profile.firstAngle;
  result["angleStep"] = profile.angleStep;
  result["mean"] = listOf(info.Env(), profile.mean);
  result["explained"] = profile.explained;
  return result;
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["fillSolidAngle"] = expose(env, fillSolidAngle);
  exports["fillPolarization"] = expose(env, fillPolarization);
  exports["profileRings"] = expose(env, profileRings);
});

}  // namespace
}  // namespace fiducial::binding
