#include "tenure/properties/subject/check_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace tenure {
namespace {

struct CheckRow {
  Check check;
  bool (*is_allowed_by)(const Profile&);
  const char* gap = nullptr;       // what is said of a subject that does not allow it
  const char* omission = nullptr;  // and of the times that it was left out
};

constexpr bool always(const Profile& /*profile*/) { return true; }

template <Capability... Any>
bool can(const Profile& profile) {
  return (profile.can(Any) || ...);
}

bool reclaims(const Profile& profile) {
  return profile.has(TENURE_RECLAIMS) || profile.follows_model();
}

bool clears(const Profile& profile) {
  using enum Capability;
  return profile.is_precise() || profile.clearing_collections != 0 ||
         !can<weak_roots, weak_entries, finalizers>(profile);
}

constexpr std::array<CheckRow, check_count> check_rows{{
    {Check::safety, always},
    {Check::collections, [](const Profile& p) { return p.has_usage; },
     "that collections happen (no usage, so none is counted)"},
    {Check::references, [](const Profile& p) { return p.validates_references; },
     "validity of references (no is_object; reuse is forced instead)"},
    {Check::hashes, can<Capability::hashes>, "identity hashes (no identity_hash)"},
    {Check::locks, can<Capability::locks>, "locks (no lock)"},
    {Check::pins, can<Capability::pins>, nullptr,
     "that {} pinned object{} stayed (a handle with no payload shows no address)"},
    {Check::weak_references, can<Capability::weak_roots, Capability::weak_entries>},
    {Check::finalizers, can<Capability::finalizers>},
    {Check::extents, [](const Profile& p) { return p.has_snapshot; }},
    {Check::remembered_set, [](const Profile& p) { return p.has_remembered_set; },
     "the remembered set (no remembers)",
     "the remembered set in {} step{} (after a statement that no policy knows of)"},
    {Check::precision, [](const Profile& p) { return p.is_precise(); },
     "dead objects are freed (no TENURE_PRECISE)"},
    {Check::steady_memory, reclaims, "bounded memory (no TENURE_RECLAIMS)",
     "that a steady loop stops growing in {} step{} (after a statement that may hold memory for "
     "good)"},
    {Check::bounded_memory, reclaims, nullptr,
     "bounded memory in {} step{} (after `set`, `do`, `pin`, `resize`, `weak` or `finalize`, which "
     "may "
     "hold any amount)"},
    {Check::debts, clears,
     "that weak references are cleared and finalizers run (no clearing_collections)",
     "what {} full collection{} owed to weak references and finalizers (memory was short)"},
    {Check::verifier, [](const Profile& p) { return p.has_verifier; },
     "the runtime's own invariants (no verify)",
     "the runtime's own invariants after {} collection{} (a search of a slow subject skips some)"},
    {Check::pacing, [](const Profile& p) { return p.has(TENURE_PACED); }, nullptr,
     "the pace at {} allocation{} (`pace off`, or pace_percent was 0)"},
    {Check::policy, [](const Profile& p) { return p.claims != 0; }, "the policy (no claims)",
     "the policy in {} step{} (after a statement that no policy knows of, or once a JVM resizes "
     "its spaces)"},
    {Check::layout, always},
    {Check::looks, always, nullptr, "the heap after {} step{} (`look off`)"},
    {Check::lapses, always, nullptr,
     "whether {} object{} had lapsed (in a large graph, with many weak reads or finalizers)"},
    {Check::age_tables, always, nullptr,
     "G1's threshold in {} step{} (the age table was hidden between two collections)"},
    {Check::evacuation, always, nullptr,
     "that no survivor went to old early in {} step{} (free regions may have run out)"},
    {Check::stale_roots, always, nullptr,
     "that {} dead object{} went in a full collection (stale_roots may have held them)"},
    {Check::identity, always, nullptr,
     "the identity of {} object{} (handles with no payload, in a large graph)"},
    {Check::footprint, always, nullptr,
     "bounded memory in {} case{} (footprint_bytes was too small for the objects not yet "
     "collected)"},
    {Check::refusals, always, nullptr,
     "whether there was room for {} object{} of the runtime's own types (refused with no full "
     "collection)"},
}};
static_assert(std::ranges::all_of(check_rows, [](const CheckRow& row) {
  return &row == &check_rows[static_cast<std::size_t>(row.check)];
}));

constexpr std::array claim_names{"Eden first",
                                 "pretenuring",
                                 "the age threshold",
                                 "dynamic age",
                                 "the promotion guarantee",
                                 "sliding order and dead wood"};

std::uint32_t capabilities_of(const Statement& statement) {
  if (statement.weakness != Weakness::none) return bit_of(Capability::weak_entries);
  return bit_of(form_of(deed_of(statement).op).needs) |
         (adds_finalizer(statement.op) ? bit_of(Capability::finalizers) : 0);
}

}  // namespace

