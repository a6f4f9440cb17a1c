#include "tenure/properties/proof/proof.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "tenure/model/parallel/rules.hpp"
#include "tenure/properties/checker/follow/choices.hpp"

namespace tenure::proof {
namespace {

using following::Choices;

Statement new_of_size(Bytes size) {
  const Layout layout;
  const Bytes length = (size - layout.array_header) / layout.reference;
  return {.shape = with_length({Kind::ref_array}, length)};
}

// One step from a state, with one combination of the unknowns.
class Trial : Witness {
 public:
  Trial(const Config& config, const Heap& state, Choices& choices)
      : heap(state), config_(config), choices_(choices) {
    const std::size_t which = choices.pick(object_sizes.size() + 2);
    statement = which < 2 ? Statement{.op = which == 0 ? Op::gc_minor : Op::gc_full}
                          : new_of_size(object_sizes.at(which - 2));
    link_objects();
    if (heap.death_march != 0 && flip()) heap.death_march = parallel::longest_death_march;

    const ObjectId fresh = statement.op == Op::allocate ? graph_.begin_new(statement) : null_object;
    const bool placed =
        advance({config, graph_, heap, trace_, *this}, statement.op, fresh).has_value();
    inspect();
    if (fresh != null_object && !placed && !is_out_of_room(graph_[fresh].size))
      broken.push_back(Claim::memory_runs_out_last);
  }

  Heap heap;
  Marks is_live{0};
  Statement statement;
  std::vector<Claim> broken;
  bool is_sound = true;  // so that the model can go on from here
  bool has_age_15 = false;

 private:
  // The live objects form a list from a variable, by way of old. Those that only dead old objects
  // hold form another. Each has been locked, so the model asks still_locked() about it.
  void link_objects() {
    constexpr Variable live{0};
    constexpr Variable held{1};
    constexpr Variable object{2};
    for (const Space space : all_spaces) {
      for (const Cell& cell : heap.cells[space]) {
        if (cell.id == null_object) continue;
        const bool may_be_held = space != Space::old && heap.used[Space::old] != 0;
        const Variable list{static_cast<std::uint32_t>(choices_.pick(may_be_held ? 3 : 2))};
        const bool is_garbage = list == object || (list == held && !may_be_held);
        is_live.push_back(list == live ? 1 : 0);
        graph_.finish_new(object, graph_.begin_new(new_of_size(cell.size)));
        graph_.apply({.op = Op::lock, .source = object});
        graph_.apply({.op = Op::unlock, .source = object});
        graph_.apply({.op = Op::store, .target = object, .source = list == live ? live : held});
        if (!is_garbage) graph_.apply({.op = Op::assign, .target = list, .source = object});
      }
    }
    for (const Variable each : {held, object}) graph_.apply({.op = Op::assign, .target = each});
  }

  bool flip() { return choices_.pick(2) != 0; }
  void arrange(std::vector<Cell>& survivors) override {
    for (std::size_t i = 1; i < survivors.size(); ++i)
      std::swap(survivors[i], survivors[i - choices_.pick(i + 1)]);
  }
  Bytes expected_promotion(Bytes /*by_average*/) override { return flip() ? Bytes{1} << 62U : 0; }
  bool still_locked(ObjectId /*id*/) override { return flip(); }
  void collected(Collection kind, const Heap& /*heap*/) override {
    if (kind == Collection::failed_minor && trace_.has(Outcome::guarantee_holds))
      broken.push_back(Claim::certain_promotion_succeeds);
    trace_.clear();  // a step may ask the guarantee again
    ended_in_full_ = kind == Collection::full;
    inspect();
  }

  void inspect() {
    const auto require = [&](Claim claim, bool holds) {
      if (!holds) broken.push_back(claim);
      is_sound &= holds;
    };
    for (const Space space : all_spaces) {
      Bytes bytes = 0;
      for (const Cell& cell : heap.cells[space]) {
        bytes += cell.size;
        has_age_15 |= cell.age == 15;
        require(Claim::age_fits, cell.age < 16);
      }
      require(Claim::nothing_is_overfull,
              bytes == heap.used[space] && bytes <= config_.capacity(space));
    }
    const Marks present = heap.occupants(graph_.slots());
    for (ObjectId id{1}; id < is_live.limit(); ++id)
      require(Claim::nothing_is_lost, is_live[id] == 0 || present[id] != 0);
  }

  [[nodiscard]] bool is_out_of_room(Bytes size) const {
    const auto fits = [&](Space space) { return size <= free_bytes(config_, heap, space); };
    const auto has_garbage = [&](Space space) {
      return std::ranges::any_of(heap.cells[space],
                                 [&](Cell cell) { return is_live[cell.id] == 0; });
    };
    const Bytes threshold = config_.tuning.pretenure_bytes;
    const bool is_pretenured =
        config_.collector == Collector::serial && threshold != 0 && size > threshold;
    const bool from_is_open = heap.tight && config_.rules.flow == Flow::escalating;
    const bool fits_young = fits(Space::eden) || (from_is_open && fits(Space::from));
    return ended_in_full_ && std::ranges::none_of(all_spaces, has_garbage) && !fits(Space::old) &&
           (is_pretenured || !fits_young);
  }

