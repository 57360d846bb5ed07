#include "rings/holes.hpp"

#include "binding/distortion.hpp"
#include "binding/job.hpp"
#include "support/parallel.hpp"

namespace fiducial::binding {
namespace {

holes::Image imageFrom(const Fields& fields) {
  const warp::Box frame = frameFrom(fields);
  return {fields.array<const float>("values", static_cast<size_t>(frame.bottom) * frame.right), frame.bottom,
          frame.right, fields.flag("isDark") ? -1.0F : 1.0F};
}

Napi::Value pointWith(Napi::Env env, warp::Point point, const char* name, double value) {
  Napi::Object result = pointOf(env, point);
  result[name] = value;
  return result;
}

Napi::Value findSpots(const Napi::CallbackInfo& info) {
  return startJob(info, [image = imageFrom(Fields(info))](const JobControl&) -> Completion {
    return [spots = holes::findSpots(image)](Napi::Env env) {
      return listOf(env, spots, [&](const auto& spot) { return pointWith(env, spot.centre, "radius", spot.radius); });
    };
  });
}

Napi::Value centreHoles(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const holes::Image image = imageFrom(fields);
  const double radius = fields.number("radius");
  const double window = fields.number("window");
  const auto pointFrom = [](const Fields& point) { return warp::Point{point.number("row"), point.number("column")}; };
  std::vector<warp::Point> guesses, lights;
  for (const Napi::Value& item : fields.list("guesses")) {
    const Fields guess(item);
    guesses.push_back(pointFrom(guess));
    lights.push_back(guess.has("light") ? pointFrom(guess.object("light")) : warp::Point{});
  }
  return startJob(info, [=](const JobControl&) -> Completion {
    std::vector<std::optional<holes::Hole>> found(guesses.size());
    parallelFor(guesses.size(),
                [&](size_t i) { found[i] = holes::centreHole(image, guesses[i], lights[i], radius, window); });
    return [found](Napi::Env env) {
      return listOf(env, found, [&](const auto& hole) {
        return hole ? pointWith(env, hole->centre, "contrast", hole->contrast) : env.Undefined();
      });
    };
  });
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["findSpots"] = expose(env, findSpots);
  exports["centreHoles"] = expose(env, centreHoles);
});

}  // namespace
}  // namespace fiducial::binding
