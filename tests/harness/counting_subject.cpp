// A correct collector in the manner of CPython. It counts references, and finds cycles by taking
// away the counts that objects give each other. An object is finalized once, and may come back. A
// weak reference is cleared after the finalizer at a count of zero, and before it in a cycle.
//
// With the argument `prompt`, waiting finalizers run before a collection too. With `clears` or
// `finalizes` it is wrong: a minor collection does that to every object.
#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "tenure/subject.h"

namespace {

std::string quirk;

struct Weak {
  tenure_ref target = 0;
  std::uint64_t era = 0;  // it is cleared once its target is in a later one
};

struct Node {
  std::vector<tenure_ref> refs;
  std::vector<std::byte> bytes;
  std::vector<Weak> entries;
  std::optional<std::uint64_t> token;
  bool was_finalized = false;
  std::uint64_t count = 0;
  std::uint64_t era = 0;

  [[nodiscard]] std::size_t size() const { return 64 + 8 * refs.size() + bytes.size(); }
};

using Refs = std::vector<tenure_ref>;

struct Heap {
  const tenure_config& config;
  Refs roots = Refs(config.roots);
  std::vector<Weak> weak_roots = std::vector<Weak>(config.roots);
  std::unordered_map<tenure_ref, Node> nodes;
  std::deque<tenure_ref> waiting;  // for their finalizers, each with a count
  tenure_ref last = 0;
  std::size_t trigger = 0;  // a number of objects
  bool is_collecting = false;
  tenure_usage usage{};

  tenure_ref hold(tenure_ref ref) {
    if (ref != 0) ++nodes.at(ref).count;
    return ref;
  }

  void let_go(Refs refs) {
    while (!refs.empty()) {
      const tenure_ref ref = refs.back();
      refs.pop_back();
      if (ref == 0 || --nodes.at(ref).count != 0) continue;
      const Node& node = nodes.at(ref);
      if (node.token) {
        waiting.push_back(hold(ref));
        continue;
      }
      refs.insert(refs.end(), node.refs.begin(), node.refs.end());
      usage.footprint_bytes -= node.size();
      nodes.erase(ref);
    }
  }

  void assign(tenure_ref& slot, tenure_ref value) { let_go({std::exchange(slot, hold(value))}); }

  Weak weaken(tenure_ref ref) { return {ref, ref != 0 ? nodes.at(ref).era : 0}; }
  tenure_ref read(Weak weak) {
    const auto found = nodes.find(weak.target);
    return found != nodes.end() && found->second.era == weak.era ? weak.target : 0;
  }

  void finalize(tenure_ref ref) {
    Node& node = nodes.at(ref);
    const auto token = std::exchange(node.token, std::nullopt);
    node.was_finalized |= token.has_value();
    if (token) config.finalize(config.host, *token, ref);
  }

  void run_finalizers() {
    while (!waiting.empty()) {
      const tenure_ref ref = waiting.front();
      waiting.pop_front();
      finalize(ref);
      let_go({ref});
    }
  }

  // Those of `among` that nothing outside it leads to. The caller has `own` counts on each.
  Refs isolated(Refs among, std::uint64_t own) {
    std::unordered_map<tenure_ref, std::uint64_t> outside;
    for (const tenure_ref ref : among) outside[ref] = nodes.at(ref).count - own;
    for (const tenure_ref ref : among) {
      for (const tenure_ref child : nodes.at(ref).refs) {
        if (outside.contains(child)) --outside[child];
      }
    }
    Refs pending = among;
    std::erase_if(pending, [&](tenure_ref ref) { return outside[ref] == 0; });
    while (!pending.empty()) {
      const tenure_ref ref = pending.back();
      pending.pop_back();
      if (outside.erase(ref) != 0) std::ranges::copy(nodes.at(ref).refs, back_inserter(pending));
    }
    std::erase_if(among, [&](tenure_ref ref) { return !outside.contains(ref); });
    return among;
  }

  [[nodiscard]] Refs all() const {
    Refs refs;
    for (const auto& [ref, node] : nodes) refs.push_back(ref);
    return refs;
  }

  void collect() {
    if (std::exchange(is_collecting, true)) return;
    if (quirk == "prompt") run_finalizers();
    const Refs dead = isolated(all(), 0);
    for (const tenure_ref ref : dead) ++nodes.at(hold(ref)).era;
    for (const tenure_ref ref : dead) finalize(ref);
    for (const tenure_ref ref : isolated(dead, 1)) {
      for (tenure_ref& slot : nodes.at(ref).refs) assign(slot, 0);
    }
    let_go(dead);
    ++usage.full_collections;
    trigger = 2 * nodes.size() + 16;
    is_collecting = false;
  }

