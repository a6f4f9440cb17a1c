#include "tenure/properties/search/ingredients.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <regex>
#include <sstream>

#include "tenure/properties/generator/dice.hpp"
#include "tenure/scenario/edits.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {
namespace {

using LeaveOut = std::function<bool(Scenario&)>;
using Change = std::function<std::uint64_t(std::uint64_t)>;
using OpSet = std::bitset<forms.size()>;

void change_index(std::uint32_t& number, const Change& change) {
  number = static_cast<std::uint32_t>(change(number));
}

template <std::uint32_t Shape::*Length, Kind Lacking>
void map_length(Statement& statement, const Change& change) {
  if (statement.op == Op::resize) statement.amount = change(statement.amount);
  if (form_of(statement.op).has(Operand::shape) && statement.shape.kind != Lacking)
    change_index(statement.shape.*Length, change);
}

// `edit` changes a statement, or returns false to erase it.
template <class Edit>
bool edit_each(Scenario& scenario, Edit edit) {
  bool changed = false;
  std::size_t kept = 0;
  for (const Statement& before : scenario.statements) {
    Statement after = before;
    const bool stays = edit(after);
    changed |= !stays || after != before;
    if (stays) scenario.statements[kept++] = after;
  }
  scenario.statements.resize(kept);
  return changed;
}

bool is_in_family(std::string_view member, const std::string& family) {
  return member == family || member == "un" + family || member.starts_with(family + '-');
}

// Every statement that writes a strong reference may come down to the subject's store().
OpSet ops_named(const std::string& name) {
  OpSet ops;
  for (const Form& form : forms) {
    const bool stores = form.has(Operand::holder) && form.needs != Capability::weak_entries;
    ops[static_cast<std::size_t>(form.op)] = is_in_family(form.name, name) ||
                                             is_in_family(form_of(form.deed).name, name) ||
                                             (name == "store" && stores);
  }
  return ops;
}

bool names_weakness(const std::string& name, Weakness weakness) {
  return is_in_family(fmt::format("weak-{}", name_of(weakness)), name);
}

// A case can go on past a collection that comes late, so it need do without only the check.
bool stop_pacing(Scenario& scenario) {
  const bool is_paced = scenario.statements.empty() || scenario.statements[0].op != Op::pace_off;
  if (is_paced) insert_statement(scenario, 0, {.op = Op::pace_off});
  return is_paced;
}

std::optional<LeaveOut> setting_named(const std::string& name) {
  if (name == "pace") return stop_pacing;
  if (name == "resident")
    return [](Scenario& s) { return std::exchange(s.settings.resident, 0) != 0; };
  if (name == "history")
    return [](Scenario& s) { return !std::exchange(s.settings.history, {}).empty(); };
  for (const TuningRow& row : tuning_rows) {
    if (row.flag != name) continue;
    return [field = row.field](Scenario& s) {
      const std::uint64_t usual = field.get(default_tuning(s.settings.policy));
      const bool was_set = field.get(s.settings.tuning) != usual;
      field.set(s.settings.tuning, usual);
      return was_set;
    };
  }
  return std::nullopt;
}

// An object of a type becomes a plain one, and so does a store by a way or a root of a kind.
LeaveOut all_named(const std::string& name) {
  std::bitset<all_weaknesses.size() + 1> weaknesses;
  for (const Weakness each : all_weaknesses)
    weaknesses[static_cast<std::size_t>(each)] = names_weakness(name, each);
  return [weaknesses, ops = ops_named(name), word = word_for(name)](Scenario& scenario) {
    return edit_each(scenario, [&](Statement& each) {
      if (weaknesses[static_cast<std::size_t>(each.weakness)]) {
        each.weakness = Weakness::none;
        each.amount = 0;
      }
      if (each.word == word && form_of(each.op).has(Operand::name)) return false;
      if (each.word == word) each.word = no_word;
      return !ops[static_cast<std::size_t>(each.op)];
    });
  };
}

Vocabulary::Value knob_value(const std::string& text) {
  const bool is_number = text.size() < 11 && std::ranges::all_of(text, text::is_digit);
  return is_number ? Vocabulary::Value{no_word, std::stoull(text)}
                   : Vocabulary::Value{word_for(text), 0};
}

LeaveOut knob_at(Word knob, Vocabulary::Value value) {
  return [=](Scenario& scenario) {
    return edit_each(scenario, [&](const Statement& each) {
      return form_of(each.op).deed != Op::set_knob || each.word != knob ||
             Vocabulary::Value{each.setting, each.amount} != value;
    });
  };
}

// A number goes one up, which keeps every index in range, or down to just below the bound.
LeaveOut number_at(const Quantity& quantity, std::uint64_t bound, bool and_above) {
  const Change avoid = [=](std::uint64_t number) {
    return and_above ? std::min(number, bound - 1) : number + (number == bound ? 1 : 0);
  };
  return [=, is_index = quantity.name == "index"](Scenario& scenario) {
    return edit_each(scenario, [&](Statement& each) {
      // A copy writes a whole range, and an index that counts would get there in some round.
      const std::uint64_t end = each.target_index + each.amount;
      if (is_index && each.op == Op::copy && end > bound &&
          (and_above || each.target_index <= bound))
        return false;
      const bool counts = is_index && each.stride != 0;
      if (counts && and_above) each.stride = 0;
      if (counts && !and_above)
        quantity.map(each, [&](std::uint64_t first) { return std::max(first, bound); });
      quantity.map(each, avoid);
      return true;
    });
  };
}

LeaveOut variables_from(std::uint64_t count) {
  return [count](Scenario& scenario) {
    return edit_each(scenario, [&](const Statement& each) {
      return std::ranges::all_of(std::array{each.target, each.source, each.key}, [&](Variable v) {
        return v == no_variable || raw(v) + 1 < count;
      });
    });
  };
}

LeaveOut runs_from(OpSet ops, std::uint64_t times) {
  return [=](Scenario& scenario) {
    std::vector<double> rounds{1};
    double total = 0;
    return edit_each(scenario, [&](const Statement& each) {
      if (each.op == Op::repeat) rounds.push_back(rounds.back() * static_cast<double>(each.amount));
      if (each.op == Op::end) rounds.pop_back();
      if (!is_step(each.op) || !ops[static_cast<std::size_t>(each.op)]) return true;
      const bool fits = total + rounds.back() < static_cast<double>(times);
      total += fits ? rounds.back() : 0;
      return fits;
    });
  };
}

const Quantity* quantity_named(std::string_view name) {
  const auto* quantity = std::ranges::find(quantities, name, &Quantity::name);
  return quantity != quantities.end() ? quantity : nullptr;
}

// NAME, NAME=VALUE, NAME>=NUMBER or times(NAME)>=NUMBER
struct IngredientWords {
  explicit IngredientWords(const std::string& text) {
    static const std::regex form(
        R"(([\w-]+)(?:=(\w+))?|(?:times\(([\w-]+)\)|(\w+))>=([1-9]\d{0,11}))");
    std::smatch parts;
    is_valid = text.size() < 200 && std::regex_match(text, parts, form);
    if (!is_valid) return;
    name = parts.str(1) + parts.str(3) + parts.str(4);
    value = parts[2];
    counts_runs = parts[3].matched;
    least = parts[5].matched ? std::stoull(parts[5]) : 0;
  }

