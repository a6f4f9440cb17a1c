#include "tenure/properties/checker/open_heap.hpp"

#include <fmt/format.h>

#include <exception>
#include <set>

#include "tenure/properties/checker/breach.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure {
namespace {

static_assert(static_cast<int>(Kind::instance) == TENURE_INSTANCE &&
              static_cast<int>(Space::old) == TENURE_OLD &&
              static_cast<int>(Collection::failed_minor) == TENURE_FAILED_MINOR);

std::vector<tenure_shape> instance_shapes(const Scenario& scenario) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> known;
  std::vector<tenure_shape> shapes;
  for (const Statement& statement : scenario.statements) {
    const Shape shape = statement.shape;
    if (shape.kind == Kind::instance && known.emplace(shape.refs, shape.bytes).second) {
      shapes.push_back({TENURE_INSTANCE, shape.refs, shape.bytes});
    }
  }
  return shapes;
}

}  // namespace

OpenHeap::OpenHeap(const tenure_subject& its_subject, const Scenario& scenario,
                   const Settings& settings, OnCollection on_collection)
    : subject(its_subject),
      on_collection_(std::move(on_collection)),
      policy_(subject.policy != nullptr ? subject.policy : to_string(settings.policy)) {
  if ((subject.traits & TENURE_IS_JVM) != 0) {
    jvm_flags_ = format_flags(settings);
    instance_shapes_ = instance_shapes(scenario);
  }
  const Capacities sizes = capacities(settings);
  const Tuning& tuning = settings.tuning;
  config_ = {
      .roots = static_cast<std::uint32_t>(scenario.variables.size()),
      .eden_bytes = sizes.eden,
      .survivor_bytes = sizes.survivor,
      .old_bytes = sizes.old,
      .resident_bytes = settings.resident,
      .policy = policy_.c_str(),
      .pretenure_bytes = tuning.pretenure_bytes,
      .max_threshold = tuning.max_threshold,
      .threshold_is_fixed = tuning.never_tenure,
      .target_survivor_percent = tuning.target_survivor_percent,
      .handle_promotion_failure = tuning.handle_promotion_failure,
      .average_weight_percent = tuning.average_weight_percent,
      .promoted_padding = tuning.promoted_padding,
      .dead_wood_percent = tuning.dead_wood_percent,
      .always_compact_count = tuning.always_compact_count,
      .history = settings.history.data(),
      .history_count = settings.history.size(),
      .jvm_flags = jvm_flags_.c_str(),
      .instance_shapes = instance_shapes_.data(),
      .instance_shape_count = instance_shapes_.size(),
      .host = this,
      .refuse = [](void* host,
                   const char* reason) { static_cast<OpenHeap*>(host)->refusal_ = reason; },
      .collected =
          [](void* host, tenure_collection kind) {
            const auto* self = static_cast<OpenHeap*>(host);
            if (self->heap != nullptr) self->on_collection_(static_cast<Collection>(kind));
          },
      .finalize =
          [](void* host, std::uint64_t token, tenure_ref object) {
            const auto* self = static_cast<OpenHeap*>(host);
            if (self->heap != nullptr && self->on_finalize) self->on_finalize(token, object);
          },
      .may_allocate =
          [](void* host) {
            const auto* self = static_cast<OpenHeap*>(host);
            return self->heap == nullptr || !self->may_allocate || self->may_allocate();
          },
      .use_tlab = tuning.use_tlab,
      .startup_bytes = tuning.use_tlab ? settings.startup : 0,
  };
  heap = subject.open(&config_);
  if (heap == nullptr) {
    throw InputError(fmt::format("subject {} could not open a heap: {}", subject.name,
                                 refusal_.empty() ? "open() returned NULL" : refusal_));
  }
}

tenure_usage OpenHeap::usage() const {
  tenure_usage usage;
  read_usage(usage);
  return usage;
}

tenure_object OpenHeap::locate(tenure_ref ref) const {
  tenure_object object{};
  subject.locate(heap, ref, &object);
  return object;
}

tenure_ref OpenHeap::allocate(Shape shape) const { return subject.allocate(heap, in_c(shape)); }

tenure_ref OpenHeap::allocate_as(const Statement& statement, const Vocabulary& vocabulary) const {
  static_assert(static_cast<int>(Weakness::both) == TENURE_WEAK_BOTH);
  const tenure_request request{in_c(statement.shape),
                               statement.word == no_word ? -1
                                                         : static_cast<std::int32_t>(index_of(
                                                               vocabulary.types, statement.word)),
                               static_cast<tenure_weakness>(statement.weakness),
                               static_cast<std::uint32_t>(statement.amount)};
  return subject.allocate_as(heap, &request);
}