  static inline const By<Variable, std::string> variables{"live", "held", "object"};

  const Config& config_;
  Choices& choices_;
  Graph graph_{variables, {}};
  Trace trace_{.wanted = false};
  bool ended_in_full_ = false;
};

// Makes a heap the one that stands for all like it. Returns how many objects it has.
std::size_t normalize(Heap& heap, const Config& config) {
  ObjectId last = null_object;
  for (const Space space : all_spaces) {
    for (Cell& cell : heap.cells[space]) {
      if (cell.id != null_object) cell.id = ++last;
      if (space == Space::old) cell.age = 0;
    }
  }
  heap.promotions = heap.direct_to_old = {};
  heap.death_march = std::min(heap.death_march, 1U);
  heap.minor_collections = 0;
  heap.full_collections = config.collector == Collector::serial
                              ? heap.full_collections % config.tuning.always_compact_count
                              : std::min(heap.full_collections, parallel::first_thorough);
  return raw(last);
}

struct State {
  Heap heap;
  const State* parent = nullptr;  // on a shortest path
  Marks live{};                   // in the parent, for the step that leads here
  Statement statement{};

  bool operator==(const State& other) const { return heap == other.heap; }
};

struct StateHash {
  std::size_t operator()(const State& state) const {
    std::size_t hash = state.heap.full_collections + 32 * std::size_t{state.heap.threshold};
    for (const Space space : all_spaces) {
      for (const Cell& cell : state.heap.cells[space])
        hash = hash * 1'000'003 + cell.size + cell.age;
      hash = hash * 31 + 1;
    }
    return hash;
  }
};

std::vector<Step> path_to(const State& end) {
  std::vector<Step> steps;
  for (const State* state = &end; state->parent != nullptr; state = state->parent)
    steps.insert(steps.begin(), {state->parent->heap, state->live, state->statement});
  return steps;
}

// Breadth first, to a fixed point. Returns whether any object reached age 15.
bool explore(const Settings& settings, std::size_t most_objects, Result& result) {
  const Config config(settings);
  std::unordered_set<State, StateHash> states{{Heap(settings)}};
  std::vector<const State*> queue{&*states.begin()};
  bool has_age_15 = false;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    Choices choices(~std::uint64_t{0});
    do {
      Trial trial(config, queue[next]->heap, choices);
      has_age_15 |= trial.has_age_15;
      State state{std::move(trial.heap), queue[next], std::move(trial.is_live), trial.statement};
      for (const Claim claim : trial.broken) {
        if (std::ranges::count(result.refutations, claim, &Refutation::claim) == 0)
          result.refutations.push_back({claim, settings, path_to(state)});
      }
      if (!trial.is_sound || normalize(state.heap, config) > most_objects) continue;
      const auto [place, is_new] = states.insert(std::move(state));
      if (is_new) queue.push_back(&*place);
    } while (choices.next());
  }
  result.states += states.size();
  return has_age_15;
}

}  // namespace

std::vector<Settings> settings_for(const Policy& policy) {
  const auto [least, half, whole, more] = object_sizes;
  // Ages and dead wood each multiply the states, so the first has all of one and none of the other.
  const auto tunings = std::to_array<Tuning>({
      {.max_threshold = policy.dialect.highest_threshold,
       .always_compact_count = 1,
       .compaction_interval = 0},
      {.pretenure_bytes = whole - word_bytes,
       .max_threshold = 1,
       .dead_wood_percent = 50,
       .compaction_interval = 1},
      {.max_threshold = 0, .handle_promotion_failure = false, .compaction_interval = 1},
  });
  std::vector<Settings> all;
  for (const Tuning& tuning : tunings) {
    Settings settings{.heap = Capacities{whole, whole, more + 2 * least}, .tuning = tuning};
    settings.tuning.adaptive = false;  // it resizes by the clock
    switch_policy(settings, policy);
    all.push_back(settings);
  }
  return all;
}

bool Refutation::is_known() const {
  return claim == Claim::certain_promotion_succeeds &&
         settings.policy.collector == Collector::parallel;
}

bool Result::holds() const { return std::ranges::all_of(refutations, &Refutation::is_known); }

Result prove(const Policy& policy, std::size_t most_objects) {
  Result result;
  bool has_age_15 = false;
  const std::vector<Settings> all = settings_for(policy);
  for (const Settings& each : all) has_age_15 |= explore(each, most_objects, result);
  if (!has_age_15) result.refutations.push_back({Claim::age_15_is_reached, all.front(), {}});
  return result;
}

}  // namespace tenure::proof
