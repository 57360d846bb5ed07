#include "binding/values.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/buffer.hpp"
#include "support/error.hpp"

namespace fiducial::binding {

namespace {

thread_local Call* currentCall = nullptr;

}  // namespace

Call::Call() : outer_(std::exchange(currentCall, this)) {}

Call::~Call() { currentCall = outer_; }

Call& Call::current() {
  if (!currentCall) throw std::logic_error("fields are read outside a call");
  return *currentCall;
}

void Call::refuseUnknownOptions() const {
  for (const auto& [object, asked] : watched_) {
    const Napi::Array keys = object.GetPropertyNames();
    for (uint32_t i = 0; i < keys.Length(); ++i) {
      const std::string key = keys.Get(i).ToString();
      if (std::ranges::find(asked, key) == asked.end() && !object.Get(key).IsUndefined()) {
        throw std::invalid_argument("unknown option " + key);
      }
    }
  }
}

Fields::Fields(const Napi::Value& value) : object_(value.As<Napi::Object>()) {
  if (!value.IsObject()) throw std::invalid_argument("an object is expected");
}

Fields Fields::ofOptions(const Napi::Value& value) {
  Fields fields(value);
  fields.watched_ = &Call::current().watch(fields.object_);
  return fields;
}

Napi::Value Fields::get(const char* name) const {
  if (watched_) watched_->asked.emplace_back(name);
  return object_.Get(name);
}

void Fields::reject(const char* name) {
  throw std::invalid_argument(std::string(name) + " has the wrong type or length");
}

bool Fields::has(const char* name) const { return !get(name).IsUndefined() && !get(name).IsNull(); }

std::vector<Napi::Value> Fields::list(const char* name) const {
  const auto items = get(name).As<Napi::Array>();
  std::vector<Napi::Value> values;
  for (uint32_t i = 0; i < items.Length(); ++i) values.push_back(items.Get(i));
  return values;
}

std::vector<double> Fields::numbers(const char* name) const {
  std::vector<double> values;
  for (const Napi::Value& item : list(name)) values.push_back(item.As<Napi::Number>().DoubleValue());
  return values;
}

size_t Fields::index(const char* name) const {
  const double value = number(name);
  if (!(value >= 0 && value <= 0x1p53) || value != std::floor(value)) reject(name);
  return static_cast<size_t>(value);
}

SampleType Fields::sampleType(const char* name) const {
  const auto type = findSampleType(text(name));
  if (!type) reject(name);
  return *type;
}

std::span<std::byte> Fields::bytes(const char* name, std::optional<size_t> length) const {
  if (!get(name).IsTypedArray()) reject(name);
  const auto view = get(name).As<Napi::TypedArray>();
  if (length && view.ByteLength() != *length) reject(name);
  return inHugePages(
      std::span{static_cast<std::byte*>(view.ArrayBuffer().Data()) + view.ByteOffset(), view.ByteLength()});
}

FrameLayout layoutFrom(const Fields& fields) {
  return {fields.sampleType("dtype"), fields.index("rows"), fields.index("columns")};
}

Validity validityFrom(const Fields& fields) {
  Validity validity{{}, fields.number("validLow"), fields.number("validHigh")};
  for (const Napi::Value& item : fields.list("errorRanges")) {
    const Fields range(item);
    validity.errorRanges.push_back({range.number("low"), range.number("high")});
  }
  if (validity.errorRanges.size() > MAX_ERROR_RANGES) throw std::invalid_argument("too many error ranges");
  return validity;
}

Napi::Error toJavaScript(Napi::Env env, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    Napi::Error result = Napi::Error::New(env, error.what());
    result.Set("code", error.code());
    return result;
  } catch (const std::bad_alloc&) {
    return toJavaScript(env,
                        std::make_exception_ptr(Error("out-of-memory", "There is not enough memory for this job.")));
  } catch (const std::exception& error) {
    return Napi::Error::New(env, error.what());
  }
}

}  // namespace fiducial::binding
