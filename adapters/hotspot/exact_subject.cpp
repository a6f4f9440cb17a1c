#include "tenure/hotspot/exact_subject.hpp"

#include <unordered_map>
#include <utility>

#include "tenure/hotspot/adapter.hpp"

namespace tenure::hotspot {
namespace {

ExactCollector collector;

// Class data sharing would load a megabyte of objects into old on JDK 21 and 25.
std::string fixed_flags() { return std::string(collector.flags) + " -XX:-UseTLAB -Xshare:off "; }

class ExactHeap {
 public:
  ExactHeap(const Jdk& jdk, const tenure_config& config)
      : jvm(jdk, fixed_flags() + config.jvm_flags),
        objects(jvm, config),
        spaces_(jvm, collector.find_fields(jvm)),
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

  [[nodiscard]] Address get_root(std::uint32_t slot) const {
    return address_of(objects.root(slot));
  }

  Address load(Address object, std::uint32_t index) {
    return reference(objects.references_at(object), index);
  }

  void load_all(Address object, std::uint32_t count, tenure_ref* out) {
    const Address first = objects.references_at(object);
    for (std::uint32_t index = 0; index < count; ++index) out[index] = reference(first, index);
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
            spaces_.age_of(object)};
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

 private:
  // A weak reference follows an object without keeping it alive or touching its header.
  struct Tracked {
    jweak weak;
    std::uint64_t size_bytes;
  };
  using ByAddress = std::unordered_map<Address, Tracked>;

  [[nodiscard]] Address reference(Address first, std::uint32_t index) const {
    return spaces_.decompress(read<std::uint32_t>(first + index * sizeof(std::uint32_t)));
  }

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
  subject.is_object = [](void* heap, tenure_ref ref) { return Exact::of(heap).is_object(ref); };
  subject.load_all = [](void* heap, tenure_ref object, std::uint32_t count, tenure_ref* out) {
    Exact::of(heap).load_all(object, count, out);
  };
  subject.locate = [](void* heap, tenure_ref object, tenure_object* out) {
    *out = Exact::of(heap).locate(object);
  };
  subject.snapshot = [](void* heap, tenure_object* out, std::size_t capacity) {
    return Exact::of(heap).snapshot(out, capacity);
  };
  subject.set_weak_root = [](void* heap, std::uint32_t slot, tenure_ref value) {
    Exact::of(heap).objects.set_weak_root(slot, Exact::of(heap).handle(value));
  };
  subject.get_weak_root = [](void* heap, std::uint32_t slot, bool /*peek*/) -> tenure_ref {
    return address_of(Exact::of(heap).objects.weak_root(slot));
  };
  return subject;
}

}  // namespace tenure::hotspot