CheckPlan::CheckPlan(const Profile& profile, const Scenario& scenario, Omissions& omissions)
    : profile_(profile), omissions_(omissions) {
  for (const CheckRow& row : check_rows)
    allowed_ |= row.is_allowed_by(profile) ? bit(row.check) : 0;
  // For as long as the model runs, it knows more exactly what the heap holds.
  const auto ends_model = [&](const Statement& each) { return ends_policy(each, profile); };
  if (profile.follows_model() &&
      !(profile.has(TENURE_RECLAIMS) && std::ranges::any_of(scenario.statements, ends_model)))
    allowed_ &= ~(bit(Check::steady_memory) | bit(Check::bounded_memory));
  active_ = allowed_;
}

bool CheckPlan::revise(const Statement& statement) {
  const std::uint32_t before = active_;
  if (is_resizing_ || ends_policy(statement, profile_))
    active_ &= ~(bit(Check::policy) | bit(Check::remembered_set) | bit(Check::layout));
  for (const Check check : {Check::steady_memory, Check::bounded_memory}) {
    if ((capabilities_that_end(check, profile_) & capabilities_of(statement)) != 0)
      active_ &= ~bit(check);
  }
  if (statement.op == Op::look_off) active_ &= ~bit(Check::looks);
  if (statement.op == Op::look_on) active_ |= bit(Check::looks);
  for (std::uint32_t ended = allowed_ & ~active_; ended != 0; ended &= ended - 1)
    ++omissions_[std::countr_zero(ended)];
  return active_ != before;
}

// The model knows when a weak root is cleared, and `look on` makes no call.
bool ends_policy(const Statement& statement, const Profile& profile) {
  if (statement.op == Op::set_weak_root) return !profile.follows_model();
  return is_beyond_policy(statement) && statement.op != Op::look_on;
}

// These may hold memory, or put off collecting, for as long as the collector likes. Only a precise
// one must give back what weak entries and finalizers held, at one full collection or the next.
std::uint32_t capabilities_that_end(Check check, const Profile& profile) {
  using enum Capability;
  const bool owes = check == Check::steady_memory && profile.is_precise();
  return bit_of(knobs) | bit_of(actions) | bit_of(pins) | bit_of(resizing) |
         (owes ? 0 : bit_of(weak_entries)) |
         (owes && !profile.has(TENURE_ORDERED_FINALIZERS) ? 0 : bit_of(finalizers));
}

std::vector<std::string> not_checked(const Profile& profile, const Omissions& omissions) {
  std::vector<std::string> lines;
  for (const CheckRow& row : check_rows) {
    const std::uint64_t count = omissions.at(static_cast<std::size_t>(row.check));
    if (row.gap != nullptr && !row.is_allowed_by(profile)) lines.emplace_back(row.gap);
    if (row.omission != nullptr && count != 0)
      lines.push_back(fmt::format(fmt::runtime(row.omission),
                                  fmt::to_string(fmt::group_digits(count)), count == 1 ? "" : "s"));
  }
  if (profile.policy && is_g1(*profile.policy)) {
    lines.emplace_back(profile.has_regions()
                           ? "when G1 collects, and what marking frees (they depend on timing)"
                           : "G1's regions, ages, threshold and eager reclaim (JDK 8 does not "
                             "export the kinds of its regions)");
  }
  if (!profile.has(TENURE_PACED) && profile.claims == 0)
    lines.emplace_back("when collections start (no TENURE_PACED)");
  for (std::size_t bit = 0; bit < claim_names.size() && !profile.has_regions(); ++bit) {
    if (profile.claims != 0 && (profile.claims >> bit & 1) == 0)
      lines.push_back(fmt::format("{} (not claimed)", claim_names.at(bit)));
  }
  std::ranges::copy(unused_capabilities(profile), std::back_inserter(lines));
  return lines;
}

}  // namespace tenure
