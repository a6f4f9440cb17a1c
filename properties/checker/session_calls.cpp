// The calls that each statement makes.
#include "tenure/properties/checker/session.hpp"

namespace tenure {

// A breach that is seen from inside the call waits until the subject's own code has returned.
template <class Call>
auto Session::letting_it_collect(Call call, bool may_refuse) {
  had_say_ = may_collect_ = true;
  may_refuse_ = may_refuse;
  settled_ = false;
  const auto result = [&] {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return true;
    } else {
      return call();
    }
  }();
  may_refuse_ = may_collect_ = false;
  if (deferred_) rethrow_deferred();
  if (operand_.ref != 0)
    operand_.ref =
        read_root(writes_field(statement_->op) ? statement_->target : statement_->source);
  return result;
}

void Session::play(Driver& driver, const Statement& statement) {
  if (thread_ == 0) return driver.step(statement, *this);
  heap_.run_on(thread_, [&] { driver.step(statement, *this); });
}

bool Session::perform(const Statement& statement, ObjectId /*fresh*/) {
  statement_ = &statement;
  if (plan_.enter(statement))
    oracles_.tell([&](auto& oracle) { oracle.applies = plan_.has(oracle.check_of_plan); });
  scene_.liveness.beginning(statement);
  report_count_ = scene_.strays = scene_.pressed = 0;
  fulls_in_a_row_ = statement.op == Op::gc_full ? fulls_in_a_row_ + 1 : 0;
  had_say_ = heard_ = scene_.refused = false;
  const tenure_ref source = statement.op != Op::get_weak_root ? read_root(statement.source) : 0;
  operand_ = writes_field(statement.op)
                 ? Held{graph_.value(statement.target), read_root(statement.target)}
                 : Held{graph_.value(statement.source), source};
  oracles_.tell([&](auto& oracle) { oracle.beginning(statement); });
  done_ = call(statement, source);
  if (deferred_) rethrow_deferred();
  return done_;
}

bool Session::call(const Statement& statement, tenure_ref source) {
  void* const heap = heap_.heap;
  const Vocabulary& vocabulary = profile_.vocabulary;
  const auto amount = static_cast<std::uint32_t>(statement.amount);
  switch (statement.op) {
    case Op::allocate:
      result_ = letting_it_collect([&] {
        return is_beyond_policy(statement) ? heap_.allocate_as(statement, vocabulary)
                                           : heap_.allocate(statement.shape);
      });
      return result_ != 0;
    case Op::assign:
      statement.word != no_word&& source != 0 ? register_root(statement, source)
                                              : write_root(statement.target, source);
      break;
    case Op::load:
      result_ = subject_.load(heap, source, statement.source_index);
      inspector_.check_reference(graph_[operand_.id].ref(statement.source_index), result_,
                                 {operand_.id, statement.source_index});
      write_root(statement.target, result_);
      break;
    case Op::store:
      if (statement.word != no_word) {
        const std::uint32_t way = index_of(vocabulary.ways, statement.word);
        return letting_it_collect([&] {
          return subject_.store_by(heap, way, operand_.ref, statement.target_index, source);
        });
      }
      subject_.store(heap, operand_.ref, statement.target_index, source);
      break;
    case Op::copy:
      heap_.copy(source, operand_.ref, statement);
      break;
    case Op::lock:
      if (source != 0) subject_.lock(heap, source);
      break;
    case Op::unlock:
      if (source != 0) subject_.unlock(heap, source);
      break;
    case Op::gc_full:
      collect_in_full();
      break;
    case Op::gc_minor:
    case Op::gc_step:
    case Op::gc_after:
    case Op::set_knob:
    case Op::act:
      letting_it_collect([&] { heap_.steer(statement, vocabulary); }, statement.op != Op::set_knob);
      break;
    case Op::act_on:
      letting_it_collect(
          [&] { subject_.act(heap, index_of(vocabulary.actions, statement.word), source); });
      break;
    case Op::press:
      letting_it_collect([&] { press(statement); });
      break;
    case Op::switch_thread:
      thread_ = index_of(vocabulary.threads, statement.word);
      break;
    case Op::resize: {
      const Shape shape = with_length(graph_[operand_.id].shape, amount);
      return letting_it_collect([&] { return subject_.resize(heap, source, in_c(shape)); });
    }
    case Op::pin:
      subject_.pin(heap, source);
      break;
    case Op::unpin:
      subject_.unpin(heap, source);
      break;
    case Op::set_weak_root:
      subject_.set_weak_root(heap, raw(statement.target), source);
      break;
    case Op::store_weak:
      return store_weakly(statement, source);
    case Op::get_weak_root:
    case Op::load_weak:
      read_weakly(statement, source, Part::value);
      break;
    case Op::load_weak_key:
      read_weakly(statement, source, Part::key);
      break;
    case TENURE_ANY_FINALIZE: {
      const std::uint64_t token = token_of(graph_.value(statement.source));
      return letting_it_collect([&] { return subject_.add_finalizer(heap, source, token); });
    }
    case Op::refuse:
      grants_ = statement.source_index;
      refusals_ = amount;
      break;
    case Op::look_off:  // the plan sees to these
    case Op::look_on:
    case Op::hash:  // and their oracles to these
    case Op::pace_off:
    case Op::rewrite:
    case TENURE_NO_STEP:
      break;
  }
  return true;
}

