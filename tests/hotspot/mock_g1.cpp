// A collector that does as JDK 17's G1 does, with addresses that are only numbers. The subject's
// argument names a quirk, which breaks one of G1's rules.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <list>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tenure/subject.h"

namespace {

using Bytes = std::uint64_t;
std::string quirk;

struct Object {
  tenure_shape shape;
  std::vector<Object*> refs;
  std::vector<char> payload;
  tenure_object place{};
  std::uint32_t hash = 0;
  bool is_marked = false;
  bool may_go_eagerly = false;
};

Object* object_at(tenure_ref ref) { return reinterpret_cast<Object*>(ref); }
tenure_ref ref_to(Object* object) { return reinterpret_cast<tenure_ref>(object); }

// With a unit, as Tenure writes it.
Bytes flag(const char* flags, const char* name, Bytes otherwise) {
  const char* at = std::strstr(flags, name);
  if (at == nullptr) return otherwise;
  char* unit = nullptr;
  const Bytes number = std::strtoull(at + std::strlen(name), &unit, 10);
  return number << (*unit == 'K' ? 10 : *unit == 'M' ? 20 : *unit == 'G' ? 30 : 0);
}

class MockG1 {
 public:
  explicit MockG1(const tenure_config& config) : roots(config.roots), config_(config) {
    const Bytes heap = flag(config.jvm_flags, "-Xmx", 0);
    while (quirk == "region-rounds-down" ? heap / 2048 >= 2 * region_ : heap / 2048 > region_)
      region_ *= 2;
    count_ = (heap + region_ - 1) / region_;
    young_ = std::max<Bytes>(flag(config.jvm_flags, "-Xmn", heap / 4) / region_, 1);
    const Bytes ratio = flag(config.jvm_flags, "SurvivorRatio=", 8);
    survivor_capacity_ = (young_ + ratio - 1) / ratio * region_;
  }

  // It never runs out of memory, since its addresses never do.
  Object* allocate(tenure_shape shape) {
    const Bytes size =
        ((shape.kind == TENURE_INSTANCE ? 12 : 16) + 4ULL * shape.refs + shape.bytes + 7) / 8 * 8;
    const bool humongous = is_humongous(size);
    if (!humongous && !fits(TENURE_EDEN, size) &&
        used_[TENURE_EDEN] + used_[TENURE_FROM] >= young_ * region_)
      collect_young();
    Object& object = objects.emplace_back(
        Object{shape, std::vector<Object*>(shape.refs), std::vector<char>(shape.bytes)});
    object.place = {ref_to(&object), 0, size, TENURE_OLD};
    object.may_go_eagerly = humongous && shape.kind == TENURE_BYTE_ARRAY;
    if (!humongous) {
      move(object, TENURE_EDEN);
      return &object;
    }
    object.place.address = take_regions(size) + (quirk == "humongous-off-bottom" ? 8 : 0);
    if (quirk == "humongous-shares") tops_[TENURE_OLD] = object.place.address + size;
    return &object;
  }

  void collect_full() {
    ++usage_.full_collections;
    mark([](const Object& /*object*/) { return false; });
    objects.remove_if([](const Object& object) { return !object.is_marked; });
    used_ = tops_ = {};
    for (Object& object : objects) {
      object.may_go_eagerly = false;
      if (is_humongous(object.place.size_bytes)) continue;
      const bool stays_young = quirk == "full-leaves-young" && object.place.space == TENURE_FROM;
      move(object, stays_young ? TENURE_FROM : TENURE_OLD);
      const bool keeps_age =
          object.hash != 0 ? quirk != "full-resets-hashed" : quirk == "full-keeps-age";
      if (!keeps_age) object.place.age = 0;
    }
  }

  void usage(tenure_usage& out) const {
    out = usage_;
    out.region_bytes = region_;
    std::ranges::copy(used_, out.used_bytes);
    std::set<Bytes> old;
    for (const Object& object : objects) {
      for (Bytes at = 0; at < object.place.size_bytes && object.place.space == TENURE_OLD;
           at += region_)
        old.insert((object.place.address + at) / region_);
    }
    std::ranges::fill(out.capacity_bytes, count_ * region_);
    out.capacity_bytes[TENURE_TO] = survivor_capacity_;
    const Bytes left =
        count_ * region_ - std::min(count_ * region_, used_[TENURE_EDEN] + used_[TENURE_FROM]);
    out.used_bytes[TENURE_OLD] = std::min(old.size() * region_, left);
  }

  std::vector<Object*> roots;
  std::list<Object> objects;

 private:
  [[nodiscard]] bool is_humongous(Bytes size) const {
    return quirk == "humongous-at-half" ? size >= region_ / 2 : size > region_ / 2;
  }
  [[nodiscard]] bool fits(tenure_space space, Bytes size) const {
    return tops_[space] % region_ != 0 && tops_[space] % region_ + size <= region_;
  }
  Bytes take_regions(Bytes size) {
    const Bytes first = next_region_;
    next_region_ += (size + region_ - 1) / region_;
    return first * region_;
  }

