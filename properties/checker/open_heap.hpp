// One heap of a subject, open for one scenario.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "tenure/model/collections.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure {

inline Capacities capacities_in(const tenure_usage& usage) {
  return {usage.capacity_bytes[TENURE_EDEN], usage.capacity_bytes[TENURE_FROM],
          usage.capacity_bytes[TENURE_OLD]};
}

inline tenure_shape in_c(Shape shape) {
  return {static_cast<tenure_kind>(shape.kind), shape.refs, shape.bytes};
}

class OpenHeap {
 public:
  using OnCollection = std::function<void(Collection)>;

  // Throws InputError if the subject refuses. `on_collection` must not throw.
  OpenHeap(const tenure_subject& subject, const Scenario& scenario, const Settings& settings,
           OnCollection on_collection);
  OpenHeap(const OpenHeap&) = delete;
  OpenHeap& operator=(const OpenHeap&) = delete;
  ~OpenHeap() { subject.close(std::exchange(heap, nullptr)); }  // so that no callback is passed on

  void read_usage(tenure_usage& usage) const {
    usage = {};
    if (subject.usage != nullptr) subject.usage(heap, &usage);
  }
  [[nodiscard]] tenure_usage usage() const;
  [[nodiscard]] tenure_object locate(tenure_ref ref) const;
  [[nodiscard]] tenure_ref allocate(Shape shape) const;
  [[nodiscard]] tenure_ref allocate_as(const Statement& statement,
                                       const Vocabulary& vocabulary) const;

  // Makes all of them, unless memory runs out.
  void allocate_garbage(Shape shape, std::uint32_t count) const;
  // The call of a statement that names no object: `gc`, `set` or `do`.
  void steer(const Statement& statement, const Vocabulary& vocabulary) const;
  // What `work` throws passes round the subject's own code.
  void run_on(std::uint32_t thread, const std::function<void()>& work) const;

  // Each goes by the kind of root that the variable has.
  [[nodiscard]] tenure_ref root(Variable variable) const {
    if (!is_registered(variable)) return subject.get_root(heap, raw(variable));
    return subject.read_root(heap, registrations_[variable]->kind, registrations_[variable]->token);
  }
  void set_root(Variable variable, tenure_ref ref) {
    subject.set_root(heap, raw(variable), ref);
    if (is_registered(variable)) unregister(variable);
  }
  // Nothing but the call itself holds the object for the variable meanwhile, unless that would free
  // it.
  void register_root(Variable variable, std::uint32_t kind, tenure_ref ref);
  [[nodiscard]] tenure_ref load_weak(Link link, tenure_ref holder, Part part, bool peek) const;

  [[nodiscard]] bool same(tenure_ref a, tenure_ref b) const {
    return a == b || (subject.same != nullptr && a != 0 && b != 0 && subject.same(heap, a, b));
  }
  void load_all(tenure_ref object, std::uint32_t count, std::vector<tenure_ref>& out) const;
  void copy(tenure_ref source, tenure_ref target, const Statement& statement) const;

  // Throws Breach, though it is the adapter that is wrong, and not the collector.
  [[noreturn]] void impossible(std::string_view answer) const;
  // Throws Breach unless `space` is one of the four.
  [[nodiscard]] Space space_of(const tenure_object& object) const;

  const tenure_subject& subject;
  void* heap = nullptr;
  // Neither may throw.
  std::function<void(std::uint64_t token, tenure_ref object)> on_finalize;
  std::function<bool()> may_allocate;

 private:
  struct Registration {
    std::uint32_t kind;
    std::uintptr_t token;
  };
  [[nodiscard]] bool is_registered(Variable variable) const {
    return variable < registrations_.limit() && registrations_[variable];
  }
  void unregister(Variable variable);

  By<Variable, std::optional<Registration>> registrations_;
  OnCollection on_collection_;
  std::string policy_;
  std::string jvm_flags_;
  std::string refusal_;
  std::vector<tenure_shape> instance_shapes_;
  tenure_config config_{};
};

}  // namespace tenure
