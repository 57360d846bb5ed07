#include <algorithm>
#include <array>
#include <bit>

#include "binding/job.hpp"
#include "binding/values.hpp"
#include "maps/dark_and_flat.hpp"
#include "maps/figures.hpp"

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

RobustSeries robustFrom(const Fields& fields, size_t pixels) {
  return {seriesFrom(fields, pixels), fields.number("typicalVariance")};
}

LineNumbers linesFrom(const Fields& fields) {
  const auto listed = [&](const char* name) {
    const std::vector<double> numbers = fields.numbers(name);
    return std::vector<size_t>(numbers.begin(), numbers.end());
  };
  return {listed("rows"), listed("columns")};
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
  const LineNumbers chipEdges = linesFrom(fields.object("chipEdges"));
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

Napi::Value fillDarkJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const size_t pixels = fields.array<float>("dark").size();
  const auto plane = [&](const char* name) { return fields.array<float>(name, pixels); };
  const DarkPlanes planes{plane("dark"), plane("darkVariance"), plane("noise"), plane("noiseVariance")};
  return startJob(info, [planes, darks = robustFrom(fields.object("darks"), pixels)](const JobControl&) -> Completion {
    fillDark(darks, planes);
    return {};
  });
}

Napi::Value fillFlatJob(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const Grid grid = gridFrom(fields);
  const size_t pixels = grid.pixels();
  const RobustSeries darks = robustFrom(fields.object("darks"), pixels);
  const RobustSeries flats = robustFrom(fields.object("flats"), pixels);
  const FlatSettings settings{fields.array<const uint32_t>("defects", pixels),
                              fields.has("doublePixels") ? linesFrom(fields.object("doublePixels")) : LineNumbers{},
                              fields.number("flicker"), fields.numbers("linearity"),
                              std::clamp(fields.number("shapeWidth"), 1.0, 4.0 * std::max(grid.rows, grid.columns))};
  const FlatPlanes planes{fields.array<float>("flat", pixels), fields.array<float>("variance", pixels),
                          fields.optionalArray<float>("illumination", pixels)};
  return startJob(info, [=](const JobControl&) -> Completion {
    fillFlat(grid, darks, flats, settings, planes);
    return {};
  });
}

Napi::Value measureOverload(const Napi::CallbackInfo& info) {
  const Fields fields(info);
  const Overload overload = overloadOf(seriesFrom(fields.object("flats"), gridFrom(fields).pixels()));
  Napi::Object result = Napi::Object::New(info.Env());
  result["present"] = overload.present;
  result["marked"] = overload.marked;
  result["ceiling"] = overload.ceiling;
  result["atCeiling"] = overload.atCeiling;
  return result;
}

template <typename T>
Napi::Value describeJob(const Napi::CallbackInfo& info, std::span<const T> values) {
  return startJob(info, [values](const JobControl&) -> Completion {
    return [figures = describe(values)](Napi::Env env) {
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
  return isDouble ? describeJob(info, fields.array<const double>("values"))
                  : describeJob(info, fields.array<const float>("values"));
}

const Part part([](Napi::Env env, Napi::Object exports) {
  exports["scoreDefects"] = expose(env, scoreDefectsJob);
  exports["markDefects"] = expose(env, markDefectsJob);
  exports["fillDark"] = expose(env, fillDarkJob);
  exports["fillFlat"] = expose(env, fillFlatJob);
  exports["measureOverload"] = expose(env, measureOverload);
  exports["describeMap"] = expose(env, describeMapJob);
});

}  // namespace
}  // namespace fiducial::binding
