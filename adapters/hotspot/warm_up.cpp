#include "tenure/hotspot/warm_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {
namespace {

constexpr int most_rounds = 4;
constexpr std::uint64_t empty_array_bytes = 16;

class WarmUp {
 public:
  WarmUp(const Jvm& jvm, const Spaces& spaces) : jvm_(jvm), spaces_(spaces) {}

  // Only the last collection of a cycle is sure to leave no dead wood. So the padding is a guess
  // from the one before it, and the next round corrects it.
  Start run(std::uint64_t wanted, std::uint32_t cycle) && {
    pad(empty_array_bytes);  // so that it can grow by as little as one word
    for (int round = 0; round < most_rounds; ++round) {
      // Soft references are cleared by the second collection.
      while (start_.full_collections < 2 || (start_.full_collections + 1) % cycle != 0) collect();
      const std::uint64_t own = spaces_.used(TENURE_OLD) - padding_bytes_;
      pad(std::max(wanted, own + empty_array_bytes) - own);
      collect();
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

  void pad(std::uint64_t bytes) {
    if (bytes == padding_bytes_) return;
    const std::uint64_t words = (bytes - empty_array_bytes) / sizeof(jlong);
    jvm_->DeleteLocalRef(padding_);
    padding_ = words <= std::numeric_limits<jint>::max()
                   ? jvm_->NewLongArray(static_cast<jint>(words))
                   : nullptr;
    if (padding_ == nullptr) throw Refusal("the JVM has no room to pad to `resident`");
    padding_bytes_ = bytes;
  }

  const Jvm& jvm_;
  const Spaces& spaces_;
  Start start_;
  jobject padding_ = nullptr;  // a local reference that is never released
  std::uint64_t padding_bytes_ = 0;
};

}  // namespace

Start warm_up(const Jvm& jvm, const Spaces& spaces, std::uint64_t resident_bytes,
              std::uint32_t cycle) {
  return WarmUp(jvm, spaces).run(resident_bytes, cycle);
}

}  // namespace tenure::hotspot
