#include "binding/distortion.hpp"

#include "support/error.hpp"

namespace fiducial::binding {
namespace {

size_t cornersOf(const warp::Box& frame) { return static_cast<size_t>(frame.bottom + 1) * (frame.right + 1); }

warp::Bases basesFrom(const Fields& fields) {
  const auto first = fields.array<const int32_t>("first");
  return {first, fields.array<const double>("weights", 4 * first.size())};
}

void evaluateSurface(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const warp::Bases rows = basesFrom(fields.object("rows"));
  const warp::Bases columns = basesFrom(fields.object("columns"));
  warp::evaluateSurface(fields.array<const double>("coefficients"), std::max<size_t>(fields.index("height"), 1), rows,
                        columns, fields.array<float>("into", rows.first.size() * columns.first.size()));
}

void centresToCorners(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const warp::Box frame = frameFrom(fields);
  warp::centresToCorners(fields.array<const float>("centres", static_cast<size_t>(frame.bottom) * frame.right),
                         frame.right, boxFrom(fields.object("box"), frame),
                         fields.array<float>("into", cornersOf(frame)));
}

Napi::Value findFold(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const warp::Box frame = frameFrom(fields);
  const auto fold = warp::findFold(displacementFrom(fields, frame), boxFrom(fields.object("box"), frame));
  return fold ? pointOf(info.Env(), *fold) : info.Env().Undefined();
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["evaluateSurface"] = expose(env, evaluateSurface);
  exports["centresToCorners"] = expose(env, centresToCorners);
  exports["findFold"] = expose(env, findFold);
});

}  // namespace

Napi::Object pointOf(Napi::Env env, warp::Point point) {
  Napi::Object result = Napi::Object::New(env);
  result["row"] = point.row;
  result["column"] = point.column;
  return result;
}

warp::Box frameFrom(const Fields& fields) {
  return {0, 0, static_cast<int>(fields.index("rows")), static_cast<int>(fields.index("columns"))};
}

warp::Box boxFrom(const Fields& fields, const warp::Box& frame) {
  const size_t top = fields.index("top");
  const size_t left = fields.index("left");
  const size_t bottom = top + fields.index("height");
  const size_t right = left + fields.index("width");
  if (bottom == top || right == left || bottom > static_cast<size_t>(frame.bottom) ||
      right > static_cast<size_t>(frame.right)) {
    throw Error("shape-mismatch", "A module lies outside the frames.");
  }
  return {static_cast<int>(top), static_cast<int>(left), static_cast<int>(bottom), static_cast<int>(right)};
}

warp::Displacement displacementFrom(const Fields& fields, const warp::Box& frame) {
  if (!fields.has("distortion")) return {};
  const Fields planes = fields.object("distortion");
  return {planes.array<const float>("row", cornersOf(frame)), planes.array<const float>("column", cornersOf(frame)),
          static_cast<size_t>(frame.right)};
}

}  // namespace fiducial::binding