  void move(Object& object, tenure_space space) {
    if (!fits(space, object.place.size_bytes)) {
      tops_[space] = take_regions(1);
      used_[space] += region_;
    }
    object.place.space = space;
    object.place.address = tops_[space];
    tops_[space] += object.place.size_bytes;
  }

  void mark(auto is_root) {
    std::vector<Object*> pending = roots;
    for (Object& object : objects) {
      object.is_marked = false;
      if (is_root(object)) pending.push_back(&object);
    }
    while (!pending.empty()) {
      Object* object = pending.back();
      pending.pop_back();
      if (object == nullptr || std::exchange(object->is_marked, true)) continue;
      pending.insert(pending.end(), object->refs.begin(), object->refs.end());
    }
  }

  [[nodiscard]] std::uint32_t threshold() const {
    const Bytes target = survivor_capacity_ / 8 * config_.target_survivor_percent / 100 * 8;
    Bytes sum = 0;
    for (std::uint32_t age = 1; age < table_.size() && !config_.threshold_is_fixed; ++age) {
      sum = table_.at(age) + (quirk == "ages-not-summed" ? 0 : sum);
      if (sum > target || (quirk == "threshold-at-target" && sum == target && sum != 0))
        return std::min(age, config_.max_threshold);
    }
    return config_.max_threshold;
  }

  void collect_young() {
    ++usage_.minor_collections;
    const std::uint32_t limit = usage_.threshold = threshold();
    table_ = {};
    mark([](const Object& object) {
      return object.place.space == TENURE_OLD &&
             (!object.may_go_eagerly || quirk == "no-eager-reclaim");
    });
    objects.remove_if([](const Object& object) { return !object.is_marked; });
    used_[TENURE_EDEN] = used_[TENURE_FROM] = tops_[TENURE_EDEN] = tops_[TENURE_FROM] = 0;
    for (Object& object : objects) {
      tenure_object& place = object.place;
      if (quirk == "humongous-moves" && is_humongous(place.size_bytes))
        place.address = take_regions(place.size_bytes);
      if (place.space == TENURE_OLD) continue;
      const Bytes room = survivor_capacity_ - (quirk == "overflows-early" ? region_ : 0);
      const bool has_room = fits(TENURE_FROM, place.size_bytes) || used_[TENURE_FROM] < room;
      const bool stays = has_room && place.age + (quirk == "promotes-early" ? 1 : 0) <
                                         limit + (quirk == "promotes-late" ? 1 : 0);
      move(object, stays ? TENURE_FROM : TENURE_OLD);
      if (stays || quirk == "promotion-ages") place.age = std::min(place.age + 1, 15U);
      if (stays) table_.at(place.age) += place.size_bytes;
    }
    if (quirk == "threshold-from-this-table") usage_.threshold = threshold();
  }

  const tenure_config& config_;
  Bytes region_ = 1 << 20;
  Bytes count_;
  Bytes young_;
  Bytes survivor_capacity_;
  Bytes next_region_ = 1;
  std::array<Bytes, 4> tops_{};
  std::array<Bytes, 4> used_{};
  std::array<Bytes, 16> table_{};
  tenure_usage usage_{};
};

MockG1& of(void* heap) { return *static_cast<MockG1*>(heap); }

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  quirk = argument;
  static tenure_subject subject{
      .version = TENURE_SUBJECT_VERSION,
      .name = "mock-g1",
      .traits = TENURE_IS_JVM | TENURE_NO_MINOR_ON_REQUEST | TENURE_PRECISE};
  subject.claims = TENURE_G1_RULES;
  subject.policy = "g1-17";
  subject.open = [](const tenure_config* config) -> void* { return new MockG1(*config); };
  subject.close = [](void* heap) { delete &of(heap); };
  subject.allocate = [](void* heap, tenure_shape shape) {
    return ref_to(of(heap).allocate(shape));
  };
  subject.get_root = [](void* heap, std::uint32_t slot) { return ref_to(of(heap).roots[slot]); };
  subject.set_root = [](void* heap, std::uint32_t slot, tenure_ref value) {
    of(heap).roots[slot] = object_at(value);
  };
  subject.load = [](void*, tenure_ref object, std::uint32_t index) {
    return ref_to(object_at(object)->refs[index]);
  };
  subject.store = [](void*, tenure_ref object, std::uint32_t index, tenure_ref value) {
    object_at(object)->refs[index] = object_at(value);
    if (value != 0) object_at(value)->may_go_eagerly = false;
  };
  subject.payload = [](void*, tenure_ref object) -> void* {
    return object_at(object)->payload.data();
  };
  subject.collect = [](void* heap, tenure_collection) { of(heap).collect_full(); };
  subject.identity_hash = [](void*, tenure_ref object) { return object_at(object)->hash = 1; };
  subject.usage = [](void* heap, tenure_usage* out) { of(heap).usage(*out); };
  subject.locate = [](void*, tenure_ref object, tenure_object* out) {
    *out = object_at(object)->place;
  };
  subject.snapshot = [](void* heap, tenure_object* out, std::size_t capacity) {
    std::size_t count = 0;
    for (const Object& object : of(heap).objects) {
      if (count < capacity) out[count++] = object.place;
    }
    return of(heap).objects.size();
  };
  return &subject;
}