void Session::collect_in_full() {
  // Where a count can reach zero, any statement may have left a finalizer waiting.
  if (!plan_.has(Check::layout) && plan_.has(Check::debts) && plan_.has(Check::looks) &&
      fulls_in_a_row_ >= profile_.clearing_collections)
    scene_.liveness.begin_full(settled_ && !profile_.has(TENURE_COUNTS_REFERENCES));
  letting_it_collect([&] {
    subject_.collect(heap_.heap, TENURE_FULL);
    if (subject_.run_finalizers != nullptr && !deferred_) subject_.run_finalizers(heap_.heap);
  });
  if (scene_.refused && scene_.liveness.debt) {
    scene_.liveness.debt.reset();
    plan_.excuse(Check::debts);
  }
  if (scene_.refused) fulls_in_a_row_ = 0;
  settled_ = !scene_.refused && scene_.strays == 0;
}

// In ever larger batches, so that it stops soon after the collector has stirred, in few calls.
void Session::press(const Statement& statement) {
  // A collector that has been stopped would otherwise be given all the memory of the machine.
  constexpr Bytes most_in_vain = 128 * mib;
  const Bytes size = generous_size(statement.shape);
  const std::uint64_t most = std::min(statement.amount, (most_in_vain - pressed_in_vain_) / size);
  const auto progress = [](const tenure_usage& usage) {
    return std::pair(usage.minor_collections + usage.full_collections, usage.phase);
  };
  for (std::uint64_t made = 0; made < most && progress(heap_.usage()) == progress(usage_);) {
    const std::uint64_t batch = std::min(most - made, 16 + made / 2);
    if (options_.position != nullptr) options_.position->beat();
    inspector_.admit_strays(batch);
    heap_.allocate_garbage(statement.shape, static_cast<std::uint32_t>(batch));
    scene_.pressed = size * (made += batch);
  }
  pressed_in_vain_ += scene_.pressed;
}

void Session::register_root(const Statement& statement, tenure_ref ref) {
  // The variable's earlier object is let go before the call, and may die in it.
  driver_.graph.apply({.op = Op::assign, .target = statement.target, .source = statement.source});
  scene_.liveness.changed();
  operand_ = {};
  const std::uint32_t kind = index_of(profile_.vocabulary.root_kinds, statement.word);
  letting_it_collect([&] { heap_.register_root(statement.target, kind, ref); }, false);
}

bool Session::store_weakly(const Statement& statement, tenure_ref value) {
  const tenure_ref key = read_root(statement.key);
  const bool empties = value == 0 || (statement.key != no_variable && key == 0);
  return letting_it_collect([&] {
    return subject_.store_weak(heap_.heap, operand_.ref, statement.target_index, empties ? 0 : key,
                               empties ? 0 : value);
  });
}

void Session::read_weakly(const Statement& statement, tenure_ref holder, Part part) {
  const Link link = graph_.link_of(statement);
  result_ = heap_.load_weak(link, holder, part, false);
  oracles_.tell([&](auto& oracle) { oracle.read_weakly(link, part, result_); });
  write_root(statement.target, result_);
}

void Session::settle(const Statement& statement, ObjectId fresh) {
  if (!plan_.has(Check::layout)) {
    if (may_forget_) driver_.keep_only(ever_visible(graph_, fresh));
    scene_.liveness.debt.reset();
    scene_.liveness.changed();
    if (settled_ && statement.op == Op::gc_full) scene_.liveness.drained();
  } else if (may_forget_) {
    driver_.keep_only(inspector_.reached_and(fresh));
  }
  if (fresh != null_object && result_ != 0) write_root(statement.target, result_);
  if (subject_.release != nullptr) subject_.release(heap_.heap);
  if (deferred_) rethrow_deferred();
}

tenure_ref Session::read_root(Variable variable) {
  if (variable == no_variable) return 0;
  const tenure_ref ref = heap_.root(variable);
  inspector_.check_reference(graph_.value(variable), ref, {.variable = variable});
  return ref;
}

void Session::write_root(Variable variable, tenure_ref ref) {
  if (variable != no_variable) heap_.set_root(variable, ref);
}

}  // namespace tenure
