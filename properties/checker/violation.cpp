#include "tenure/properties/checker/violation.hpp"

#include <array>

namespace tenure {
namespace {

struct Wording {
  std::string_view name;
  std::string_view claim;
};

constexpr std::array<Wording, rule_count> wordings{{
    {"sizing", "the spaces have the sizes that the settings give"},
    {"tlab", "a TLAB takes the objects that fit it, and is replaced only when it is nearly full"},
    {"eden-first", "an object goes to Eden, and only a miss there starts a collection"},
    {"pretenure", "an object past the pretenure threshold goes to old, and no other"},
    {"age-threshold", "a survivor below the threshold ages in to-space; any other is promoted"},
    {"dynamic-age", "the threshold drops to the age that fills the survivor target"},
    {"promotion-guarantee", "a minor collection runs only if old is likely to hold its promotions"},
    {"survivors", "a minor collection keeps old, and the young objects that roots or old reach"},
    {"failed-promotion", "promotion fails exactly when a survivor fits nowhere"},
    {"pause", "a pause runs the collections that the policy calls for, and no others"},
    {"full-collection", "a full collection slides the live objects down in order"},
    {"humongous", "an object over half a region has regions to itself; any other starts in Eden"},
    {"eager-reclaim", "a young collection frees a dead humongous byte array that was never stored"},
    {"old-after-full", "a full collection leaves objects old, and resets a plain one that moves"},
    {"no-live-object-lost", "the variables reach the graph that the program built"},
    {"payload-intact", "a live object keeps its payload"},
    {"new-object-zeroed", "a new object starts zeroed"},
    {"hash-stable", "an identity hash never changes"},
    {"lock-held", "an object is locked exactly while the program holds its lock"},
    {"no-dangling-reference", "every reference points to an object"},
    {"no-overlap", "no two objects share memory"},
    {"age-fits-4-bits", "an age never passes 15 and never wraps"},
    {"young-empty-after-minor", "a successful minor collection empties Eden and to-space"},
    {"used-bytes", "a space's used bytes are those of its objects, within its capacity"},
    {"no-garbage-after-full", "a full collection leaves no unreachable object"},
    {"out-of-memory", "memory runs out only when a full collection leaves no room"},
    {"remembered-set", "every reference from old to young is remembered"},
    {"bounded-heap", "a bounded live set needs bounded memory"},
    {"weak-kept", "a weak reference is cleared only once its object has died"},
    {"weak-cleared", "a weak reference to a dead object is cleared, and stays so"},
    {"finalized-when-dead", "a finalizer runs at most once, and only after its object has died"},
    {"finalizer-runs", "a full collection has the finalizers of dead objects run"},
    {"pinned-stays", "a pinned object does not move"},
    {"heap-verifies", "the runtime's own verifier finds nothing wrong"},
    {"keeps-pace", "a collection starts before the heap has outgrown the stated pace"},
    {"expect", "the scenario's expect lines hold"},
    {"log", "the log has one whole line for each step of its scenario"},
    {"contract", "the adapter keeps to subject.h"},
    {"crash", "the collector does not crash"},
    {"hang", "every step ends"},
    {"memory-blow-up", "the collector's memory stays near the size of its heap"},
}};

}  // namespace

std::string_view name_of(Rule rule) { return wordings.at(static_cast<std::size_t>(rule)).name; }
std::string_view claim_of(Rule rule) { return wordings.at(static_cast<std::size_t>(rule)).claim; }

std::string Violation::signature() const {
  return std::string(name_of(rule)) + (frame.empty() ? "" : ": " + frame);
}

}  // namespace tenure
