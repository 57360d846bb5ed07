#include <algorithm>
#include <array>
#include <bit>

#include "binding/job.hpp"
#include "binding/values.hpp"
#include "maps/defects.hpp"
#include "maps/figures.hpp"
#include "maps/illumination.hpp"

namespace fiducial::binding {
namespace {

using namespace maps;

Grid gridFrom(const Fields& fields) { return {fields.index("rows"), fields.index("columns")}; }

ClippedSeries seriesFrom(const Fields& fields, size_t pixels) {
  const auto values = [&](const char* name) { return fields.array<const double>(name, pixels); };
  const auto counts = [&](const char* name) { return fields.array<const uint32_t>(name, pixels); };
  return {values("mean"),    values("variance"),       values("max"),
          counts("count"),   counts("saturated"),      counts("error"),
          counts("outside"), fields.number("quantum"), fields.flag("isWhole")};
}

DefectScores scoresFrom(const Fields& fields, size_t pixels) {
  const auto plane = [&](const char* name) { return fields.array<float>(name, pixels); };
  return {plane("hot"), plane("weak"), plane("noisy"), plane("response"), fields.array<uint32_t>("certain", pixels)};
}

Napi::Object convert(Napi::Env env, const LineNumbers& lines) {
  Napi::Object result = Napi::Object::New(env);
  result["rows"] = listOf(env, lines.rows);
  result["columns"] = listOf(env, lines.columns);
  return result;
}

Napi::Value scoreDefectsJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const Grid grid = gridFrom(fields);
  const ClippedSeries darks = seriesFrom(fields.object("darks"), grid.pixels());
  std::optional<ClippedSeries> flats;
  if (fields.has("flats")) flats = seriesFrom(fields.object("flats"), grid.pixels());
  const DefectScores scores = scoresFrom(fields.object("scores"), grid.pixels());
  const auto edges = [&](const char* name) {
    const std::vector<double> numbers = fields.object("chipEdges").numbers(name);
    return std::vector<size_t>(numbers.begin(), numbers.end());
  };
  const LineNumbers chipEdges{edges("rows"), edges("columns")};
  return startJob(info, [=](const JobControl&) -> Completion {
    return [doubles = scoreDefects(grid, darks, flats, chipEdges, scores)](Napi::Env env) {
      return convert(env, doubles);
    };
  });
}

Napi::Value markDefectsJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const Grid grid = gridFrom(fields);
  const DefectScores scores = scoresFrom(fields.object("scores"), grid.pixels());
  const Fields given = fields.object("thresholds");
  const Thresholds thresholds{given.number("hot"), given.number("weak"), given.number("noisy"), given.number("dead")};
  const auto mask = fields.array<uint32_t>("mask", grid.pixels());
  return startJob(info, [=](const JobControl&) -> Completion {
    const LineNumbers lines = markDefects(grid, scores, thresholds, mask);
    std::array<size_t, 32> pixelsWithBit{};
    size_t defective = 0;
    for (uint32_t bits : mask) {
      defective += (bits & ~(Gap | Masked)) != 0;
      for (; bits; bits &= bits - 1) ++pixelsWithBit[std::countr_zero(bits)];
    }
    return [=](Napi::Env env) {
      Napi::Object result = convert(env, lines);
      result["pixelsWithBit"] = listOf(env, pixelsWithBit);
      result["defective"] = defective;
      return result;
    };
  });
}

Napi::Value fitIlluminationJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const Grid grid = gridFrom(fields);
  const auto image = fields.array<const float>("image", grid.pixels());
  const auto shape = fields.array<float>("shape", grid.pixels());
  const double width = std::clamp(fields.number("width"), 1.0, 4.0 * std::max(grid.rows, grid.columns));
  return startJob(info, [=](const JobControl&) -> Completion {
    fitIllumination(grid, image, width, shape);
    return {};
  });
}

template <typename T>
Napi::Value describeJob(const Napi::CallbackInfo& info, std::span<const T> values, bool isExact) {
  return startJob(info, [values, isExact](const JobControl&) -> Completion {
    return [figures = describe(values, isExact)](Napi::Env env) {
      Napi::Object result = Napi::Object::New(env);
      result["pixels"] = figures.pixels;
      result["median"] = figures.median;
      result["spread"] = figures.spread;
      result["mean"] = figures.mean;
      result["min"] = figures.min;
      result["max"] = figures.max;
      return result;
    };
  });
}

Napi::Value describeMapJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const bool isDouble = fields.get("values").As<Napi::TypedArray>().ElementSize() == sizeof(double);
  const bool isExact = fields.flag("isExact");
  return isDouble ? describeJob(info, fields.array<const double>("values"), isExact)
                  : describeJob(info, fields.array<const float>("values"), isExact);
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["scoreDefects"] = expose(env, scoreDefectsJob);
  exports["markDefects"] = expose(env, markDefectsJob);
  exports["fitIllumination"] = expose(env, fitIlluminationJob);
  exports["describeMap"] = expose(env, describeMapJob);
});

}  // namespace
}  // namespace fiducial::binding
