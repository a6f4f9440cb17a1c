// Blocks, loops and declarations, and how long a local holds its object.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "tenure/java/listing/interpreter.hpp"

// NOLINTBEGIN(misc-no-recursion): spend() limits the depth
namespace tenure::java {
namespace {

// With its calls and the loops whose rounds differ written out.
constexpr Bytes max_listing_bytes = 16 * mib;

constexpr std::string_view count_instead =
    "write a loop that counts, as in `for (int i = 0; i < 15; i++)`";
constexpr auto refused_words = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"if else switch assert", "keep only the statements that run"},
    {"while do break continue", count_instead},
    {"synchronized", "a scenario has `lock a` and `unlock a`"},
    {"throw return", "let the method end here"},
    {"class", "declare it outside the method"},
});

}  // namespace

void Interpreter::run_listing(Scanner& in) {
  if (listing) in.fail("this is a second listing: a file has one");
  listing = in.offset();
  const Member& entry = outline_.read(in_ = in.joining_lines());
  for (const Member& each : outline_.fields) {
    const bool is_object = is_followed(each.type);
    state_.fields[{each.owner, each.name}] = {
        .name = each.name,
        .type = each.type,
        .variable =
            is_object && each.is_static && !each.name.empty() ? script_.reserve(each.name) : "",
        .known = is_object ? Known{.is_null = true} : Known{each.type, 0},
        .since = !is_object && !each.is_static && !each.code ? 1U : 0U,  // an instance has the 0
        .field = &each};
  }
  script_.at = *entry.code;
  main_class = entry.owner->name;
  initialize(outline_.classes.front());
  call(entry, entry.is_static ? Value{} : borrowed(construct(*entry.owner, false)), {});
  script_.keep_last_locals();
  script_.flush();
  in.move_to(in_);
}

void Interpreter::run_statement(Scanner& in) {
  script_.at = in_ = in;
  if (is_listed(in.peek_name(), "for try")) {
    in_ = in.joining_lines();
    ++depth_;
    statement();
    leave_block(0, true);
  } else {
    simple_statement();
    in_.require_end();
  }
  script_.flush();
  in.move_to(in_);
}

bool Interpreter::is_idle(std::size_t offset) const {
  return std::ranges::any_of(outline_.methods, [&](const Member& each) {
    return offset >= each.begin && offset < each.end && !is_running_.contains(&each);
  });
}

void Interpreter::statement() {
  script_.at = in_;
  spend(1);
  if (in_.peek() == '{') return block();
  if (in_.accept_word("for")) return loop();
  if (!in_.accept_word("try")) {
    if (in_.peek() != ';') simple_statement();
    return in_.require(';');
  }
  if (in_.peek() == '(') throw refusal(in_, "`try` with resources", "leave the resource out");
  block();
  while (in_.accept_word("catch")) {
    for (in_.require('('); !in_.accept(')'); skip_token(in_)) {
      if (is_listed(in_.peek_name(), "OutOfMemoryError VirtualMachineError Error Throwable"))
        throw refusal(in_, "a `catch` of an OutOfMemoryError", "a listing ends at its first one");
    }
    skip_brackets(in_);
  }
  if (in_.accept_word("finally")) block();
}

void Interpreter::simple_statement() {
  const std::string_view word = in_.peek_name();
  for (const auto& [words, way_on] : refused_words) {
    if (is_listed(word, words) && word[0] >= 'a')
      throw refusal(in_, fmt::format("`{}`", word), way_on);
  }
  script_.purpose = "value";
  const std::optional<Type> declared = accept_declared_type(in_);
  if (!declared) return script_.discard(expression());
  do {
    const auto [name, type] = take_declarator(in_, *declared);
    Slot& slot = declare(script_.purpose = name, type, depth_ == 0);
    if (in_.accept('=')) store({{}, &slot}, expression());
  } while (in_.accept(','));
}

Interpreter::Slot& Interpreter::declare(std::string_view name, Type type, bool is_shared) {
  Slot slot{.name = name, .type = type, .is_shared = is_shared};
  if (is_followed(type)) slot.variable = is_shared ? script_.share(name) : script_.reserve(name);
  return is_shared ? state_.fields[{nullptr, name}] = slot : state_.locals.emplace_back(slot);
}

void Interpreter::block() {
  const std::size_t first_local = state_.locals.size();
  ++depth_;
  for (in_.require('{'); in_.peek() != '}';) statement();
  script_.at = in_;
  in_.require('}');
  leave_block(first_local, false);
}

