// Every oracle, in the order in which they look.
#pragma once

#include <tuple>

#include "tenure/properties/checker/oracles/claims/claims.hpp"
#include "tenure/properties/checker/oracles/extents.hpp"
#include "tenure/properties/checker/oracles/finalizers.hpp"
#include "tenure/properties/checker/oracles/g1_claims.hpp"
#include "tenure/properties/checker/oracles/hashes.hpp"
#include "tenure/properties/checker/oracles/lengths.hpp"
#include "tenure/properties/checker/oracles/locks.hpp"
#include "tenure/properties/checker/oracles/model.hpp"
#include "tenure/properties/checker/oracles/new_objects.hpp"
#include "tenure/properties/checker/oracles/observers.hpp"
#include "tenure/properties/checker/oracles/pacing.hpp"
#include "tenure/properties/checker/oracles/payloads.hpp"
#include "tenure/properties/checker/oracles/pins.hpp"
#include "tenure/properties/checker/oracles/precision.hpp"
#include "tenure/properties/checker/oracles/reclamation.hpp"
#include "tenure/properties/checker/oracles/remembered_set.hpp"
#include "tenure/properties/checker/oracles/situations.hpp"
#include "tenure/properties/checker/oracles/used_bytes.hpp"
#include "tenure/properties/checker/oracles/verifier.hpp"
#include "tenure/properties/checker/oracles/weak_references.hpp"

namespace tenure {

// They are held by value, so an event costs nothing for those that ignore it.
template <class... Each>
class OracleList {
 public:
  explicit OracleList(Scene& scene) : all_((static_cast<void>(sizeof(Each)), scene)...) {}

  template <class Event>
  void tell(Event event) {
    ((get<Each>().applies ? event(get<Each>()) : void()), ...);
  }
  template <class One>
  One& get() {
    return std::get<One>(all_);
  }

 private:
  std::tuple<Each...> all_;
};

using Oracles =
    OracleList<NewObjects, Lengths, Payloads, Hashes, Locks, Pins, WeakReferences, Finalizers,
               RememberedSet, Extents, Precision, UsedBytes, Reclamation, OwnVerifier, Pacing,
               LogWriter, Model, Claims, G1Claims, StepViewer, Situations>;

}  // namespace tenure
