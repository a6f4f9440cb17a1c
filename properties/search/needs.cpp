// A counterexample passes without any one of its statements, but the bug may not need that
// statement: another could do its job. So an ingredient is a need only if the failure stays away
// without it in each of a few variants of the counterexample too.
#include "tenure/properties/search/needs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace tenure {
namespace {

// Smaller lengths and counts are only the least that any program has.
constexpr std::uint64_t least_length = 4;
constexpr std::uint64_t least_times = 8;
constexpr std::size_t most_lengths = 8;  // of one quantity, that are tried as exact needs

using Replace = std::function<std::vector<Statement>(Statement)>;

Scenario with_each(Scenario scenario, const Replace& replace) {
  for (const Statement& each : std::exchange(scenario.statements, {}))
    std::ranges::copy(replace(each), std::back_inserter(scenario.statements));
  return scenario;
}

bool is_collection(Op op) { return form_of(op).name.starts_with("gc-"); }

std::vector<Statement> repeated(std::uint64_t rounds, const Statement& statement) {
  return {{.op = Op::repeat, .amount = rounds}, statement, {.op = Op::end}};
}

// Other sizes, more rounds, and other ways to come by a collection.
std::vector<Scenario> variants_of(const Scenario& shrunk) {
  std::vector<Scenario> variants{shrunk};
  for (const std::uint64_t more : {1, 2, 3, 8, 61}) {
    for (const bool moves_indexes : {false, true}) {
      variants.push_back(with_each(shrunk, [&](Statement each) {
        for (const Quantity& quantity : quantities) {
          if (quantity.name != "count" && (moves_indexes || quantity.name != "index"))
            quantity.map(each, [&](std::uint64_t number) { return number + more; });
        }
        return std::vector{each};
      }));
    }
  }
  variants.push_back(with_each(shrunk, [](Statement each) {
    if (each.op == Op::repeat) each.amount *= 4;
    return std::vector{each};
  }));
  const auto for_collections = [&](const Replace& replace) {
    variants.push_back(with_each(shrunk, [&](const Statement& each) {
      return is_collection(each.op) ? replace(each) : std::vector{each};
    }));
  };
  for_collections([](const Statement& each) { return repeated(16, each); });
  for_collections([](const Statement& each) {
    return std::vector<Statement>{{.op = Op::gc_full}, each};
  });
  for (const std::uint64_t rounds : {64, 4096, 16384}) {
    // The larger objects would pass a tiny Eden by.
    for (const std::uint32_t bytes : {0, 2000})
      for_collections(
          [=](const Statement&) { return repeated(rounds, {.shape = {.bytes = bytes}}); });
  }
  return variants;
}

// The counterexample with each other type, way, kind of root, weakness or knob value in place of
// those of one statement.
void add_siblings(const Scenario& shrunk, const Statement& one, const Vocabulary& vocabulary,
                  std::vector<Scenario>& variants) {
  const auto vary = [&](const auto& change) {
    variants.push_back(with_each(shrunk, [&](Statement each) {
      if (each.op == one.op && each.word == one.word && each.weakness == one.weakness) change(each);
      return std::vector{each};
    }));
  };
  const auto try_words = [&](Op op, const auto& rows) {
    for (std::size_t i = 0; i < rows.size() && deed_of(one).op == op && one.word != no_word; ++i)
      vary([&](Statement& each) { each.word = rows[i].word; });
  };
  try_words(Op::allocate, vocabulary.types);
  try_words(Op::store, vocabulary.ways);
  try_words(Op::assign, vocabulary.root_kinds);
  for (const Op op : {Op::act, Op::act_on}) try_words(op, vocabulary.actions);
  try_words(Op::switch_thread, vocabulary.threads);
  for (const Weakness weakness : all_weaknesses) {
    if (one.weakness != Weakness::none) vary([&](Statement& each) { each.weakness = weakness; });
  }
  const Vocabulary::Knob* knob = row_for(vocabulary.knobs, one.word);
  if (deed_of(one).op != Op::set_knob || knob == nullptr) return;
  for (const Vocabulary::Value& value : knob->values) {
    vary([&](Statement& each) {
      each.setting = value.setting;
      each.amount = value.amount;
    });
  }
}

// Each list has the narrower before the wider.
struct Suspects {
  std::vector<std::string> likely;
  // Every long case gets collections and moves references about, whatever its statements. So these
  // are hardly ever true needs, and are tried only if there is no other.
  std::vector<std::string> unlikely;

