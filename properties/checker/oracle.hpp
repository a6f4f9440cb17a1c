// An oracle holds a subject to one claim. Each has a file in oracles/, and a place in oracles.hpp.
#pragma once

#include <fmt/format.h>

#include "tenure/properties/checker/breach.hpp"
#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/follow/follower.hpp"
#include "tenure/properties/checker/inspector.hpp"
#include "tenure/properties/checker/liveness.hpp"

namespace tenure {

// What all the oracles of one run share.
struct Scene {
  const Profile& profile;
  CheckPlan& plan;
  const CheckOptions& options;
  const Settings& settings;
  const Config config;
  Driver& driver;
  const OpenHeap& heap;
  Inspector& inspector;
  const tenure_usage& usage;  // at the end of the last step
  Liveness liveness{driver.graph, driver.fuel, plan};
  // A later step may be the one to see a fault, if no case then passes that would have failed.
  bool may_put_off = options.hasty && !profile.can(Capability::finalizers);

  // Of the step that is being played.
  bool refused = false;    // the subject was refused memory
  std::size_t strays = 0;  // objects that finalizers allocated
  Bytes pressed = 0;       // the garbage of a `press`
};

// As large as any runtime makes it: tagged 16-byte references, and a long header.
constexpr Bytes generous_size(Shape shape) { return 64 + Bytes{shape.refs} * 16 + shape.bytes; }

// Whether its call, which may collect, can drop a reference.
constexpr bool overwrites(Op op) {
  return op == Op::store || op == Op::store_weak || op == Op::resize;
}

// A walk that is under way.
struct Walking {
  std::optional<Collection> after;
  bool collected;  // since the walk before
};

// A walk of the whole heap, which the inspector has just made.
struct Look {
  std::optional<Collection> after;  // the one collection that is known to have just ended
  const tenure_usage& usage;
  const Observation& seen;
  ObjectId fresh;  // the step's new object, once it has been placed
};

// A step that is over.
struct Ending {
  const Statement& statement;
  const Step& step;
  std::uint64_t minor_collections;  // in this step
  std::uint64_t full_collections;
};

// Each event reaches only the oracles that apply. To object, one calls breach().
class Oracle {
 public:
  Oracle(Scene& scene, Check its_check, bool is_wanted = true)
      : check_of_plan(its_check), applies(is_wanted && scene.plan.has(its_check)), scene_(scene) {}
  virtual ~Oracle() = default;

  virtual void started() {}
  // A statement is about to run.
  virtual void beginning(const Statement& /*statement*/) {}
  // allocate() has returned this object. `place` is null without locate().
  virtual void born(ObjectId /*id*/, tenure_ref /*ref*/, const tenure_object* /*place*/) {}
  // A statement has worked on this object. The graph has its effect.
  virtual void used(const Statement& /*statement*/, ObjectId /*id*/, tenure_ref /*ref*/) {}
  // A walk has come to this live object, and has not yet followed its references.
  virtual void reached(ObjectId /*id*/, tenure_ref /*ref*/) {}
  // The walk has followed every strong reference, and may be led further.
  virtual void ran_out(const Walking& /*walking*/) {}
  // The program has read a weak reference, and has not yet put the result in its variable.
  virtual void read_weakly(Link /*link*/, Part /*part*/, tenure_ref /*result*/) {}
  // The subject has called the finalizer of an object, if `id` is not null, in the middle of a
  // step.
  virtual void finalizing(ObjectId /*id*/, const Statement& /*under_way*/) {}
  virtual void looked(const Look& /*look*/) {}
  virtual void ended(const Ending& /*ending*/) {}

  const Check check_of_plan;  // it applies until the plan ends this
  bool applies;

 protected:
  // A run that is being logged goes on after it has broken the policy, without this oracle.
  void breach_of_policy(Violation violation) {
    if (scene_.options.log == nullptr) throw Breach{std::move(violation)};
    scene_.driver.record(std::move(violation));
    applies = false;
  }

  Scene& scene_;
  const Profile& profile_ = scene_.profile;
  CheckPlan& plan_ = scene_.plan;
  const Graph& graph_ = scene_.driver.graph;
  const tenure_subject& subject_ = scene_.heap.subject;
  void* const heap_ = scene_.heap.heap;
};

}  // namespace tenure
