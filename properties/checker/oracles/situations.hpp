// This only watches. It tells a fuzzer which situations a run has met, since a collector's lines
// are the same whichever objects meet in them, and it may have been built without coverage.
#pragma once

#include <bit>

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Situations final : public Oracle {
 public:
  explicit Situations(Scene& scene)
      : Oracle(scene, Check::safety, !scene.options.situations.empty()) {}

  void beginning(const Statement& statement) override {
    const Op op = statement.op;
    const std::uint64_t uses = ++uses_[static_cast<std::size_t>(op)];
    if (std::has_single_bit(uses)) note(Topic::uses, op, magnitude(uses));
    if (statement.amount != 0) note(Topic::amount, op, magnitude(statement.amount));
    if (op == Op::set_knob) note(Topic::knob, statement.word, statement.setting, in_cycle_);
    if (op == Op::act || op == Op::act_on) note(Topic::knob, statement.word, in_cycle_);
    in_cycle_ = std::max(in_cycle_, op == Op::gc_step ? 1U : 0U);

    const ObjectId target = graph_.value(statement.target);
    const ObjectId holder = writes_field(op) ? target : null_object;
    meet(statement, holder, graph_.value(statement.source));
    // What a store overwrites matters to a deletion barrier.
    if (op == Op::store)
      meet({.op = Op::assign}, holder, graph_[holder].ref(statement.target_index));
  }

  void born(ObjectId id, tenure_ref /*ref*/, const tenure_object* /*place*/) override {
    if (id >= lives_.limit()) lives_.resize(2 * graph_.slots());
    lives_[id] = {.born = collections_};
    const Shape shape = graph_[id].shape;
    note(Topic::length, shape.kind, magnitude(shape.refs + shape.bytes));
    note(Topic::birth, graph_[id].type, ties_of(id), in_cycle_);
  }

  void reached(ObjectId id, tenure_ref /*ref*/) override {
    if (id < lives_.limit()) lives_[id].reached = walks_;
    ++live_;
  }

  void looked(const Look& look) override {
    if (look.after || look.seen.collected) collected(look.after);
    ++walks_;
    live_ = 0;
  }

  void ended(const Ending& ending) override {
    const Op op = ending.statement.op;
    if (subject_.phases != nullptr) in_cycle_ = scene_.usage.phase;
    if (scene_.refused || ending.step.seen.out_of_memory) note(Topic::refusal, op, in_cycle_);
    for (const Notice& notice : ending.step.seen.notices)
      note(Topic::notice, notice.what, op, age_of(notice.id), ties_of(notice.id));
  }

 private:
  enum class Topic : std::uint8_t {
    uses,
    amount,
    knob,
    length,
    birth,
    ages,
    ties,
    fates,
    fate_of_tied,
    collections,
    survivors,
    meetings,
    refusal,
    notice,
  };
  enum class Fate : std::uint8_t { none, dead, in_a_variable, in_the_heap };

  struct Life {
    std::uint64_t born = 0;     // after this many collections
    std::uint64_t reached = 0;  // by this walk
    std::uint64_t held = 0;     // by a variable, in this walk
    // Since the last collection.
    bool is_used = false;
    ObjectId holder = null_object;  // the last that it was stored into, or overwritten in
  };

  // Steps of four, since each situation may cost the corpus an input.
  static int magnitude(std::uint64_t count) {
    return static_cast<int>(std::bit_width(count) + 1) / 2;
  }

  template <class... Parts>
  void note(Parts... parts) const {
    std::uint64_t hash = 1;
    ((hash = (hash + static_cast<std::uint64_t>(parts)) * 0x9e3779b97f4a7c15), ...);
    const std::span<std::uint8_t> flags = scene_.options.situations;
    flags[(hash >> 32U) * flags.size() >> 32U] = 1;
  }

  // 0 for null, and then new, once collected, and older.
  [[nodiscard]] std::uint64_t age_of(ObjectId id) const {
    if (id == null_object || id >= lives_.limit()) return 0;
    return 1 + std::min<std::uint64_t>(collections_ - lives_[id].born, 2);
  }

  // The rarest of the things that make a collector treat it apart, or 0.
  [[nodiscard]] unsigned ties_of(ObjectId id) const {
    if (id == null_object) return 0;
    const Object& object = graph_[id];
    const Ties& ties = graph_.ties();
    if (object.is_weak && ties.tables.contains(id))
      return 8 + static_cast<unsigned>(ties.tables.at(id).weakness);
    if (ties.finalizers.contains(id)) return 6;
    if (ties.pins.contains(id)) return 5;
    if (object.was_registered) return 4;
    if (object.locks != 0) return 3;
    if (object.hashed) return 2;
    return object.size > 4 * kib ? 1 : 0;
  }

  [[nodiscard]] Fate fate_of(ObjectId id) const {
    if (id == null_object) return Fate::none;
    if (lives_[id].reached != walks_) return Fate::dead;
    return lives_[id].held == walks_ ? Fate::in_a_variable : Fate::in_the_heap;
  }

  void meet(const Statement& statement, ObjectId holder, ObjectId target) {
    if (target == null_object || std::max(holder, target) >= lives_.limit()) return;
    note(Topic::ages, statement.op, statement.word, age_of(holder), age_of(target), in_cycle_);
    note(Topic::ties, statement.op, ties_of(holder), ties_of(target));
    Life& life = lives_[target];
    if (!std::exchange(life.is_used, true)) used_.push_back(target);
    if (holder != null_object) life.holder = holder;
  }

  void collected(std::optional<Collection> after) {
    const int kind = after ? static_cast<int>(*after) : -1;
    for (const ObjectId id : graph_.roots()) {
      if (id < lives_.limit()) lives_[id].held = walks_;
    }
    for (const ObjectId id : used_) {
      const ObjectId holder = std::exchange(lives_[id].holder, null_object);
      const Fate fate = fate_of(id);
      note(Topic::fates, kind, in_cycle_, age_of(holder), fate_of(holder), age_of(id), fate);
      note(Topic::fate_of_tied, kind, ties_of(holder), ties_of(id), fate);
      lives_[id].is_used = false;
    }
    note(Topic::collections, kind, magnitude(++collections_));
    note(Topic::survivors, kind, magnitude(live_));
    note(Topic::meetings, kind, magnitude(used_.size()));
    used_.clear();
    in_cycle_ = 0;
  }

  By<ObjectId, Life> lives_;
  std::vector<ObjectId> used_;
  std::vector<std::uint64_t> uses_ = std::vector<std::uint64_t>(applies ? forms.size() : 0);
  std::uint64_t collections_ = 0;
  std::uint64_t walks_ = 1;
  std::uint64_t live_ = 0;  // that this walk has reached
  // The subject's phase, or else whether a `gc step` has run since the last collection.
  std::uint32_t in_cycle_ = 0;
};

}  // namespace tenure