void OpenHeap::allocate_garbage(Shape shape, std::uint32_t count) const {
  if (subject.allocate_garbage != nullptr)
    return subject.allocate_garbage(heap, in_c(shape), count);
  for (; count != 0 && allocate(shape) != 0; --count) {
    if (subject.release != nullptr) subject.release(heap);
  }
}

void OpenHeap::steer(const Statement& statement, const Vocabulary& vocabulary) const {
  const Op op = statement.op;
  const auto amount = static_cast<std::uint32_t>(statement.amount);
  if (op == Op::gc_minor) subject.collect(heap, TENURE_MINOR);
  if (op == Op::gc_full) subject.collect(heap, TENURE_FULL);
  if (op == Op::gc_step) subject.step(heap, amount);
  if (op == Op::gc_after) subject.collect_after(heap, amount);
  if (op == Op::act) subject.act(heap, index_of(vocabulary.actions, statement.word), 0);
  if (op != Op::set_knob) return;
  const std::uint32_t knob = index_of(vocabulary.knobs, statement.word);
  subject.set_knob(heap, knob, vocabulary.knobs[knob].value_in(statement).value_or(0));
}

void OpenHeap::run_on(std::uint32_t thread, const std::function<void()>& work) const {
  int runs = 0;
  std::exception_ptr thrown;
  auto guarded = [&]() noexcept {
    try {
      if (++runs == 1) work();
    } catch (...) {
      thrown = std::current_exception();
    }
  };
  const auto enter = [](void* argument) { (*static_cast<decltype(guarded)*>(argument))(); };
  subject.run_on(heap, thread, enter, &guarded);
  if (thrown) std::rethrow_exception(thrown);
  if (runs != 1) impossible(fmt::format("run_on() called its work {} times", runs));
}

void OpenHeap::register_root(Variable variable, std::uint32_t kind, tenure_ref ref) {
  const bool would_die = (subject.traits & TENURE_COUNTS_REFERENCES) != 0;
  set_root(variable, would_die ? ref : 0);
  registrations_.resize(config_.roots);
  registrations_[variable] = {kind, subject.add_root(heap, kind, ref)};
  if (would_die) subject.set_root(heap, raw(variable), 0);
}

void OpenHeap::unregister(Variable variable) {
  const Registration gone = *std::exchange(registrations_[variable], std::nullopt);
  subject.remove_root(heap, gone.kind, gone.token);
}

tenure_ref OpenHeap::load_weak(Link link, tenure_ref holder, Part part, bool peek) const {
  if (link.holder == null_object) return subject.get_weak_root(heap, link.index, peek);
  return subject.load_weak(heap, holder, link.index, part == Part::key ? TENURE_KEY : TENURE_VALUE,
                           peek);
}

void OpenHeap::load_all(tenure_ref object, std::uint32_t count,
                        std::vector<tenure_ref>& out) const {
  if (out.size() < count) out.resize(count);
  if (subject.load_all != nullptr) return subject.load_all(heap, object, count, out.data());
  for (std::uint32_t index = 0; index < count; ++index) {
    out[index] = subject.load(heap, object, index);
  }
}

void OpenHeap::copy(tenure_ref source, tenure_ref target, const Statement& statement) const {
  const auto count = static_cast<std::uint32_t>(statement.amount);
  if (subject.copy != nullptr) {
    return subject.copy(heap, source, statement.source_index, target, statement.target_index,
                        count);
  }
  const bool backwards = statement.target_index > statement.source_index;
  for (std::uint32_t done = 0; done < count; ++done) {
    const std::uint32_t offset = backwards ? count - 1 - done : done;
    subject.store(heap, target, statement.target_index + offset,
                  subject.load(heap, source, statement.source_index + offset));
  }
}

Space OpenHeap::space_of(const tenure_object& object) const {
  std::underlying_type_t<tenure_space> space = 0;
  __builtin_memcpy(&space, &object.space, sizeof space);  // C may have stored any number there
  if (space <= TENURE_OLD) return static_cast<Space>(space);
  impossible(fmt::format(
      "locate() or snapshot() puts an object in space {}, which is no tenure_space", space));
}

void OpenHeap::impossible(std::string_view answer) const {
  throw Breach{{.rule = Rule::contract,
                .what = fmt::format("subject {}", subject.name),
                .expected = "what subject.h allows",
                .actual = fmt::format("it gave an impossible answer: {}", answer),
                .frame = gist_of(answer)}};
}

}  // namespace tenure
