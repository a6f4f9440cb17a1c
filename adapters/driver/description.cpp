#include "description.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tenure::driver {
namespace {

// The place of `word` among the choices, from 0.
std::uint32_t place_of(const Declaration& declaration, std::string_view word,
                       std::string_view choices) {
  const std::vector<std::string_view> all = split(choices, ' ');
  const auto found = std::ranges::find(all, word);
  if (found == all.end())
    declaration.refuse(fmt::format("{} is not one of: {}", in_quotes(word), choices));
  return static_cast<std::uint32_t>(found - all.begin());
}

// The choices are those of an enumeration of subject.h, whose 0 is the default.
template <class Enumeration>
Enumeration choice(const Declaration& declaration, std::string_view key, std::string_view choices) {
  const std::string_view word = declaration.option(key);
  return static_cast<Enumeration>(word.empty() ? 0 : place_of(declaration, word, choices));
}

tenure_clearing clearing_of(const Declaration& declaration) {
  return choice<tenure_clearing>(declaration, "clearing", "either short long");
}

std::uint32_t count_in(const Declaration& declaration, std::string_view word) {
  const std::optional<std::uint64_t> number = word.empty() ? 0 : number_in(word);
  if (!number || *number > UINT32_MAX)
    declaration.refuse(fmt::format("{} is no number from 0 to {}", in_quotes(word), UINT32_MAX));
  return static_cast<std::uint32_t>(*number);
}

// Null if the list is empty.
template <class Row>
const Row* ended(std::vector<Row>& rows) {
  rows.emplace_back();
  return rows.size() > 1 ? rows.data() : nullptr;
}

constexpr std::string_view plain_sorts = "bytes refs instance";

}  // namespace

Description::Description(const Declarations& declarations) : all(declarations) {
  for (const Function each : all.all("new")) place_of(*each, each->name, plain_sorts);
  describe_types();
  describe_knobs();
  describe_traits();
  for (const Function way : ways) {
    ways_.push_back({way->name.c_str(), sorts(*way, way->option("holders")),
                     sorts(*way, way->option("values")),
                     choice<tenure_indexes>(*way, "index", "any first last")});
  }
  subject.ways = ended(ways_);
  for (const Function root : roots) {
    root_kinds_.push_back(
        {root->name.c_str(), choice<tenure_discipline>(*root, "discipline", "counted set scoped")});
  }
  subject.root_kinds = ended(root_kinds_);
  for (const Function action : actions)
    actions_.push_back({action->name.c_str(), sorts(*action, action->option("on"))});
  subject.actions = ended(actions_);
  if (!threads.empty()) {
    std::vector<const char*> names{"main"};
    for (const Function thread : threads) names.push_back(thread->name.c_str());
    subject.threads = list_of(std::move(names));
  }
  if (const Function it = all.find("resize")) subject.resizable = sorts(*it, it->option("holders"));
  if (const Function it = all.find("finalize"))
    subject.finalizable = sorts(*it, it->option("holders"));
  if (const Function it = all.find("weak_root")) subject.weak_root_clearing = clearing_of(*it);
  if (const Function it = all.find("targets")) subject.weak_targets = sorts(*it, it->rest());
  if (const Function it = all.find("promise")) {
    subject.clearing_collections = count_in(*it, it->option("collections"));
    subject.stale_roots = count_in(*it, it->option("stale"));
  }
  if (const Function it = all.find("phases")) {
    std::vector<const char*> names;
    for (const std::string& name : it->words) names.push_back(name.c_str());
    subject.phases = list_of(std::move(names));
  }
  if (usage != nullptr) {
    for (const std::string& field : usage->words) place_of(*usage, field, usage_fields);
  }
}

