#include "tenure/hotspot/warm_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {
namespace {

constexpr int most_rounds = 4;
constexpr std::uint64_t empty_array_bytes = 16;

jobject new_array(const Jvm& jvm, std::uint64_t bytes) {
  const std::uint64_t words = (bytes - empty_array_bytes) / sizeof(jlong);
  if (words > std::numeric_limits<jint>::max()) return nullptr;
  return jvm->NewLongArray(static_cast<jint>(words));
}

class WarmUp {
 public:
  WarmUp(const Jvm& jvm, const Spaces& spaces, bool use_tlab)
      : jvm_(jvm), spaces_(spaces), use_tlab_(use_tlab) {}

  // Only the last collection of a cycle is sure to leave no dead wood. So the padding is a guess
  // from the one before it, and the next round corrects it.
  Start run(std::uint64_t wanted, std::uint32_t cycle) && {
    pad(empty_array_bytes);  // so that it can grow by as little as one word
    for (int round = 0; round < most_rounds; ++round) {
      // Soft references are cleared by the second collection.
      while (start_.full_collections < 2 || (start_.full_collections + 1) % cycle != 0) collect();
      const std::uint64_t own = spaces_.used(TENURE_OLD) - padding_bytes_;
      const bool allocated = pad(std::max(wanted, own + empty_array_bytes) - own);
      collect();
      // What a TLAB held at one collection counts towards its size at the next.
      if (allocated && use_tlab_) continue;
      start_.resident_bytes = spaces_.used(TENURE_OLD);
      if (start_.resident_bytes == wanted ||
          (start_.resident_bytes > wanted && padding_bytes_ == empty_array_bytes)) {
        return std::move(start_);
      }
    }
    throw Refusal(fmt::format("the JVM's start-up objects do not settle at {} bytes", wanted));
  }

 private:
  void collect() {
    if (use_tlab_ && spaces_.used(TENURE_EDEN) > spaces_.capacity(TENURE_EDEN) / 2) {
      throw Refusal(
          "start-up has filled half of Eden, which resizes a TLAB: give Eden 4M or more, and over "
          "twice `resident`");
    }
    const std::uint64_t before = spaces_.used(TENURE_OLD);
    jvm_.system_gc();
    start_.history.push_back(std::max(spaces_.used(TENURE_OLD), before) - before);
    if (jvm_.minor_collections() != 0 || jvm_.full_collections() != ++start_.full_collections) {
      throw Refusal(fmt::format(
          "the JVM had to collect while it started, with an Eden of {} bytes and an old space of "
          "{}: give Eden 3M or more, and old 1M more than `resident`",
          spaces_.capacity(TENURE_EDEN), spaces_.capacity(TENURE_OLD)));
    }
    if (spaces_.used(TENURE_EDEN) != 0) {
      throw Refusal(fmt::format("an old space of {} bytes cannot hold the JVM's start-up objects",
                                spaces_.capacity(TENURE_OLD)));
    }
  }

  // Returns whether it had to allocate.
  bool pad(std::uint64_t bytes) {
    if (bytes == padding_bytes_) return false;
    jvm_->DeleteLocalRef(padding_);
    padding_ = new_array(jvm_, bytes);
    if (padding_ == nullptr) throw Refusal("the JVM has no room to pad to `resident`");
    padding_bytes_ = bytes;
    return true;
  }

  const Jvm& jvm_;
  const Spaces& spaces_;
  bool use_tlab_;
  Start start_;
  jobject padding_ = nullptr;  // a local reference that is never released
  std::uint64_t padding_bytes_ = 0;
};

}  // namespace

Start warm_up(const Jvm& jvm, const Spaces& spaces, const tenure_config& config,
              std::uint32_t cycle) {
  Start start = WarmUp(jvm, spaces, config.use_tlab).run(config.resident_bytes, cycle);
  if (config.startup_bytes != 0) jvm->DeleteLocalRef(new_array(jvm, config.startup_bytes));
  return start;
}

}  // namespace tenure::hotspot
