#include "geometry/beam_path.hpp"

#include <cmath>
#include <map>

#include "binding/correction_input.hpp"
#include "binding/geometry.hpp"
#include "binding/job.hpp"
#include "support/parallel.hpp"

namespace fiducial::binding {
namespace {

BeamObject objectFrom(const Fields& fields) {
  static const std::map<std::string, int> kinds{{"slab", OBJECT_SLAB},
                                                {"gasAtSample", OBJECT_GAS_AT_SAMPLE},
                                                {"beamstop", OBJECT_BEAMSTOP},
                                                {"sensor", OBJECT_SENSOR}};
  BeamObject object{};
  object.kind = kinds.at(fields.text("kind"));
  object.isBehindSensor = fields.flag("isBehindSensor");
  object.followsPanel = !fields.has("normal");
  if (!object.followsPanel) {
    const std::vector<double> normal = fields.numbers("normal");
    for (size_t axis = 0; axis < 3; ++axis) object.normal[axis] = static_cast<float>(normal.at(axis));
  }
  object.distance = static_cast<float>(fields.number("distance"));
  object.thickness = static_cast<float>(fields.number("thickness"));
  object.mu = static_cast<float>(fields.number("mu"));
  if (!fields.has("stop")) return object;
  const Fields stop = fields.object("stop");
  const std::vector<double> centre = stop.numbers("centre");
  for (size_t axis = 0; axis < 2; ++axis) object.centre[axis] = static_cast<float>(centre.at(axis));
  object.radius = static_cast<float>(stop.number("radius"));
  object.armDirection[0] = static_cast<float>(std::sin(stop.number("armAzimuth")));
  object.armDirection[1] = static_cast<float>(std::cos(stop.number("armAzimuth")));
  object.armHalfWidth = static_cast<float>(stop.number("armWidth") / 2);
  return object;
}

// Owns what RayTargets views.
struct Pixels {
  explicit Pixels(const cpu::Placement& placement)
      : positions(3 * placement.rows * placement.columns), panels(placement.rows * placement.columns) {
    for (const cpu::Panel& panel : placement.panels()) {
      PanelFace& face = faces.emplace_back();
      std::ranges::copy(panel.normal, face.normal);
      face.pixelRadius = static_cast<float>(std::hypot(panel.pixelSize[0], panel.pixelSize[1]) / 2);
    }
    // Each pixel on a surface has a face of its own, after those of the panels.
    std::vector<size_t> firstFaces;
    for (const cpu::Panel& panel : placement.panels()) {
      firstFaces.push_back(faces.size());
      if (panel.surface) faces.resize(faces.size() + panel.height * panel.width);
    }
    parallelFor(placement.rows, [&](size_t row) {
      for (size_t column = 0; column < placement.columns; ++column) {
        const size_t pixel = row * placement.columns + column;
        std::ranges::copy(placement.surface(row, column), &positions[3 * pixel]);
        panels[pixel] = placement.panelIndexAt(row, column);
        const cpu::Panel& panel = placement.panels()[panels[pixel]];
        if (!panel.surface) continue;
        const size_t own = firstFaces[panels[pixel]] + (row - panel.top) * panel.width + column - panel.left;
        const cpu::Facet facet = cpu::Placement::facet(panel, row, column);
        std::ranges::copy(facet.normal, faces[own].normal);
        faces[own].pixelRadius = static_cast<float>(facet.radius);
        panels[pixel] = static_cast<uint32_t>(own);
      }
    });
  }

  Buffer<float> positions;
  Buffer<uint32_t> panels;
  std::vector<PanelFace> faces;
};

Napi::Value castBeamPath(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const cpu::Placement placement = placementFrom(fields.object("placement"));
  const size_t pixels = placement.rows * placement.columns;
  std::vector<BeamObject> objects;
  for (const Napi::Value& object : fields.list("objects")) objects.push_back(objectFrom(Fields(object)));
  const auto devices = devicesFrom(fields);
  const double detectedAtNormal = fields.number("detectedAtNormal");
  const Fields into = fields.options("into");
  const auto transmission = into.array<float>("transmission", pixels);
  const auto shadow = into.array<uint8_t>("shadow", pixels);
  const auto transmitted = into.optionalArray<float>("transmitted", pixels);

  return startJob(info, [=](const JobControl&) -> Completion {
    const Pixels targets(placement);
    const Buffer<Passage> total =
        composeBeamPath({targets.positions.span(), targets.panels.span(), targets.faces}, objects, devices);
    size_t shadowed = 0;
    float lowest = INFINITY;
    float highest = 0;
    for (size_t i = 0; i < pixels; ++i) {
      const bool isPlaced = !std::isnan(targets.positions[3 * i]);
      shadow[i] = isPlaced && total[i].detected == 0;
      transmission[i] = isPlaced && !shadow[i] ? static_cast<float>(total[i].detected / detectedAtNormal) : NAN;
      if (!transmitted.empty()) transmitted[i] = isPlaced ? total[i].transmitted : NAN;
      shadowed += shadow[i];
      lowest = std::fmin(lowest, transmission[i]);
      highest = std::fmax(highest, transmission[i]);
    }
    return [=](Napi::Env env) {
      Napi::Object result = Napi::Object::New(env);
      result["shadowed"] = shadowed;
      result["lowest"] = std::min(lowest, highest);
      result["highest"] = highest;
      return result;
    };
  });
}

const Part part([](Napi::Env env, Napi::Object exports) { exports["castBeamPath"] = expose(env, castBeamPath); });

}  // namespace
}  // namespace fiducial::binding