  bool is_valid;
  std::string name;
  std::string value;
  bool counts_runs = false;
  std::uint64_t least = 0;
};

std::optional<LeaveOut> way_to_leave_out(const IngredientWords& words) {
  const std::string& name = words.name;
  const Quantity* quantity = quantity_named(name);
  if (words.counts_runs)
    return ops_named(name).any() ? std::optional(runs_from(ops_named(name), words.least))
                                 : std::nullopt;
  if (words.least != 0 && name == "variables") return variables_from(words.least);
  if (words.least != 0)
    return quantity != nullptr ? std::optional(number_at(*quantity, words.least, true))
                               : std::nullopt;
  if (words.value.empty()) return setting_named(name).value_or(all_named(name));
  const Vocabulary::Value value = knob_value(words.value);
  if (quantity != nullptr && value.setting == no_word)
    return number_at(*quantity, value.amount, false);
  return knob_at(word_for(name), value);
}

}  // namespace

const std::array<Quantity, 4> quantities{{
    {"refs", map_length<&Shape::refs, Kind::byte_array>},
    {"bytes", map_length<&Shape::bytes, Kind::ref_array>},
    {"index",
     [](Statement& statement, const Change& change) {
       if (form_of(statement.op).has(Operand::to)) change_index(statement.target_index, change);
       if (form_of(statement.op).has(Operand::from)) change_index(statement.source_index, change);
     }},
    {"count",
     [](Statement& statement, const Change& change) {
       if (statement.op == Op::copy) statement.amount = change(statement.amount);
     }},
}};

