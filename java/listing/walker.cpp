#include "tenure/java/listing/walker.hpp"

#include <fmt/format.h>

#include <utility>

#include "tenure/java/listing/actions.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure::java {
namespace {

// With its calls and the loops that use their counter written out.
constexpr Bytes max_listing_bytes = 16 * mib;

// When HotSpot compiles a loop and a method, and the longest array that it may then do without.
// Once it has optimized the code, it also does without any longer one that is never stored.
constexpr std::uint64_t hot_rounds = 60'000;
constexpr std::uint64_t hot_calls = 100;
constexpr std::uint32_t longest_removable = 64;
constexpr std::uint64_t optimized_runs = 5000;

void skip_catches(Scanner& in) {
  while (in.accept_word("catch")) {
    for (in.require('('); !in.accept(')'); skip_token(in)) {
      if (is_listed(in.peek_name(), "OutOfMemoryError VirtualMachineError Error Throwable")) {
        in.fail("this would catch an OutOfMemoryError, and a listing ends at its first one");
      }
    }
    if (in.peek() != '{') in.expected("'{'");
    skip_brackets(in);
  }
}

}  // namespace

Scanner Walker::run(const Scanner& statement) {
  in_ = statement.joining_lines();
  read_statement();
  finish();
  return in_;
}

void Walker::run(const Outline& outline) {
  seen_.class_name = variables_.class_name = outline.class_name;
  for (const Method& method : outline.methods) {
    if (!method.has_parameters) callable_[method.name] = &method;
  }
  for (const Scanner& initializer : outline.initializers) run(initializer);
  call(outline.methods[outline.entry]);
  finish();
  for (const Method& method : outline.methods) {
    if (!called_.contains(&method)) seen_.idle_methods.push_back(method.stretch);
  }
  callable_.clear();
}

void Walker::finish() {
  while (!blocks_.empty()) {
    const Scanner at = in_;
    if (blocks_.back().braced ? in_.accept('}') : statement_ended_) {
      close(at);
    } else {
      read_statement();
    }
  }
}

void Walker::read_statement() {
  const Scanner at = in_;
  const std::string_view word = in_.peek_name();
  statement_ended_ = true;
  if (in_.accept(';') || accept_call()) return;
  if (word == "for") {
    open_loop(at);
  } else if (in_.peek() == '{') {
    open(Block::Kind::plain);
  } else if (word == "try" || word == "finally") {
    in_.take_name();
    if (in_.peek() != '{') refuse_java(at);
    open(Block::Kind::attempt);
  } else if (word == "return") {
    in_.take_name();
    const bool in_method = !blocks_.empty() && blocks_.back().kind == Block::Kind::method;
    if (!in_method || !in_.accept(';') || in_.peek() != '}') refuse_java(at);
  } else if (in_.at_end()) {
    in_.expected("'}'");
  } else {
    read_action();
  }
}

// Compiled code drops a local after its last use, and may never allocate an object.
void Walker::read_action() {
  const Scanner at = in_;
  const auto method = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                   [](const Block& block) { return block.method != nullptr; });
  const std::uint64_t runs = blocks_.empty() ? 1 : blocks_.back().runs;
  const bool hot_method = method != blocks_.rend() && method->runs >= hot_calls;
  const bool optimized = runs >= (hot_method ? optimized_runs : hot_rounds);
  const bool holds = variables_.holds_since({});
  const bool method_holds = hot_method && variables_.holds_since(method->mark);
  count_garbage(in_, runs);

  const std::optional<Shape> made = java::read_action(in_, variables_, true);
  if (in_.peek() == '.') refuse_java(at);
  in_.require(';');
  if (!made) return;
  const bool small = made->refs + made->bytes <= longest_removable;
  const bool loose = variables_.made_loose_object();
  if (!seen_.if_compiled && (holds || small || loose)) seen_.if_compiled = at.offset();
  if (!seen_.compiled && (method_holds || (hot_method && small) || (optimized && (small || loose))))
    seen_.compiled = at.offset();
}

