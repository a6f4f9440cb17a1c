#include "tenure/properties/subject/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure {
namespace {

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

// How a subject shows that it has a capability, and what is said of one that lacks it.
struct Offer {
  Capability capability;
  bool (*is_made_by)(const tenure_subject&);
  const char* lack;
  const char* gap = nullptr;  // for the list of what was not checked
};

template <auto Member>
bool supplies(const tenure_subject& subject) {
  return static_cast<bool>(subject.*Member);
}

template <auto Member>
bool names(const tenure_subject& subject) {
  return subject.*Member != nullptr && (subject.*Member)->name != nullptr;
}

bool has_other_threads(const tenure_subject& subject) {
  const char* const* names = subject.threads;
  return names != nullptr && names[0] != nullptr && names[1] != nullptr;
}

constexpr std::array offers{
    Offer{Capability::minor_on_request,
          [](const tenure_subject& s) { return (s.traits & TENURE_NO_MINOR_ON_REQUEST) == 0; },
          "cannot be asked for a minor collection: fill Eden with `new` to start one"},
    Offer{Capability::hashes, supplies<&tenure_subject::identity_hash>, "has no identity hashes"},
    Offer{Capability::locks, supplies<&tenure_subject::lock>, "has no locks"},
    Offer{Capability::steps, supplies<&tenure_subject::step>, "takes no incremental steps",
          "incremental steps (no step)"},
    Offer{Capability::knobs, names<&tenure_subject::knobs>, "has no knobs",
          "other settings (no knobs)"},
    Offer{Capability::types, names<&tenure_subject::types>, "has no types",
          "the runtime's own objects (no types)"},
    Offer{Capability::ways, names<&tenure_subject::ways>, "has no ways to store",
          "other ways to store (no ways)"},
    Offer{Capability::root_kinds, names<&tenure_subject::root_kinds>, "has no kinds of root",
          "other roots (no root_kinds)"},
    Offer{Capability::resizing, supplies<&tenure_subject::resize>, "cannot resize an object",
          "resizing (no resize)"},
    Offer{Capability::pins, supplies<&tenure_subject::pin>, "cannot pin an object",
          "pinning (no pin)"},
    Offer{Capability::weak_roots, supplies<&tenure_subject::set_weak_root>, "has no weak roots",
          "weak roots (no set_weak_root)"},
    Offer{Capability::weak_entries, supplies<&tenure_subject::store_weak>, "has no weak entries",
          "weak tables and ephemerons (no store_weak)"},
    Offer{Capability::finalizers, supplies<&tenure_subject::add_finalizer>, "has no finalizers",
          "finalizers (no add_finalizer)"},
    Offer{Capability::resurrection,
          [](const tenure_subject& s) {
            return s.add_finalizer != nullptr && (s.traits & TENURE_NO_RESURRECTION) == 0;
          },
          "has no finalizers that get their object"},
    Offer{Capability::refusals,
          [](const tenure_subject& s) { return (s.traits & TENURE_ASKS_TO_ALLOCATE) != 0; },
          "cannot be refused memory", "refused memory (no TENURE_ASKS_TO_ALLOCATE)"},
    Offer{Capability::actions, names<&tenure_subject::actions>, "has no actions",
          "the runtime's other calls (no actions)"},
    Offer{Capability::threads, has_other_threads, "has no other threads",
          "other threads (no threads)"},
    Offer{Capability::inner_collections, supplies<&tenure_subject::collect_after>,
          "cannot be made to collect at a given allocation",
          "collections at chosen allocations (no collect_after)"},
    Offer{Capability::pressing, [](const tenure_subject& s) { return s.claims == 0; },
          "has `claims`, which go by each allocation: use `repeat` and `new`"},
    Offer{Capability::spaces, supplies<&tenure_subject::claims>,
          "reports no spaces or ages to expect"},
};
static_assert(offers.size() == static_cast<std::size_t>(Capability::spaces));

void check_functions(const tenure_subject& subject) {
  const auto require = [&](auto function, const char* name, const char* by) {
    if (function != nullptr) return;
    throw InputError(
        fmt::format("subject {} lacks the function {}(), which {} needs", subject.name, name, by));
  };
  constexpr const char* all = "every subject";
  require(subject.open, "open", all);
  require(subject.close, "close", all);
  require(subject.allocate, "allocate", all);
  require(subject.get_root, "get_root", all);
  require(subject.set_root, "set_root", all);
  require(subject.load, "load", all);
  require(subject.store, "store", all);
  require(subject.payload, "payload", all);
  require(subject.collect, "collect", all);
  if (subject.lock != nullptr || subject.unlock != nullptr || subject.is_locked != nullptr) {
    require(subject.lock, "lock", "locking");
    require(subject.unlock, "unlock", "locking");
    require(subject.is_locked, "is_locked", "locking");
  }
  if (subject.types != nullptr) require(subject.allocate_as, "allocate_as", "`types`");
  if (subject.ways != nullptr) require(subject.store_by, "store_by", "`ways`");
  if (subject.knobs != nullptr) require(subject.set_knob, "set_knob", "`knobs`");
  if (subject.actions != nullptr) require(subject.act, "act", "`actions`");
  if (subject.threads != nullptr) require(subject.run_on, "run_on", "`threads`");
  if (subject.phases != nullptr) require(subject.usage, "usage", "`phases`");
  if (subject.root_kinds != nullptr) {
    require(subject.add_root, "add_root", "`root_kinds`");
    require(subject.read_root, "read_root", "`root_kinds`");
    require(subject.remove_root, "remove_root", "`root_kinds`");
  }
  if (subject.pin != nullptr || subject.unpin != nullptr) {
    require(subject.pin, "pin", "pinning");
    require(subject.unpin, "unpin", "pinning");
  }
  if (subject.set_weak_root != nullptr || subject.get_weak_root != nullptr) {
    require(subject.set_weak_root, "set_weak_root", "a weak root");
    require(subject.get_weak_root, "get_weak_root", "a weak root");
  }
  const bool has_holders =
      (subject.weak_values.holders | subject.weak_keys.holders | subject.weak_both.holders) != 0;
  if (has_holders || subject.store_weak != nullptr || subject.load_weak != nullptr) {
    require(subject.allocate_as, "allocate_as", "a weak entry");
    require(subject.store_weak, "store_weak", "a weak entry");
    require(subject.load_weak, "load_weak", "a weak entry");
    if (!has_holders) {
      throw InputError(
          fmt::format("subject {} has store_weak(), but no `holders` in `weak_values`, `weak_keys` "
                      "or `weak_both`",
                      subject.name));
    }
  }
  if (subject.run_finalizers != nullptr)
    require(subject.add_finalizer, "add_finalizer", "run_finalizers()");
  if ((subject.traits & TENURE_RECLAIMS) != 0) require(subject.usage, "usage", "TENURE_RECLAIMS");
  if ((subject.traits & TENURE_PRECISE) != 0) require(subject.usage, "usage", "TENURE_PRECISE");
  if ((subject.traits & TENURE_PACED) != 0) require(subject.usage, "usage", "TENURE_PACED");
  if (subject.claims != 0 || subject.remembers != nullptr) {
    const char* by = subject.claims != 0 ? "`claims`" : "remembers()";
    require(subject.usage, "usage", by);
    require(subject.locate, "locate", by);
    require(subject.snapshot, "snapshot", by);
  }
  if (subject.snapshot != nullptr) {
    require(subject.usage, "usage", "snapshot()");
    require(subject.locate, "locate", "snapshot()");
  }
}

Layout layout_of(const tenure_subject& subject) {
  const tenure_layout& given = subject.layout;
  if ((given.instance_header_bytes | given.array_header_bytes | given.reference_bytes |
       given.alignment_bytes) == 0) {
    return {};
  }
  if (!std::has_single_bit(given.alignment_bytes) || given.reference_bytes == 0 ||
      given.instance_header_bytes == 0 || given.array_header_bytes == 0) {
    throw InputError(fmt::format(
        "subject {} declares an impossible layout: headers and references need at least one byte, "
        "and the alignment must be a power of two",
        subject.name));
  }
  return {given.instance_header_bytes, given.array_header_bytes, given.reference_bytes,
          given.alignment_bytes};
}

bool drops_locked_object(const Statement& statement, const Graph& graph) {
  const ObjectId held = graph.value(statement.target);
  return assigns(statement.op) && graph[held].locks > 0 &&
         std::ranges::count(graph.roots(), held) == 1;
}

}  // namespace

