// The start and the end of a run.
#include "tenure/properties/checker/session.hpp"

#include "tenure/properties/checker/expectation.hpp"

namespace tenure {
namespace {

const Settings& with_own_start(Settings& settings, const Profile& profile,
                               const tenure_usage& usage) {
  if (profile.has(TENURE_IS_JVM)) {
    settings.resident = usage.resident_bytes;
    settings.history.assign(usage.history, usage.history + usage.history_count);
  }
  return settings;
}

}  // namespace

Session::Session(const tenure_subject& subject, const Profile& profile, const Scenario& scenario,
                 Settings settings, const CheckOptions& options)
    : subject_(subject),
      profile_(profile),
      options_(options),
      settings_(std::move(settings)),
      plan_(profile, scenario, tally_.omissions),
      driver_(scenario, profile.layout),
      heap_(subject, scenario, settings_, [this](Collection kind) { on_collection(kind); }),
      scene_{profile,
             plan_,
             options,
             with_own_start(settings_, profile, usage_),
             Config(settings_),
             driver_,
             heap_,
             inspector_,
             usage_} {
  heap_.on_finalize = [this](std::uint64_t token, tenure_ref object) {
    on_finalize(token, object);
  };
  heap_.may_allocate = [this] { return may_allocate(); };
}

Verdict Session::run() {
  const Capacities sizes = capacities_in(usage_);
  const bool unfinished =
      !driver_.run(*this, options_.lenient, options_.position, options_.fuel) && !driver_.violation;
  tally_.unfinished += unfinished ? 1 : 0;
  ++tally_.cases;
  tally_.skipped += driver_.skips;
  tally_.steps += driver_.steps;
  tally_.minor_collections += minor_collections();
  tally_.full_collections += usage_.full_collections;
  if (const auto& follower = oracles_.get<Model>().follower)
    tally_.add_exactness(follower->exactness());
  return {std::move(driver_.violation),
          std::move(driver_.skipped),
          sizes,
          settings_.resident,
          settings_.history,
          usage_.footprint_bytes,
          driver_.fuel.used(),
          unfinished};
}

std::optional<std::string> Session::obstacle(const Statement& statement) const {
  return profile_.obstacle(statement, graph_);
}

bool Session::lacks(const Statement& statement) const {
  return profile_.lack(statement).has_value();
}

void Session::start() {
  if (profile_.claims != 0 && capacities_in(usage_).eden == 0) {
    heap_.impossible("it has `claims`, but usage() gives Eden no capacity");
  }
  oracles_.tell([](auto& oracle) { oracle.started(); });
}

// A JVM does not count a minor collection that fails, and the model does.
std::uint64_t Session::minor_collections() {
  const auto& follower = oracles_.get<Model>().follower;
  return follower && plan_.follows_model() ? follower->heap().minor_collections
                                           : usage_.minor_collections;
}

void Session::expect(const Statement& statement) {
  Facts facts{.threshold = usage_.threshold,
              .minor_collections = minor_collections(),
              .full_collections = usage_.full_collections};
  std::ranges::copy(usage_.used_bytes, facts.used.values.begin());
  if (const tenure_ref ref = read_root(statement.source); ref != 0) {
    const tenure_object place = heap_.locate(ref);
    facts.object = {.space = heap_.space_of(place), .age = place.age};
  }
  if (auto violation = judge_expectation(statement, graph_, facts)) {
    if (options_.log == nullptr) throw Breach{std::move(*violation)};
    driver_.record(std::move(*violation));
  }
}

void Session::finish() {
  seen_.collected = scene_.may_put_off = false;
  try {
    walk(usage_, std::nullopt, {}, seen_);
    if (deferred_) rethrow_deferred();
  } catch (Breach& breach) {
    breach.violation.reasons.emplace_back("it showed in the walk of the heap that ends each run");
    throw;
  }
}

}  // namespace tenure