void Description::describe_types() {
  constexpr std::size_t most = 28;  // that a set of sorts has room for
  if (types.size() > most) types[most]->refuse(fmt::format("it has {} types already", most));
  for (const Function type : types) {
    const tenure_sorts sort = TENURE_TYPE(types_.size());
    types_.push_back(
        {type->name.c_str(), static_cast<tenure_kind>(place_of(*type, type->words[0], plain_sorts)),
         count_in(*type, type->option("refs")), count_in(*type, type->option("bytes"))});
    if (type->option("weak").empty()) continue;
    const std::uint32_t weakness = place_of(*type, type->option("weak"), "values keys both");
    if ((weakness == 0 ? load_weak : load_key) == nullptr)
      type->refuse(fmt::format("that needs a `load_{}` too", weakness == 0 ? "weak" : "key"));
    tenure_weak_support& support =
        *std::array{&subject.weak_values, &subject.weak_keys, &subject.weak_both}[weakness];
    // The types of one weakness share these two, so each gets what all can do.
    const std::uint32_t entries = count_in(*type, type->option("entries"));
    if (entries != 0 && (support.most_entries == 0 || entries < support.most_entries))
      support.most_entries = entries;
    const bool agrees = support.holders == 0 || support.clearing == clearing_of(*type);
    support.clearing = agrees ? clearing_of(*type) : TENURE_EITHER;
    support.holders |= sort;
  }
  subject.types = ended(types_);
}

void Description::describe_knobs() {
  for (const Function each : all.all("knob")) {
    const auto same = std::ranges::find(knobs, each->name, [](auto& row) { return row[0]->name; });
    if (same != knobs.end() && (is_range(*each) || is_range(*same->front())))
      each->refuse("a knob with a range has no other declaration");
    (same != knobs.end() ? *same : knobs.emplace_back()).push_back(each);
  }
  for (const std::vector<Function>& values : knobs) {
    const Declaration& first = *values[0];
    tenure_knob& knob = knobs_.emplace_back();
    knob.name = first.name.c_str();
    knob.only_at_start = choice<bool>(first, "when", "always start");
    if (is_range(first)) {
      const std::string_view range = first.words[0];
      knob.least = count_in(first, range.substr(0, range.find("..")));
      knob.most = count_in(first, range.substr(range.find("..") + 2));
      continue;
    }
    std::vector<const char*> names(values.size());
    std::ranges::transform(values, names.begin(), [](Function it) { return it->words[0].c_str(); });
    knob.values = list_of(std::move(names));
  }
  subject.knobs = ended(knobs_);
}

void Description::describe_traits() {
  subject.traits = TENURE_SLOW | TENURE_UNIFORM_PAYLOADS;
  if (all.find("minor") == nullptr) subject.traits |= TENURE_NO_MINOR_ON_REQUEST;
  if (plain[TENURE_INSTANCE] == nullptr) subject.traits |= TENURE_NO_INSTANCES;
  const Function traits = all.find("traits");
  if (traits == nullptr) return;
  constexpr std::string_view names =
      "counts_references no_resurrection ordered_finalizers reclaims precise paced";
  constexpr std::array bits{
      TENURE_COUNTS_REFERENCES, TENURE_NO_RESURRECTION, TENURE_ORDERED_FINALIZERS,
      TENURE_RECLAIMS,          TENURE_PRECISE,         TENURE_PACED};
  for (const std::string& name : traits->words)
    subject.traits |= bits.at(place_of(*traits, name, names));
}

tenure_sorts Description::sorts(const Declaration& declaration, std::string_view list) const {
  std::string names(plain_sorts);
  for (const Function type : types) names += ' ' + type->name;
  tenure_sorts set = 0;
  for (const std::string_view name : split(list, ',')) {
    set |= name == "any"    ? TENURE_ANY_OBJECT
           : name == "null" ? TENURE_NULL_VALUE
                            : tenure_sorts{1} << place_of(declaration, name, names);
  }
  return set;
}

const char* const* Description::list_of(std::vector<const char*> names) {
  return ended(lists_.emplace_back(std::move(names)));
}

}  // namespace tenure::driver