tenure_subject whole(const tenure_subject& subject) {
  constexpr std::size_t first_size = offsetof(tenure_subject, remembers) + sizeof(void*);
  const auto size_of = [](std::uint32_t version) {
    return first_size + (version - 1) * sizeof(void*);
  };
  static_assert(size_of(TENURE_SUBJECT_VERSION) == sizeof(tenure_subject));
  if (subject.version == 0) {
    throw InputError(
        "the subject has no interface version: set `version` to TENURE_SUBJECT_VERSION");
  }
  if (subject.version > TENURE_SUBJECT_VERSION) {
    throw InputError(
        fmt::format("the subject has interface version {}, and this Tenure takes versions up to "
                    "{}: use a newer "
                    "Tenure, or rebuild the subject against this tenure/subject.h",
                    subject.version, TENURE_SUBJECT_VERSION));
  }
  tenure_subject copy{};
  std::memcpy(&copy, &subject, size_of(subject.version));
  return copy;
}

Profile profile_of(const tenure_subject* described) {
  if (described == nullptr) throw InputError("tenure_describe() returned NULL");
  const tenure_subject subject = whole(*described);
  if (subject.name == nullptr) throw InputError("the subject has no `name`");
  if (subject.unavailable != nullptr) {
    throw InputError(fmt::format("subject {} cannot run: {}", subject.name, subject.unavailable));
  }
  const bool has_odd_claims = subject.claims > TENURE_G1_RULES;
  if (has_odd_claims || subject.traits >= 2 * TENURE_UNIFORM_PAYLOADS) {
    throw InputError(fmt::format("subject {} sets unknown bits in `{}`", subject.name,
                                 has_odd_claims ? "claims" : "traits"));
  }
  check_functions(subject);
  Profile profile{
      .name = subject.name,
      .traits = subject.traits,
      .claims = subject.claims,
      .layout = layout_of(subject),
      .vocabulary = vocabulary_of(subject),
      .jvm_options = text_or_empty(subject.jvm_options),
      .has_usage = subject.usage != nullptr,
      .has_snapshot = subject.snapshot != nullptr,
      .has_remembered_set = subject.remembers != nullptr,
      .validates_references = subject.is_object != nullptr || subject.snapshot != nullptr,
      .has_verifier = subject.verify != nullptr};
  if (!profile.is_precise()) {
    profile.clearing_collections = subject.clearing_collections;
    profile.stale_roots = subject.stale_roots;
  }
  for (const Offer& offer : offers) {
    if (offer.is_made_by(subject)) profile.capabilities |= bit_of(offer.capability);
  }
  try {
    Settings settings;
    const std::string policy = text_or_empty(subject.policy);
    if (!policy.empty()) profile.policy = settings.policy = parse_policy(policy);
    profile.flags = apply_flags(text_or_empty(subject.flags), settings);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("in the `policy` or `flags` of subject {}: {}", subject.name, error.what()));
  }
  return profile;
}

