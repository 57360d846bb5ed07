#pragma once

#include <napi.h>

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/frame_plan.hpp"
#include "kernels/formulas.hpp"

// Conversions between JavaScript values and ours. electron/core/base/native declares the same shapes.
namespace fiducial::binding {

// One call from JavaScript. It notes which options are read, so that a misspelt one is an error and not a default.
class Call {
 public:
  struct Options {
    Napi::Object object;
    std::vector<std::string_view> asked;
  };

  Call();
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  static Call& current();
  Options& watch(Napi::Object object) {
    watched_.push_back({object, {}});
    return watched_.back();
  }
  // Throws if a watched object holds a value that nothing asked for.
  void refuseUnknownOptions() const;

 private:
  Call* outer_;
  std::deque<Options> watched_;
};

// One JavaScript object's fields, for the length of the call. A field of the wrong type or length throws.
class Fields {
 public:
  // A record, such as a plan or a panel, which may hold more than is read.
  explicit Fields(const Napi::Value& value);
  // Options, all of which must be read: a call's request, or an object of choices in it.
  explicit Fields(const Napi::CallbackInfo& info) : Fields(ofOptions(info[0])) {}
  static Fields ofOptions(const Napi::Value& value);

  bool has(const char* name) const;
  Napi::Value get(const char* name) const;
  Fields object(const char* name) const { return Fields(get(name)); }
  Fields options(const char* name) const { return ofOptions(get(name)); }
  std::vector<Napi::Value> list(const char* name) const;
  std::vector<double> numbers(const char* name) const;
  double number(const char* name) const { return get(name).As<Napi::Number>().DoubleValue(); }
  size_t index(const char* name) const;
  bool flag(const char* name) const { return has(name) && get(name).As<Napi::Boolean>().Value(); }
  std::string text(const char* name) const { return get(name).As<Napi::String>().Utf8Value(); }
  SampleType sampleType(const char* name) const;

  // The memory of a typed array. It stays valid while this object, or a job that holds it, is alive.
  std::span<std::byte> bytes(const char* name, std::optional<size_t> length = std::nullopt) const;

  template <typename T>
  std::span<T> array(const char* name, std::optional<size_t> length = std::nullopt) const {
    const auto memory = bytes(name, length ? std::optional(*length * sizeof(T)) : std::nullopt);
    if (get(name).As<Napi::TypedArray>().ElementSize() != sizeof(T)) reject(name);
    return {reinterpret_cast<T*>(memory.data()), memory.size() / sizeof(T)};
  }

  template <typename T>
  std::span<T> optionalArray(const char* name, size_t length) const {
    return has(name) ? array<T>(name, length) : std::span<T>();
  }

 private:
  [[noreturn]] static void reject(const char* name);

  Napi::Object object_;
  Call::Options* watched_ = nullptr;
};

FrameLayout layoutFrom(const Fields& fields);
FramePlan planFrom(const Fields& fields);
Validity validityFrom(const Fields& fields);

template <typename Items, typename Convert>
Napi::Array listOf(Napi::Env env, const Items& items, const Convert& convert) {
  Napi::Array list = Napi::Array::New(env, items.size());
  uint32_t index = 0;
  for (const auto& item : items) list.Set(index++, convert(item));
  return list;
}

template <typename Items>
Napi::Array listOf(Napi::Env env, const Items& items) {
  return listOf(env, items, [](const auto& item) { return item; });
}

// A JavaScript Error that carries the `code` of one of ours.
Napi::Error toJavaScript(Napi::Env env, const std::exception_ptr& failure);

// Wraps a function so that C++ exceptions become JavaScript's.
template <typename Function>
Napi::Function expose(Napi::Env env, Function function) {
  return Napi::Function::New(env, [function](const Napi::CallbackInfo& info) -> Napi::Value {
    try {
      Call call;
      Napi::Value result = info.Env().Undefined();
      if constexpr (std::is_void_v<decltype(function(info))>) {
        function(info);
      } else {
        result = Napi::Value::From(info.Env(), function(info));
      }
      call.refuseUnknownOptions();
      return result;
    } catch (const Napi::Error&) {
      throw;
    } catch (...) {
      throw toJavaScript(info.Env(), std::current_exception());
    }
  });
}

// Each file of the binding defines one of these, whose function adds that file's part to the module's exports.
struct Part {
  explicit Part(void (*exposePart)(Napi::Env env, Napi::Object exports));
};

}  // namespace fiducial::binding