  void add(const std::string& name, bool is_likely = true) {
    auto& list = is_likely ? likely : unlikely;
    if (std::ranges::count(list, name) == 0) list.push_back(name);
  }
};

bool is_routine(Op op) { return is_collection(op) || op == Op::load; }

void add_numbers(const Scenario& shrunk, Suspects& suspects) {
  for (const Quantity& quantity : quantities) {
    std::set<std::uint64_t, std::greater<>> values;
    for (Statement each : shrunk.statements)
      quantity.map(each, [&](std::uint64_t number) { return *values.insert(number).first; });
    // Beside a heap of a given size, no other length would fit.
    for (const std::uint64_t value : values) {
      if (!shrunk.settings.heap && values.size() <= most_lengths)
        suspects.add(fmt::format("{}={}", quantity.name, value));
    }
    if (!values.empty() && *values.begin() >= least_length)
      suspects.add(fmt::format("{}>={}", quantity.name, *values.begin()));
  }
}

void add_counts(const Scenario& shrunk, Suspects& suspects) {
  if (shrunk.variables.size() >= least_times)
    suspects.add(fmt::format("variables>={}", shrunk.variables.size()));
  std::map<Op, std::uint64_t> most_rounds;
  std::vector<std::uint64_t> rounds{1};
  for (const Statement& each : shrunk.statements) {
    if (each.op == Op::repeat) rounds.push_back(rounds.back() * each.amount);
    if (each.op == Op::end) rounds.pop_back();
    if (is_step(each.op) && each.op != Op::assign)
      most_rounds[each.op] = std::max(most_rounds[each.op], rounds.back());
  }
  for (const auto& [op, times] : most_rounds) {
    if (times >= least_times)
      suspects.add(fmt::format("times({})>={}", form_of(op).name, times), !is_routine(op));
  }
}

Suspects suspects_in(const Scenario& shrunk, const Profile& profile) {
  Suspects suspects;
  // Under a policy, a size or a count matters by how it compares with the heap's.
  if (profile.claims == 0 || !shrunk.settings.heap) {
    add_numbers(shrunk, suspects);
    add_counts(shrunk, suspects);
  }
  for (const Statement& each : shrunk.statements) {
    if (each.setting != no_word) suspects.add(name_of(each.word) + '=' + name_of(each.setting));
    if (each.word != no_word) suspects.add(name_of(each.word));
    if (each.weakness != Weakness::none)
      suspects.add(fmt::format("weak-{}", name_of(each.weakness)));
  }
  for (const Statement& each : shrunk.statements) {
    const std::string name(form_of(each.op).name);
    if (each.weakness != Weakness::none) suspects.add("weak");
    if (!is_step(each.op) || each.op == Op::allocate || each.op == Op::assign) continue;
    suspects.add(is_collection(each.op) ? name : name.substr(0, name.find('-')),
                 !is_routine(each.op));
  }
  if (std::ranges::any_of(shrunk.statements, writes_field, &Statement::op)) suspects.add("store");
  for (const TuningRow& row : tuning_rows) suspects.add(std::string(row.flag));
  return suspects;
}

}  // namespace

Ingredients find_needs(const Scenario& shrunk, const Scenario& original, const Profile& profile,
                       const std::function<bool(const Scenario&)>& fails) {
  std::vector<Scenario> variants = variants_of(shrunk);
  for (const Statement& each : shrunk.statements) {
    if (is_beyond_policy(each)) add_siblings(shrunk, each, profile.vocabulary, variants);
  }
  variants.push_back(original);

  Ingredients needs;
  std::vector<Scenario> passing;
  const auto is_needed = [&](const Ingredient& suspect) {
    Scenario without = shrunk;
    const auto is_gone = [&](const Ingredient& need) { return !need.is_in(without); };
    if (!suspect.leave_out(without) || std::ranges::any_of(needs, is_gone)) return false;
    // The long case may have another bug at another number, which must not widen this one's.
    const bool is_exact =
        suspect.name.find('=') != std::string::npos && suspect.name.find('>') == std::string::npos;
    return std::ranges::none_of(std::span(variants).first(variants.size() - (is_exact ? 1 : 0)),
                                [&](Scenario variant) {
                                  suspect.leave_out(variant);
                                  if (std::ranges::count(passing, variant) != 0) return false;
                                  if (fails(variant)) return true;
                                  passing.push_back(std::move(variant));
                                  return false;
                                });
  };
  const Suspects suspects = suspects_in(shrunk, profile);
  for (const auto* names : {&suspects.likely, &suspects.unlikely}) {
    for (const std::string& name : *names) {
      passing.clear();
      if (Ingredient suspect = parse_ingredient(name); is_needed(suspect))
        needs.push_back(std::move(suspect));
    }
    if (!needs.empty()) break;
  }
  return needs;
}

}  // namespace tenure
