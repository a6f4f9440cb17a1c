#include "tenure/properties/search/measure.hpp"

#include <algorithm>

#include "tenure/scenario/edits.hpp"

namespace tenure {
namespace {

class Trials {
 public:
  Trials(const RunTrial& run_trial, const Plan& plan) : run_trial_(run_trial), plan_(plan) {}

  Measured run() && {
    find_finest_knobs();
    find_edges();
    // The capacities of a subject with claims are checked, so they can be trusted.
    if (plan_.profile.claims == 0) {
      find_period();
      find_room();
    } else if (plan_.profile.fixed_capacities.total() > mib) {
      found_.period = plan_.profile.fixed_capacities.eden;
    }
    find_stores();
    return {std::move(found_), std::move(failed_)};
  }

 private:
  static constexpr Bytes most_tried = 32 * mib;
  static constexpr Work fuel_of_a_trial = 4'000'000;
  static constexpr Variable list{0};
  static constexpr Variable node{1};
  static constexpr Variable item{2};

  struct Response {
    Bytes footprint = 0;
    std::uint64_t own_collections = 0;  // also a full one where a minor one was asked for
    std::uint64_t refusals = 0;
    std::uint64_t collections = 0;

    bool operator==(const Response&) const = default;
  };

  Response run(Capacities heap, std::vector<Statement> statements) {
    if (failed_ || is_too_dear_) return {};
    Scenario scenario{.settings = {.policy = plan_.policies().front(), .heap = heap},
                      .statements = std::move(statements)};
    if (plan_.profile.has(TENURE_PACED)) insert_statement(scenario, 0, {.op = Op::pace_off});
    scenario.variables.resize(3);
    tidy(scenario);
    plan_.profile.flags.apply_to(scenario.settings);
    const auto [verdict, tally] = run_trial_(scenario, fuel_of_a_trial);
    is_too_dear_ = verdict.unfinished;
    if (verdict.violation) failed_ = Finding{std::move(scenario), *verdict.violation};
    return {verdict.footprint, tally.unasked_collections + tally.minors_made_full, tally.refusals,
            tally.minor_collections + tally.full_collections};
  }

  [[nodiscard]] Statement new_bytes(Variable target, Bytes length) const {
    return {.target = target,
            .shape = {.bytes = static_cast<std::uint32_t>(std::min(length, plan_.longest_object))}};
  }

  static std::vector<Statement> new_list(std::uint64_t nodes, const Statement& new_item) {
    return {{.op = Op::assign, .target = list},
            {.op = Op::repeat, .amount = nodes},
            new_item,
            {.target = node, .shape = {Kind::ref_array, 2, 0}},
            {.op = Op::store, .target = node, .source = list},
            {.op = Op::store, .target = node, .source = item, .target_index = 1},
            {.op = Op::assign, .target = list, .source = node},
            {.op = Op::end}};
  }

  // The first multiple of `grain` after `low` for which `differs` holds. It does for twice `low`.
  template <class Differs>
  static std::uint64_t bisect(std::uint64_t low, std::uint64_t grain, Differs differs) {
    for (std::uint64_t step = low / 2; step >= grain; step /= 2) {
      if (!differs(low + step)) low += step;
    }
    return low + grain;
  }

  // In each power of two, the first length to which a fresh heap responds in another way.
  void find_edges() {
    for (Bytes low = 256; 2 * low <= std::min(mib, plan_.longest_object); low *= 2) {
      const auto response = [&](Bytes length) {
        return run({4 * low, 2 * low, 64 * kib + 8 * low}, {new_bytes(item, length)});
      };
      const auto differs = [&, usual = response(low)](Bytes length) {
        return response(length) != usual && !is_too_dear_;
      };
      if (differs(2 * low)) found_.edges.push_back(bisect(low, 1, differs));
    }
  }

  void find_period() {
    constexpr Capacities cramped{kib, 256, 24 * kib};
    for (Bytes total = 64 * kib; total <= most_tried && plan_.profile.has_usage; total *= 8) {
      const Response response = run(cramped, {{.op = Op::repeat, .amount = total / 256},
                                              new_bytes(no_variable, 224),
                                              {.op = Op::end}});
      const bool is_last = total == most_tried && response.refusals == 0 && !is_too_dear_;
      if (response.own_collections < (total == most_tried ? 1 : 4) && !is_last) continue;
      const Bytes period = round_up(total / std::max<Bytes>(response.own_collections, 1), kib);
      if (period > 2 * cramped.total()) found_.period = period + round_down(period / 8, kib);
      return;
    }
  }

