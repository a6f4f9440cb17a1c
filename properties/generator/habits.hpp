// Each scenario has habits of its own. Leaving out some capabilities, moves, kinds and sizes lets
// the others pile up into states that an even mix would rarely reach.
#pragma once

#include <array>

#include "tenure/properties/generator/scenarios.hpp"

namespace tenure::generator {

class Builder;

struct Habits {
  [[nodiscard]] bool uses(Capability capability) const {
    return (capabilities & bit_of(capability)) != 0;
  }
  [[nodiscard]] bool uses(const Form& form) const {
    if (form.op == Op::pace_off) return false;
    return form.op == Op::look_off || form.op == Op::look_on
               ? looks_away
               : uses(form.needs) && uses(form_of(form.deed).needs);
  }

  std::uint32_t capabilities = 0;  // of the subject's
  bool looks_away = false;

  // Running totals of the weights of the moves, and of the light ones alone.
  using Mix = std::array<std::int16_t, 56>;
  Mix all_moves{};
  Mix light_moves{};

  std::array<Kind, 3> kinds{Kind::byte_array, Kind::ref_array, Kind::instance};
  std::array<Shape, 4> favourites;  // most objects have one of these shapes, if there are any
  std::uint32_t favourite_count = 0;
  Bytes small_bytes = 0;
  std::uint64_t provocations = 0;  // so many more of its pauses are the subject's own

  // One statement in this many gets each. With 0, none does.
  std::uint32_t step_rarity = 0;
  std::uint32_t type_rarity = 0;
  std::uint32_t way_rarity = 0;
  std::uint32_t weak_rarity = 0;
  std::uint32_t finalizer_rarity = 0;
  std::uint32_t refusal_rarity = 0;
  std::uint32_t root_rarity = 0;
  std::uint32_t thread_rarity = 0;
  std::uint32_t ambush_rarity = 0;  // `gc after`
  bool colours = false;             // any of those is not 0
  bool steps_in_long_loops = false;
  bool spares_structures = false;  // no habit moves a store or makes a call fail
  std::uint64_t step_work = 0;     // of most steps
  std::uint64_t usual_row = 0;     // picks one of each of the adapter's lists, unless it is 0
};

void draw_habits(Builder& b, std::uint32_t left_out);

// Writes a move's statement with what the habits add: an object gets a type, a store a way, and the
// collector a step in between.
bool write_coloured(Builder& b, const Statement& plain);

// The first statements of a scenario: knobs, and perhaps `look off`.
void open_runtime(Builder& b);

}  // namespace tenure::generator
