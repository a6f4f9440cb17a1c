// The subject `hotspot-g1`: a live JVM with the G1 collector. Its references are addresses: G1
// marks and frees in its own time, but moves objects only when this thread makes it collect.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "tenure/hotspot/adapter.hpp"
#include "tenure/hotspot/g1_regions.hpp"

namespace tenure::hotspot {
namespace {

// Two threads, so that they race on any machine.
constexpr const char* g1_options = "-XX:+UseG1GC -XX:ParallelGCThreads=2 ";

// G1 takes no SurvivorRatio above its number of regions, which in a small heap are 1M each.
std::string g1_flags(const tenure_config& config) {
  const std::string flags = config.jvm_flags;
  const std::string ratio = "-XX:SurvivorRatio=";
  const std::uint64_t asked = std::stoul(flags.substr(flags.rfind(ratio) + ratio.size()));
  const std::uint64_t heap = config.eden_bytes + 2 * config.survivor_bytes + config.old_bytes;
  return fmt::format("{}{} {}{}", g1_options, flags, ratio, std::min(asked, heap >> 20));
}

// On JDK 8, concurrent marking takes a Java lock that these two pass on. Neither allocates.
Jvm::ThreadNames threads_for_marking(const Jdk& jdk) {
  if (jdk.version != 8) return {};
  return {"Reference Handler", "Surrogate Locker Thread (Concurrent GC)"};
}

class G1Heap {
 public:
  G1Heap(const Jdk& jdk, const tenure_config& config)
      : jvm(jdk, g1_flags(config), threads_for_marking(jdk)), objects(jvm, config) {
    if (jdk.version != 8) regions_.emplace(jvm, config);
    warm_up();
  }

  // A local reference is the address of a word that holds the object's.
  jobject handle(Address object) {
    return object == 0 ? nullptr : reinterpret_cast<jobject>(&tracked().at(object).address);
  }

  Address allocate(tenure_shape shape) {
    jobject object = objects.allocate(shape);
    if (object == nullptr) return 0;
    const Address address = address_of(object);
    const std::uint64_t size = jvm.size_of(object);
    const bool may_go_eagerly =
        regions_ && shape.kind == TENURE_BYTE_ARRAY && regions_->space_of(address) == TENURE_OLD;
    jweak weak = may_go_eagerly ? nullptr : jvm->NewWeakGlobalRef(object);
    // Marking may have freed what was here, with no collection.
    tracked().insert_or_assign(address, Tracked{address, weak, size});
    jvm->DeleteLocalRef(object);
    return address;
  }

  void usage(tenure_usage& out) {
    out.minor_collections = jvm.minor_collections() - minors_at_start_;
    out.full_collections = jvm.full_collections() - fulls_at_start_;
    out.objects = tracked().size();
    out.footprint_bytes = young_bytes_ + old_bytes_;
    if (regions_) regions_->describe(out);
  }

  bool is_object(Address object) { return tracked().contains(object); }

  tenure_object locate(Address object) {
    return {object, object, tracked().at(object).size_bytes, regions_->space_of(object),
            headers.age_of(object)};
  }

  std::size_t snapshot(tenure_object* out, std::size_t capacity) {
    collections_.reset();
    std::size_t count = 0;
    for (const auto& [address, object] : tracked()) {
      if (count < capacity) out[count++] = locate(address);
    }
    return tracked().size();
  }

  Jvm jvm;
  Objects objects;
  Headers headers{jvm};

 private:
  // A weak reference follows an object. It would keep a humongous byte array from eager reclaim, so
  // that has none, and is found by its region.
  struct Tracked {
    Address address;
    jweak weak;
    std::uint64_t size_bytes;
  };
  using ByAddress = std::unordered_map<Address, Tracked>;

  // Leaves the JVM's own objects in old, and none of them in the age table.
  void warm_up() {
    jvm.system_gc();
    const std::uint64_t minors = jvm.minor_collections();
    while (minors != 0 && jvm.minor_collections() == minors)
      jvm->DeleteLocalRef(objects.allocate({TENURE_BYTE_ARRAY, 0, 1 << 16}));
    if (minors != 0) jvm.system_gc();
    minors_at_start_ = jvm.minor_collections();
    fulls_at_start_ = jvm.full_collections();
  }

  // The objects that are still in the heap, by where they are now.
  ByAddress& tracked() {
    const std::uint64_t collections = jvm.minor_collections() + jvm.full_collections();
    if (std::exchange(collections_, collections) == collections) return tracked_;
    for (const auto& [before, object] : std::exchange(tracked_, {})) {
      if (const Address now = address_of(object.weak)) {
        tracked_.emplace(now, Tracked{now, object.weak, object.size_bytes});
      } else if (object.weak != nullptr) {
        jvm->DeleteWeakGlobalRef(object.weak);
      }
    }
    for (const Address array : regions_ ? regions_->humongous_objects() : std::vector<Address>{})
      tracked_.emplace(array, Tracked{array, nullptr, byte_array_size(array)});
    return tracked_;
  }

  static std::uint64_t byte_array_size(Address array) {
    constexpr Address length_offset = 12;
    return (length_offset + 4 + read<std::uint32_t>(array + length_offset) + 7) / 8 * 8;
  }

  std::optional<G1Regions> regions_;
  ByAddress tracked_;
  std::optional<std::uint64_t> collections_;  // when that was last brought up to date
  std::uint64_t minors_at_start_ = 0;
  std::uint64_t fulls_at_start_ = 0;
  const volatile std::uint64_t& young_bytes_ = jvm.counter("sun.gc.generation.0.capacity");
  const volatile std::uint64_t& old_bytes_ = jvm.counter("sun.gc.generation.1.capacity");
};

tenure_subject describe(const char* directory) {
  using G1 = Adapter<G1Heap>;
  tenure_subject subject = G1::describe("hotspot-g1", directory);
  G1::policy = "g1-" + std::to_string(G1::jdk.version);
  subject.policy = G1::policy.c_str();
  static const std::string options = g1_options + own_flags(G1::jdk.version);
  subject.jvm_options = options.c_str();
  subject.claims = TENURE_G1_RULES;
  if (G1::jdk.version == 8) {
    subject.claims = 0;
    subject.locate = nullptr;
    subject.snapshot = nullptr;
  }
  return subject;
}

}  // namespace
}  // namespace tenure::hotspot

const tenure_subject* tenure_describe(const char* argument) {
  static const tenure_subject subject = tenure::hotspot::describe(argument);
  return &subject;
}