  void find_room() {
    for (Bytes live = 64 * kib; live <= most_tried && found_.room == 0; live *= 2) {
      const Capacities roomy{live, live, mib + 8 * live};
      if (run(roomy, new_list(live / 2000, new_bytes(item, 2000))).refusals != 0)
        found_.room = live;
    }
  }

  // Each node of an old list gets the same young object, and then a minor collection is asked for.
  // A limit is a round number, which spares most of the trials.
  void find_stores() {
    if (!plan_.profile.has_usage || !plan_.profile.can(Capability::minor_on_request)) return;
    const auto collections = [&](std::uint64_t nodes, std::uint64_t stores) {
      std::vector<Statement> statements = new_list(nodes, {.op = Op::assign, .target = item});
      statements.insert(statements.end(),
                        {{.op = Op::gc_full},
                         new_bytes(item, 0),
                         {.op = Op::repeat, .amount = stores},
                         {.op = Op::store, .target = node, .source = item, .target_index = 1},
                         {.op = Op::load, .target = node, .source = node},
                         {.op = Op::end},
                         {.op = Op::gc_minor}});
      return run({256 * nodes, 64 * nodes, mib + 1024 * nodes}, std::move(statements))
          .own_collections;
    };
    for (std::uint64_t low = 64; low <= 16 * kib && found_.stores == 0; low *= 2) {
      const auto differs = [&, usual = collections(2 * low, low)](std::uint64_t stores) {
        return collections(2 * low, stores) != usual && !is_too_dear_;
      };
      if (differs(2 * low)) found_.stores = bisect(low, low / 16, differs);
    }
  }

  // Knobs act together, so mixes of their extremes are tried, and then what does not matter goes.
  void find_finest_knobs() {
    if (!plan_.profile.has_usage || !plan_.profile.can(Capability::steps)) return;
    constexpr std::uint64_t steps = 2000;
    const auto steps_in_a_cycle = [&](std::vector<Statement> statements) {
      const std::vector<Statement> objects = new_list(4, new_bytes(item, 8));
      statements.insert(statements.end(), objects.begin(), objects.end());
      statements.insert(
          statements.end(),
          {{.op = Op::repeat, .amount = steps}, {.op = Op::gc_step}, {.op = Op::end}});
      const std::uint64_t cycles = run({64 * kib, 8 * kib, mib}, std::move(statements)).collections;
      return cycles < 3 ? 0 : steps / cycles;  // with so few, the steps may do nothing
    };
    std::vector<Statement>& finest = found_.finest_knobs;
    std::uint64_t& most = found_.steps_in_a_cycle = steps_in_a_cycle({});
    const auto try_out = [&](const std::vector<Statement>& knobs, std::uint64_t to_beat) {
      const std::uint64_t count = steps_in_a_cycle(knobs);
      if (count <= to_beat) return;
      most = count;
      finest = knobs;
    };
    Dice dice(1);
    const auto& knobs = plan_.profile.vocabulary.knobs;
    for (std::size_t tries = std::min<std::size_t>(8 * knobs.size(), 64); tries > 0; --tries) {
      std::vector<Statement> mix;
      mix.reserve(knobs.size());
      for (const Vocabulary::Knob& knob : knobs) mix.push_back(any_extreme_of(knob, dice));
      try_out(mix, most);
    }
    for (std::size_t index = finest.size(); index-- > 0;) {
      std::vector<Statement> fewer = finest;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      try_out(fewer, most * 3 / 4);
    }
  }

  static Statement any_extreme_of(const Vocabulary::Knob& knob, Dice& dice) {
    const Vocabulary::Value value =
        knob.values.empty()
            ? Vocabulary::Value{no_word, dice.pick({knob.least, knob.least, knob.most})}
            : knob.values[dice.below(knob.values.size())];
    return {
        .op = Op::set_knob, .word = knob.word, .amount = value.amount, .setting = value.setting};
  }

  const RunTrial& run_trial_;
  const Plan& plan_;
  Measures found_;
  std::optional<Finding> failed_;
  bool is_too_dear_ = false;  // for the trials that are left, which are the larger ones
};

}  // namespace

Measured measure(const RunTrial& run, const Plan& plan) {
  // The model is exact, and a process for each trial would take minutes, as would slow steps.
  const Profile& profile = plan.profile;
  if (profile.follows_model() || profile.has(TENURE_IS_JVM | TENURE_PROCESS_PER_CASE | TENURE_SLOW))
    return {};
  return Trials(run, plan).run();
}

Measured measure(Worker& worker, const Plan& plan) {
  const auto run = [&](const Scenario& scenario, Work fuel) {
    return TrialResult{worker.check(scenario, {.lenient = true, .fuel = fuel, .hasty = true}),
                       worker.take_tally()};
  };
  return measure(run, plan);
}

}  // namespace tenure