std::optional<std::string> Profile::obstacle(const Settings& settings) const {
  if (is_g1(settings.policy) && claims != 0 && !has_regions()) {
    return fmt::format(
        "subject {} has no regions, so it cannot be held to policy {}: use `--subject "
        "hotspot-g1`, or `tenure run` with no subject for a forecast",
        name, settings.policy.preset);
  }
  if (settings.tuning.use_tlab && claims != 0 && !has_tlabs() && !has_regions()) {
    return fmt::format("subject {} has no TLABs: take -XX:+UseTLAB out, or use `--subject hotspot`",
                       name);
  }
  if (!settings.heap || !has(TENURE_IS_JVM)) return std::nullopt;
  return fmt::format(
      "subject {} is a JVM, which cannot be given a `heap` line: size it with -Xmx and -Xmn", name);
}

std::optional<std::string> Profile::lack(const Statement& statement) const {
  std::optional<std::string> why;
  if (const Form& form = form_of(statement.op); !can(form)) {
    const Capability needed = can(form.needs) ? form_of(form.deed).needs : form.needs;
    why = std::ranges::find(offers, needed, &Offer::capability)->lack;
  } else if (statement.shape.kind == Kind::instance && statement.word == no_word &&
             has(TENURE_NO_INSTANCES)) {
    why = "has only arrays";
  } else {
    why = vocabulary.lack(deed_of(statement));
  }
  return why ? std::optional(fmt::format("subject {} {}", name, *why)) : std::nullopt;
}

std::optional<std::string> Profile::limit_on(const Statement& statement, const Graph& graph) const {
  if (auto lacking = lack(statement)) return lacking;
  std::optional<std::string> why = vocabulary.limit(statement, graph);
  if (has(TENURE_LOCKS_ARE_ROOTS) && drops_locked_object(statement, graph)) {
    why = "keeps a locked object alive, so one must stay in a variable until unlocked";
  }
  return why ? std::optional(fmt::format("subject {} {}", name, *why)) : std::nullopt;
}

std::vector<std::string> unused_capabilities(const Profile& profile) {
  std::vector<std::string> gaps;
  for (const Offer& offer : offers) {
    if (offer.gap != nullptr && !profile.can(offer.capability)) gaps.emplace_back(offer.gap);
  }
  for (const Weakness weakness : all_weaknesses) {
    if (profile.can(Capability::weak_entries) && profile.vocabulary.support(weakness).holders == 0)
      gaps.push_back(fmt::format("weak({0}=…) entries (no weak_{0})", name_of(weakness)));
  }
  return gaps;
}

}  // namespace tenure