// Rounds are written out until one of them neither uses the counter nor changes what is known.
// That one stands for all the rest.
void Interpreter::loop() {
  const Scanner at = script_.at;
  const std::size_t outer_locals = state_.locals.size();
  ++depth_;
  in_.require('(');
  if (const std::optional<Type> type = accept_declared_type(in_))
    declare(in_.peek_name(), is_number(*type) ? *type : Type{"int"}, false);
  const Term term = in_.peek_name().empty() ? Term{} : primary();
  if (term.slot == nullptr || term.part || !is_number(term.slot->type) || !in_.accept('='))
    throw refusal(at, in_.peek() == ':' ? "a for-each loop" : "this loop", count_instead);
  Known& counter = term.slot->known;
  counter = {term.slot->type, constant(expression()), Counters().set(depth_)};
  in_.require(';');
  for (const Scanner head = in_;; in_ = head) {
    used_.reset(depth_);
    double step = 1;
    const std::uint64_t rounds = rounds_left(*term.slot, step);
    if (rounds == 0) {
      skip_to(in_, "{;");
      skip_brackets(in_);
      break;
    }
    const auto [state, value, first, heat, left] =
        std::tuple(state_, counter, script_.size(), heat_, garbage);
    const bool is_certain = !frame_.has_stale_slots;
    ++depth_;
    const bool is_braced = in_.accept('{');
    if (!is_braced) statement();
    while (is_braced && !in_.accept('}')) statement();
    leave_block(state.locals.size(), is_certain);
    script_.at = at;
    spend(in_.offset() - head.offset() + state.locals.size() + state.fields.size(), 1);
    if (counter != value) throw refusal(at, "a loop that assigns its counter", count_instead);
    if (rounds == 1 || (!used_[depth_] && state_ == state)) {
      script_.repeat(first, rounds);
      garbage += std::min(garbage - left, gib) * (rounds - 1);
      spend(0, std::min(heat_ - heat, hot) * (rounds - 1));
      break;
    }
    *counter.number += step;
  }
  counter.number.reset();
  leave_block(outer_locals, false);
}

// Reads `i < 15; i++)`.
std::uint64_t Interpreter::rounds_left(const Slot& counter, double& step) {
  const auto require = [&](bool holds) {
    if (!holds) throw refusal(script_.at, "this loop", count_instead);
  };
  const auto accept_name = [&] { return in_.take_name() == counter.name; };
  require(accept_name() && text::is_one_of(in_.peek(), "<>"));
  const bool is_up = in_.take(1) == "<";
  const bool is_inclusive = in_.accept('=');
  const double bound = constant(expression());
  const std::string_view by_one = is_up ? "++" : "--";
  in_.require(';');
  const bool is_prefixed = in_.accept(by_one);
  require(accept_name());
  if (!is_prefixed && !in_.accept(by_one)) {
    require(in_.accept('=') ? accept_name() && in_.accept(by_one[0])
                            : in_.accept(by_one[0]) && in_.accept('='));
    step = count(operation(load(operand()), "+"));
  }
  require(step != 0 && in_.accept(')'));
  if (!is_up) step = -step;
  const double steps = (bound - *counter.known.number) / step;
  const double rounds = is_inclusive ? std::floor(steps) + 1 : std::ceil(steps);
  return rounds > 0 ? static_cast<std::uint64_t>(std::min(rounds, max_steps + 1.0)) : 0;
}

// A JVM is certain to let a local's object go only when the method returns, or at the head of a
// loop, where the local has no value. After any other block that depends on the slots that javac
// chose, and so it does in a later loop, whose locals take those slots over.
void Interpreter::leave_block(std::size_t first_local, bool is_certain) {
  std::deque<Slot>& locals = state_.locals;
  spend(locals.size() - frame_.first_local);
  for (std::size_t i = locals.size(); i-- > frame_.first_local;) {
    Slot& slot = locals[i];
    if (slot.since < depth_) continue;
    const bool ends = is_certain || i >= first_local;
    const bool holds = !slot.variable.empty() && !slot.known.is_null;
    if (holds && ends) script_.end_local(slot.variable);
    if (holds && state_.doubt == 0) std::tie(state_.doubt, doubt_at_) = {depth_, script_.at};
    if (ends) slot.known = {};
    slot.since = ends ? 0 : depth_ - 1;
    frame_.has_stale_slots = true;
  }
  for (; locals.size() > first_local; locals.pop_back()) script_.give_up(locals.back().variable);
  if (is_certain) frame_.has_stale_slots = false;
  if (state_.doubt >= depth_) state_.doubt = is_certain ? 0 : depth_ - 1;
  --depth_;
}

void Interpreter::spend(std::size_t work, std::uint64_t heat) {
  if ((heat_ += heat) >= hot && !hot_at) hot_at = script_.at.offset();
  if (depth_ + nesting_ >= max_repeat_depth)
    in_.fail(fmt::format("blocks, calls and brackets nest at most {} deep", max_repeat_depth));
  if ((work_ += work) <= max_listing_bytes) return;
  in_.fail(fmt::format(
      "a listing takes at most {}, with its calls and the loops that use their counter written out",
      text::format_size(max_listing_bytes)));
}

}  // namespace tenure::java
// NOLINTEND(misc-no-recursion)
