#include "tenure/hotspot/exact_subject.hpp"

#include <unordered_map>
#include <utility>

#include "tenure/hotspot/adapter.hpp"

namespace tenure::hotspot {
namespace {

ExactCollector collector;

// Class data sharing would load a megabyte of objects into old on JDK 21 and 25.
std::string fixed_flags() { return std::string(collector.flags) + " -Xshare:off "; }

class ExactHeap {
 public:
  ExactHeap(const Jdk& jdk, const tenure_config& config)
      : jvm(jdk, fixed_flags() + (config.use_tlab ? "" : "-XX:-UseTLAB ") + config.jvm_flags),
        objects(jvm, config),
        spaces_(collector.find_fields(jvm)),
        start_(collector.warm_up(jvm, spaces_, config)) {}

  jobject handle(Address object) { return object == 0 ? nullptr : tracked().at(object).weak; }

  Address allocate(tenure_shape shape) {
    jobject object = objects.allocate(shape);
    if (object == nullptr) return 0;
    const Address address = address_of(object);
    tracked().emplace(address, Tracked{jvm->NewWeakGlobalRef(object), jvm.size_of(object)});
    jvm->DeleteLocalRef(object);
    return address;
  }

  void usage(tenure_usage& out) const {
    out.minor_collections = jvm.minor_collections();
    out.full_collections = jvm.full_collections() - start_.full_collections;
    for (const tenure_space space : {TENURE_EDEN, TENURE_FROM, TENURE_TO, TENURE_OLD}) {
      out.used_bytes[space] = spaces_.used(space);
      out.capacity_bytes[space] = spaces_.capacity(space);
      out.footprint_bytes += spaces_.capacity(space);
    }
    out.threshold = spaces_.threshold();
    out.resident_bytes = start_.resident_bytes;
    out.history = start_.history.data();
    out.history_count = start_.history.size();
  }

  bool is_object(Address object) { return tracked().contains(object); }

  tenure_object locate(Address object) {
    return {object, object, tracked().at(object).size_bytes, spaces_.space_of(object),
            headers.age_of(object)};
  }

  std::size_t snapshot(tenure_object* out, std::size_t capacity) {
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
  // A weak reference follows an object without keeping it alive or touching its header.
  struct Tracked {
    jweak weak;
    std::uint64_t size_bytes;
  };
  using ByAddress = std::unordered_map<Address, Tracked>;

  // The objects that are still in the heap, by where they are now.
  ByAddress& tracked() {
    const std::uint64_t collections = jvm.minor_collections() + jvm.full_collections();
    if (std::exchange(collections_, collections) == collections) return tracked_;
    for (const auto& [before, object] : std::exchange(tracked_, {})) {
      if (const Address now = address_of(object.weak)) {
        tracked_.emplace(now, object);
      } else {
        jvm->DeleteWeakGlobalRef(object.weak);
      }
    }
    return tracked_;
  }

  Spaces spaces_;
  Start start_;
  ByAddress tracked_;
  std::uint64_t collections_ = 0;
};

}  // namespace

tenure_subject describe_exact(const ExactCollector& its_collector, const char* directory) {
  collector = its_collector;
  using Exact = Adapter<ExactHeap>;
  tenure_subject subject = Exact::describe(collector.subject, directory);
  if (subject.unavailable != nullptr) return subject;
  Exact::policy = collector.policy(Exact::jdk);
  subject.policy = Exact::policy.c_str();
  static const std::string options = fixed_flags() + own_flags(Exact::jdk.version);
  subject.jvm_options = options.c_str();
  subject.claims = TENURE_WHOLE_POLICY;
  subject.set_weak_root = [](void* heap, std::uint32_t slot, tenure_ref value) {
    Exact::of(heap).objects.set_weak_root(slot, Exact::of(heap).handle(value));
  };
  subject.get_weak_root = [](void* heap, std::uint32_t slot, bool /*peek*/) -> tenure_ref {
    return address_of(Exact::of(heap).objects.weak_root(slot));
  };
  return subject;
}

}  // namespace tenure::hotspot