// As measured on JDK 17. The first formatted print loads the classes that do it.
void Walker::count_garbage(Scanner statement, std::uint64_t runs) {
  Scanner end = statement;
  if (!accept_printing(end)) return;
  bool formats = false;
  for (skip_brackets(end); statement.offset() < end.offset(); skip_token(statement))
    formats |= is_listed(statement.peek_name(), "printf format");
  seen_.garbage_of_prints += runs * (formats ? 3 * kib : 512);
  if (formats && !std::exchange(has_formatted_, true)) seen_.garbage_of_prints += 550 * kib;
}

bool Walker::accept_call() {
  Scanner after = in_;
  std::string_view name = after.take_name();
  if ((name == variables_.class_name || name == "this") && after.accept('.'))
    name = after.take_name();
  const auto method = callable_.find(name);
  if (method == callable_.end() || !after.accept('(') || !after.accept(')')) return false;
  if (std::ranges::count(blocks_, method->second, &Block::method) > 0) {
    in_.fail("this call would never return: the method calls itself");
  }
  after.require(';');
  in_ = after;
  call(*method->second);
  return true;
}

void Walker::call(const Method& method) {
  const Scanner caller = std::exchange(in_, method.body);
  Block& block = open(Block::Kind::method);
  block.start = caller;
  block.method = &method;
  variables_.scope = blocks_.front().outer;  // only the fields
  variables_.scope.is_local = true;
  called_.insert(&method);
  spend(method.stretch.end - method.body.offset());
}

void Walker::open_loop(const Scanner& at) {
  in_.take_name();
  const Counter counter = read_counter(in_, variables_.scope.constants);
  const bool unrolled = counter.rounds != 0 && uses(in_, counter);
  if (!unrolled) variables_.add({.op = Op::repeat, .amount = counter.rounds}, at);
  Block& block = open(Block::Kind::loop);
  block.counter = counter;
  block.unrolled = unrolled;
  block.runs = std::min(block.runs * counter.rounds, max_steps);
  variables_.scope.constants[counter.name] = counter.value;
}

Walker::Block& Walker::open(Block::Kind kind) {
  if (blocks_.size() == max_repeat_depth) {
    in_.fail(fmt::format("blocks and calls nest at most {} deep", max_repeat_depth));
  }
  Scope& scope = variables_.scope;
  spend(scope.constants.size() + scope.locals.size());
  const bool braced = in_.accept('{');
  const std::uint64_t runs = blocks_.empty() ? 1 : blocks_.back().runs;
  blocks_.push_back({kind, in_, scope, variables_.mark(), braced});
  blocks_.back().runs = runs;
  scope.is_local = true;
  statement_ended_ = false;
  return blocks_.back();
}

// The interpreter keeps a local's object until the method returns, or until the path meets one on
// which the local has no value. A loop's head is such a place.
void Walker::close(const Scanner& at) {
  Block& block = blocks_.back();
  Counter& counter = block.counter;
  switch (block.kind) {
    case Block::Kind::method:
      in_ = block.start;
      variables_.release(block.mark, at);
      break;
    case Block::Kind::loop:
      if (!seen_.compiled && block.runs >= hot_rounds && variables_.holds_since({}))
        seen_.compiled = block.start.offset();
      variables_.release(block.mark, at);
      if (!block.unrolled) {
        variables_.add({.op = Op::end}, at);
      } else if (--counter.rounds > 0) {
        spend(at.offset() - block.start.offset() + block.outer.constants.size() +
              block.outer.locals.size());
        in_ = block.start;
        variables_.scope = block.outer;
        variables_.scope.is_local = true;
        variables_.scope.constants[counter.name] = counter.value += counter.step;
        statement_ended_ = false;
        return;
      }
      break;
    case Block::Kind::attempt:
      skip_catches(in_);
      [[fallthrough]];
    case Block::Kind::plain:
      if (blocks_.size() == 1) {
        variables_.release(block.mark, at);
      } else {
        variables_.doubt(block.mark, at);
      }
  }
  variables_.scope = std::move(block.outer);
  blocks_.pop_back();
  statement_ended_ = true;
}

void Walker::spend(std::size_t work) {
  if ((work_ += work) <= max_listing_bytes) return;
  in_.fail(fmt::format(
      "a listing takes at most {}, with its calls and the loops that use their counter written out",
      text::format_size(max_listing_bytes)));
}

}  // namespace tenure::java