  void go_wrong() {
    ++usage.minor_collections;
    for (const tenure_ref ref : all())
      quirk == "clears" ? void(++nodes.at(ref).era) : finalize(ref);
  }

  // A new object has no count until it is in a variable, so the next call may find it garbage.
  tenure_ref allocate(const tenure_request& request) {
    run_finalizers();
    if (nodes.size() >= trigger) collect();
    const Node& node =
        nodes[++last] = {Refs(request.shape.refs), std::vector<std::byte>(request.shape.bytes),
                         std::vector<Weak>(request.entries)};
    usage.footprint_bytes += node.size();
    return last;
  }
};

Heap& of(void* heap) { return *static_cast<Heap*>(heap); }
Node& node(void* heap, tenure_ref ref) { return of(heap).nodes.at(ref); }

constexpr std::array<tenure_way, 2> ways{{{"setitem", 0, TENURE_ANY_OBJECT | TENURE_NULL_VALUE}}};
constexpr std::array<tenure_root_kind, 2> root_kinds{{{"count", TENURE_COUNTED}}};

const tenure_subject subject{
    .version = TENURE_SUBJECT_VERSION,
    .name = "counting",
    .traits = TENURE_PRECISE | TENURE_RECLAIMS | TENURE_COUNTS_REFERENCES,
    .open = [](const tenure_config* config) -> void* { return new Heap{*config}; },
    .close = [](void* heap) { delete &of(heap); },
    .allocate = [](void* heap, tenure_shape shape) { return of(heap).allocate({shape}); },
    .get_root = [](void* heap, std::uint32_t slot) { return of(heap).roots[slot]; },
    .set_root = [](void* heap, std::uint32_t slot,
                   tenure_ref ref) { of(heap).assign(of(heap).roots[slot], ref); },
    .load = [](void* heap, tenure_ref object,
               std::uint32_t index) { return node(heap, object).refs.at(index); },
    .store = [](void* heap, tenure_ref object, std::uint32_t index,
                tenure_ref ref) { of(heap).assign(node(heap, object).refs.at(index), ref); },
    .payload = [](void* heap, tenure_ref object) -> void* {
      return node(heap, object).bytes.data();
    },
    .collect =
        [](void* heap, tenure_collection kind) {
          const bool is_wrong = kind == TENURE_MINOR && (quirk == "clears" || quirk == "finalizes");
          is_wrong ? of(heap).go_wrong() : of(heap).collect();
        },
    .is_object = [](void* heap, tenure_ref ref) { return of(heap).nodes.contains(ref); },
    .usage =
        [](void* heap, tenure_usage* out) {
          *out = of(heap).usage;
          out->objects = of(heap).nodes.size();
        },
    .allocate_as = [](void* heap,
                      const tenure_request* request) { return of(heap).allocate(*request); },
    .ways = ways.data(),
    // The finalizer of the earlier value runs inside the store.
    .store_by =
        [](void* heap, std::uint32_t /*way*/, tenure_ref object, std::uint32_t index,
           tenure_ref value) {
          of(heap).assign(node(heap, object).refs.at(index), value);
          of(heap).run_finalizers();
          return true;
        },
    .root_kinds = root_kinds.data(),
    .add_root = [](void* heap, std::uint32_t /*kind*/,
                   tenure_ref object) { return of(heap).hold(object); },
    .read_root = [](void* /*heap*/, std::uint32_t /*kind*/, std::uintptr_t token) { return token; },
    .remove_root = [](void* heap, std::uint32_t /*kind*/,
                      std::uintptr_t token) { of(heap).let_go({token}); },
    .set_weak_root = [](void* heap, std::uint32_t slot,
                        tenure_ref value) { of(heap).weak_roots[slot] = of(heap).weaken(value); },
    .get_weak_root = [](void* heap, std::uint32_t slot,
                        bool /*peek*/) { return of(heap).read(of(heap).weak_roots[slot]); },
    .store_weak =
        [](void* heap, tenure_ref object, std::uint32_t index, tenure_ref /*key*/,
           tenure_ref value) {
          node(heap, object).entries.at(index) = of(heap).weaken(value);
          return true;
        },
    .load_weak = [](void* heap, tenure_ref object, std::uint32_t index, tenure_part /*part*/,
                    bool /*peek*/) { return of(heap).read(node(heap, object).entries.at(index)); },
    .add_finalizer =
        [](void* heap, tenure_ref object, std::uint64_t token) {
          Node& dying = node(heap, object);
          if (!dying.was_finalized) dying.token = token;
          return !dying.was_finalized;
        },
    .run_finalizers = [](void* heap) { of(heap).run_finalizers(); },
    .weak_values = {TENURE_ANY_OBJECT},
};

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  quirk = argument;
  return &subject;
}
