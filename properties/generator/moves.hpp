// A move writes a statement or a few. The table in moves.cpp says what each needs.
#pragma once

#include <functional>

#include "tenure/properties/generator/operands.hpp"

namespace tenure::generator {

// moves.cpp
void draw_mix(Builder& b);
// One move of the scenario's mix.
void improvise(Builder& b);
// Up to so many, of those that are cheap in a heap of any size.
void improvise_lightly(Builder& b, std::uint64_t most);
// Each of those once, whatever the mix.
void make_each_light_move(Builder& b);
// One of the scenario's statements, other than those that allocate or collect.
Op any_light_op(Builder& b);

// graph_moves.cpp
// The general move: this statement, drawn from the table.
bool play(Builder& b, const Statement& given);
// The same, often on an object that is new and is then let go.
void play_in_context(Builder& b, Op op);
// The same again and again, with a collection at each exact count.
void play_repeatedly(Builder& b, Op op, std::uint64_t most);
// A new object, which may have a child that nothing else refers to. It returns `parent`.
Variable new_family(Builder& b, Variable parent, Variable spared = no_variable);
// A variable with an object of the program's, or with a new one.
Variable any_referent(Builder& b, Variable spared = no_variable);
void let_go_perhaps(Builder& b, Variable variable, Variable spared = no_variable);
// It becomes the first element, and the others move up.
void shift_in(Builder& b, Variable array, Variable value);
void new_object(Builder& b);
void new_garbage(Builder& b);
void new_telling_object(Builder& b);
void new_table(Builder& b);
void drop(Builder& b);
void move_reference(Builder& b);
void copy_into_table(Builder& b);
void flood_table(Builder& b);
// Where the model runs, it knows more exactly what the heap holds.
inline bool has_bounded_memory(const Profile& profile) {
  return profile.has(TENURE_RECLAIMS) && !profile.follows_model();
}
// Allocates this many bytes around a small live set.
void churn(Builder& b, Bytes volume);

// crowd.cpp
void gather_crowd(Builder& b);

// policy_moves.cpp
// An object of this size, or of a word more or less.
void allocate_about(Builder& b, Variable target, Bytes size);
// Allocates garbage until the subject must have started a collection of its own.
void provoke(Builder& b);
// Starts a pause now, by asking or by missing Eden.
void pause(Builder& b);
void collect_fully(Builder& b);
// A minor collection, or the nearest thing that the subject has and the work left allows.
void collect_young(Builder& b);
void collect_somehow(Builder& b);
// For a structure that has just been built, while it is still whole.
void pause_somehow(Builder& b);
void age(Builder& b);
void aim_at_allocation(Builder& b);
void aim_at_survivors(Builder& b);
void aim_at_guarantee(Builder& b);
void aim_at_promotion(Builder& b);
void aim_at_full_collection(Builder& b);
// On a fresh heap: fails a promotion so that the full collection cannot empty to-space.
void jam_survivor_spaces(Builder& b);

// tlab_moves.cpp
void aim_at_tlab(Builder& b);

// runtime_moves.cpp
void many_steps(Builder& b);
// Starts a cycle, lets `meanwhile` write, and sees the cycle out.
void within_a_cycle(Builder& b, const std::function<void()>& meanwhile);
void finish_cycle(Builder& b);
void interrupt_cycle(Builder& b);
void share_young(Builder& b);
void work_in_shifts(Builder& b);
void register_root(Builder& b);
void unregister_root(Builder& b);
void grow_array(Builder& b);
void store_entry(Builder& b);
void chain_entries(Builder& b);
void add_finalizer(Builder& b, Variable variable);
// For one collection, only a finalizer or an ephemeron holds this variable's object.
void hang_by_a_thread(Builder& b, Variable variable);
// The last statements of a scenario. What is half done must be finished for its damage to show.
void close_runtime(Builder& b);

}  // namespace tenure::generator