Ingredient parse_ingredient(const std::string& name) {
  const IngredientWords words(name);
  if (auto leave_out = words.is_valid ? way_to_leave_out(words) : std::nullopt)
    return {name, std::move(*leave_out)};
  throw InputError(fmt::format(
      "'{}' is nothing that a case can do without: write a name, KNOB=VALUE, refs=7, bytes>=4096 "
      "or times(lock)>=256",
      text::harmless(name)));
}

Ingredients parse_ingredients(std::string_view list) {
  Ingredients ingredients;
  std::istringstream names(text::make_plain(list));
  for (std::string name; std::getline(names, name, ',');) {
    name = std::regex_replace(name.substr(0, 400),
                              std::regex(R"(^\s+|\s+$|\s+(?=[=>(),])|([=(])\s+)"), "$1");
    // `gc full` is typed as it stands in a scenario.
    if (name.starts_with("gc ")) name[2] = '-';
    if (!name.empty()) ingredients.push_back(parse_ingredient(name));
  }
  return ingredients;
}

std::string to_string(const Ingredients& ingredients) {
  std::string list;
  for (const Ingredient& each : ingredients) list += (list.empty() ? "" : ", ") + each.name;
  return list;
}

void require_known(const Ingredient& ingredient, const Profile& profile) {
  const IngredientWords words(ingredient.name);
  const std::string& name = words.name;
  const Vocabulary& vocabulary = profile.vocabulary;
  const Word word = word_for(name);
  const Vocabulary::Knob* knob = row_for(vocabulary.knobs, word);
  if (words.least != 0 || (!words.value.empty() && quantity_named(name) != nullptr)) return;
  if (!words.value.empty()) {
    const Vocabulary::Value value = knob_value(words.value);
    const auto lack = profile.lack(
        {.op = Op::set_knob, .word = word, .amount = value.amount, .setting = value.setting});
    if (lack) throw InputError(fmt::format("cannot leave out {}: {}", ingredient.name, *lack));
    return;
  }
  if (ops_named(name).any() || setting_named(name) || knob != nullptr ||
      row_for(vocabulary.types, word) != nullptr || row_for(vocabulary.ways, word) != nullptr ||
      row_for(vocabulary.root_kinds, word) != nullptr ||
      row_for(vocabulary.actions, word) != nullptr ||
      row_for(vocabulary.threads, word) != nullptr ||
      std::ranges::any_of(all_weaknesses,
                          [&](Weakness each) { return names_weakness(name, each); }))
    return;
  std::vector<std::string_view> statements;
  for (const Form& form : forms) {
    if (is_step(form.op) && profile.can(form) && std::ranges::count(statements, form.name) == 0)
      statements.push_back(form.name);
  }
  throw InputError(fmt::format("cannot leave out {}: subject {} has the statements {}{}{}", name,
                               profile.name, fmt::join(statements, ", "),
                               vocabulary.names.empty() ? "" : ", and the names ",
                               fmt::join(vocabulary.names, ", ")));
}

// To leave one thing out may bring in another, as when a length goes one up. So it goes round
// again.
bool Exclusions::apply(Scenario& scenario, std::uint64_t turn) const {
  bool changed = false;
  Dice dice(turn);
  for (std::size_t round = 0; round <= without.size() + known.size(); ++round) {
    bool again = false;
    for (const Ingredient& each : without) again |= each.leave_out(scenario);
    for (const Ingredients& needs : known) {
      if (!needs.empty() &&
          std::ranges::all_of(needs, [&](const Ingredient& each) { return each.is_in(scenario); }))
        again |= needs[dice.below(needs.size())].leave_out(scenario);
    }
    if (!again) break;
    changed = true;
  }
  return changed;
}

}  // namespace tenure
