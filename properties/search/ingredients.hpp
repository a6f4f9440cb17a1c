// The things that a case can do without. `--without` names some, and so do the needs of a bug.
//
//   finalize, weak-keys, hash     a statement, or a family of them, by its name in the table
//   closure, mode, mode=fast      one of the subject's types, ways, kinds of root, knobs or values
//   PromotedPadding, resident     a setting that is not at its default
//   refs=7, bytes>=4096           a length, an `index` or a `count`: just that, or that and above
//   variables>=258                so many variables
//   times(lock)>=65536            a statement that runs so often
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tenure/properties/subject/profile.hpp"

namespace tenure {

struct Ingredient {
  std::string name;
  // Returns whether the scenario had it. What is left may have statements that cannot run.
  std::function<bool(Scenario&)> leave_out;

  [[nodiscard]] bool is_in(Scenario scenario) const { return leave_out(scenario); }
};
using Ingredients = std::vector<Ingredient>;

// Both throw InputError. A list has commas between its names.
Ingredient parse_ingredient(const std::string& name);
Ingredients parse_ingredients(std::string_view list);
std::string to_string(const Ingredients& ingredients);

// Throws InputError if it is a name that neither the language nor this subject has.
void require_known(const Ingredient& ingredient, const Profile& profile);

// A number that statements have.
struct Quantity {
  std::string_view name;
  // Gives each such number of the statement to `change`, and takes what that returns.
  void (*map)(Statement&, const std::function<std::uint64_t(std::uint64_t)>& change);
};
extern const std::array<Quantity, 4> quantities;

// What a search keeps out of its cases.
struct Exclusions {
  Ingredients without;             // all of these
  std::vector<Ingredients> known;  // and one of each of these

  [[nodiscard]] bool empty() const { return without.empty() && known.empty(); }
  // `turn` chooses among the needs of each known bug. Returns whether the scenario has changed.
  bool apply(Scenario& scenario, std::uint64_t turn) const;
  [[nodiscard]] bool allow(Scenario scenario) const { return !apply(scenario, 0); }
};

template <class Archive>
void fields(Archive& a, Ingredient& ingredient) {
  a(ingredient.name);
  ingredient = parse_ingredient(ingredient.name);
}

template <class Archive>
void fields(Archive& a, Exclusions& exclusions) {
  a(exclusions.without, exclusions.known);
}

}  // namespace tenure
