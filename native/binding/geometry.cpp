#include "binding/geometry.hpp"

#include "geometry/geometry.hpp"
#include "support/error.hpp"

namespace fiducial::binding {
namespace {

std::optional<cpu::Surface> surfaceOf(const Fields& panel) {
  if (!panel.has("surface")) return std::nullopt;
  const Fields fields = panel.object("surface");
  cpu::Surface surface;
  surface.width = panel.index("width");
  if (fields.has("corners")) {
    surface.corners = fields.array<const float>("corners", panel.index("height") * surface.width * 12);
    return surface;
  }
  const auto profile = [&](const char* name, size_t count) {
    const Fields edges = fields.object(name);
    return cpu::Profile{edges.array<const double>("offsets", count + 1), edges.array<const double>("lifts", count + 1)};
  };
  surface.rows = profile("rows", panel.index("height"));
  surface.columns = profile("columns", surface.width);
  surface.stagger = fields.number("stagger");
  return surface;
}

cpu::Panel panelFrom(const Fields& fields) {
  const auto vector = [&](const char* name) {
    const std::vector<double> parts = fields.numbers(name);
    return cpu::Vector{parts.at(0), parts.at(1), parts.at(2)};
  };
  const std::vector<double> pixelSize = fields.numbers("pixelSize");
  return {.top = fields.index("top"),
          .left = fields.index("left"),
          .height = fields.index("height"),
          .width = fields.index("width"),
          .corner = vector("corner"),
          .rowStep = vector("rowStep"),
          .columnStep = vector("columnStep"),
          .normal = vector("normal"),
          .distance = fields.number("distance"),
          .pixelSize = {pixelSize.at(0), pixelSize.at(1)},
          .surface = surfaceOf(fields),
          .side = fields.has("side") ? fields.number("side") : 1};
}

void fillSolidAngle(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  cpu::fillSolidAngle(placement, request.number("factor"), {request.flag("withArea"), request.flag("withSizes")},
                      request.array<float>("into", placement.rows * placement.columns));
}

void fillPolarization(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  cpu::fillPolarization(placement, request.number("factor"), request.number("axisOffset"),
                        request.array<float>("into", placement.rows * placement.columns));
}

void fillAngles(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  const size_t pixels = placement.rows * placement.columns;
  cpu::fillAngles(placement, request.optionalArray<float>("twoTheta", pixels),
                  request.optionalArray<float>("azimuth", pixels));
}

void fillCorners(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  cpu::fillCorners(placement, request.array<float>("into", placement.rows * placement.columns * 12));
}

Napi::Value surveyCorners(const Napi::CallbackInfo& info) {
  const cpu::CornerSurvey survey = cpu::surveyCorners(Fields(info).array<float>("corners"));
  Napi::Object result = Napi::Object::New(info.Env());
  result["middle"] = listOf(info.Env(), survey.middle);
  result["unplaced"] = survey.unplaced;
  return result;
}

void markUnplaced(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const auto corners = request.array<const float>("corners");
  const auto into = request.array<uint8_t>("into");
  const size_t width = std::max<size_t>(request.index("width"), 1);
  const size_t stride = request.index("stride");
  for (size_t pixel = 0; pixel < corners.size() / 12; ++pixel) {
    const size_t inImage = pixel / width * stride + pixel % width;
    if (std::isnan(corners[12 * pixel]) && inImage < into.size()) into[inImage] = 1;
  }
}

bool hasProfiles(const Napi::CallbackInfo& info) {
  const Fields request(info);
  return cpu::hasProfiles(request.array<const float>("corners"), std::max<size_t>(request.index("width"), 1),
                          request.number("tolerance"));
}

double largestShift(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  const cpu::Placement other = placementFrom(request.object("other"));
  if (other.rows != placement.rows || other.columns != placement.columns)
    throw Error("shape-mismatch", "The placements differ in shape.");
  return cpu::largestShift(placement, other);
}

Napi::Value profileRings(const Napi::CallbackInfo& info) {
  const Fields request(info);
  const cpu::Placement placement = placementFrom(request.object("placement"));
  cpu::PixelBox within{0, 0, placement.rows, placement.columns};
  if (request.has("within")) {
    const Fields box = request.object("within");
    within = {box.index("top"), box.index("left"), box.index("height"), box.index("width")};
  }
  const cpu::RingProfile profile =
      cpu::profileRings(placement, request.array<const float>("image", placement.rows * placement.columns),
                        request.number("pixelAngle"), request.index("samples"), within);
  Napi::Object result = Napi::Object::New(info.Env());
  result["firstAngle"] = profile.firstAngle;
  result["angleStep"] = profile.angleStep;
  result["mean"] = listOf(info.Env(), profile.mean);
  result["explained"] = profile.explained;
  result["byChance"] = profile.byChance;
  return result;
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["fillSolidAngle"] = expose(env, fillSolidAngle);
  exports["fillPolarization"] = expose(env, fillPolarization);
  exports["fillAngles"] = expose(env, fillAngles);
  exports["fillCorners"] = expose(env, fillCorners);
  exports["surveyCorners"] = expose(env, surveyCorners);
  exports["markUnplaced"] = expose(env, markUnplaced);
  exports["hasProfiles"] = expose(env, hasProfiles);
  exports["largestShift"] = expose(env, largestShift);
  exports["profileRings"] = expose(env, profileRings);
});

}  // namespace

cpu::Placement placementFrom(const Fields& fields) {
  const cpu::Panel plane = panelFrom(fields.object("plane"));
  std::vector<cpu::Panel> modules;
  for (const Napi::Value& module : fields.list("modules")) modules.push_back(panelFrom(Fields(module)));
  cpu::CornerShifts distortion;
  if (fields.has("distortion")) {
    const Fields shifts = fields.object("distortion");
    const size_t corners = (plane.height + 1) * (plane.width + 1);
    distortion = {shifts.array<const float>("row", corners), shifts.array<const float>("column", corners)};
  }
  std::optional<cpu::Parallax> parallax;
  if (fields.has("parallax")) {
    const Fields sensor = fields.object("parallax");
    parallax = cpu::Parallax{sensor.number("attenuation"), sensor.number("thickness")};
  }
  return {plane, modules, fields.flag("hasFreePanels"), distortion, parallax};
}

}  // namespace fiducial::binding
