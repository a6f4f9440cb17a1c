// The kinds of row in settings_table.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tenure/scenario/binary/code.hpp"

namespace tenure {

enum class Collector : std::uint8_t;
struct Dialect;
struct Policy;
struct Rules;
struct Tuning;

// A member of a struct, as a number.
template <class Struct>
struct Field {
  std::uint64_t (*get)(const Struct&);
  void (*set)(Struct&, std::uint64_t);
};

template <auto Member, class Struct>
inline constexpr Field<Struct> field_of{
    [](const Struct& whole) { return static_cast<std::uint64_t>(whole.*Member); },
    [](Struct& whole, std::uint64_t value) {
      whole.*Member = static_cast<std::remove_cvref_t<decltype(whole.*Member)>>(value);
    }};

struct Variant {
  template <class Enum>
  constexpr Variant(Enum its_value, std::string_view its_name, binary::Code its_code)
      : value(static_cast<std::uint64_t>(its_value)), name(its_name), code(its_code) {}

  std::uint64_t value;
  std::string_view name;
  binary::Code code;
};

struct RuleRow {
  std::string_view name;
  binary::Code code;  // its place among the rules; a rule with none is never mixed
  Field<Rules> field;
  std::span<const Variant> variants;
  Collector collector;  // whose policies may vary it

  [[nodiscard]] constexpr const Variant& variant_in(const Rules& rules) const {
    return *std::ranges::find(variants, field.get(rules), &Variant::value);
  }
};

// A compiler spells a value that no enumerator has as a cast: "Value = (Flow)3".
template <auto Value>
consteval bool is_enumerator() {
  return std::string_view(__PRETTY_FUNCTION__).find("= (") == std::string_view::npos;
}

template <auto Member, const auto& Variants, class Struct = Rules>
constexpr RuleRow rule_row(std::string_view name, binary::Code code, Collector collector = {}) {
  using Enum = std::remove_cvref_t<decltype(std::declval<Struct>().*Member)>;
  static_assert(!is_enumerator<static_cast<Enum>(Variants.size())>(), "a variant has no row");
  static_assert(binary::is_well_numbered(Variants));
  return {name, code, field_of<Member, Struct>, Variants, collector};
}

// What a policy must have for a flag to mean something.
struct Need {
  bool (*is_met)(const Policy&) = [](const Policy&) { return true; };
  // Ends the message "policy P has no FLAG: ". With none, other policies ignore the flag.
  std::string_view otherwise = {};
};

// A setting of Tuning, and the -XX flag that gives it.
struct TuningRow {
  enum class Form : std::uint8_t { count, size, on_off };

  std::string_view flag;
  Field<Tuning> field;
  Form form = Form::count;
  std::uint64_t least = 0;
  std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t Dialect::*policy_most = nullptr;  // what takes the place of `most` in a policy
  std::string_view why_most = {};
  Need need = {};
  binary::Code code;                // its place among the settings
  std::uint64_t most_coded = most;  // in the binary form
  int rank;                         // the shrinker resets the lowest first
};

// Whether a struct of numbers has more members than `Index` has values.
template <class Struct, std::size_t... Index>
constexpr bool has_more_members(std::index_sequence<Index...> /*rows*/) {
  return requires { Struct{(Index < 0)..., false}; };
}

}  // namespace tenure
