// `new`, and calls of the listing's own methods and of Java's library.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "tenure/java/listing/interpreter.hpp"
#include "tenure/scenario/text/statement_reader.hpp"

// NOLINTBEGIN(misc-no-recursion): spend() limits the depth
namespace tenure::java {
namespace {

// A WeakReference has four references, of which one is the weak entry.
constexpr Statement new_weak_reference{
    .weakness = Weakness::values, .shape = {Kind::instance, 0, 16}, .amount = 1};

enum class Effect : std::uint8_t { print, collect, hash, copy, get, inspect, show };

struct LibraryCall {
  std::string_view classes;
  std::string_view methods;
  Effect effect = Effect::print;  // which does nothing unless it is given an object
  Bytes garbage = 0;              // about the most that a JVM allocates for it; JOL's is a guess
  Bytes first_garbage = 0;        // and once more, for the classes that it loads
};

// What such a call returns has the class of its receiver, as `Runtime.getRuntime()` does.
constexpr auto library_calls = std::to_array<LibraryCall>({
    {"System out err IO", "println print", Effect::print, 512},
    {"System out err String", "printf format", Effect::print, 3 * kib, 550 * kib},
    {"Integer Long String", "toHexString toBinaryString toString valueOf length"},
    {"System", "currentTimeMillis nanoTime read flush"},
    {"Runtime", "getRuntime freeMemory totalMemory maxMemory availableProcessors"},
    {"Thread TimeUnit", "sleep currentThread join getName"},
    {"System Runtime", "gc", Effect::collect},
    {"System", "identityHashCode", Effect::hash},
    {"System", "arraycopy", Effect::copy},
    {"WeakReference", "get", Effect::get},
    {"VM", "current details"},
    {"ClassLayout", "parseInstance", Effect::inspect, 16 * kib, 3 * mib},
    {"ClassLayout", "toPrintable", Effect::show, 64 * kib},
});

[[noreturn]] void refuse_class(const Scanner& at, std::string_view name, std::string_view what) {
  const auto is_a = [&](auto... kinds) { return (name.ends_with(kinds) || ...); };
  throw refusal(at, fmt::format("`{}`", what),
                is_a("List", "Map", "Set", "Vector", "Deque") ? "keep the objects in an Object[]"
                : is_a("Reference", "ReferenceQueue") ? "it has only WeakReference, with `get`"
                : is_a("Thread")                      ? "a listing has one thread"
                : is_a("String", "Builder", "Buffer")
                    ? "use an array of its size"
                    : "leave it out, or paste in the class if it is your own");
}

}  // namespace

// What follows `new`. As in a JVM, the object comes before its constructor's arguments.
Value Interpreter::creation() {
  const Scanner at = in_;
  Type type = accept_type(in_).value_or(Type{});
  if (type.dimensions > 0)
    throw refusal(at, "an array initializer", "use `new`, and then assign each");
  if (in_.accept('[')) {  // one of any primitive type is a byte array of the same size
    const std::uint32_t length = count(expression());
    in_.require(']');
    type.dimensions = skip_dimensions(in_);
    if (in_.peek() == '[') throw refusal(in_, "a second length", "make each row in a loop");
    const std::uint32_t bytes = count({{{"long"}, 1.0 * length * primitive_bytes(type)}});
    const Shape shape = primitive_bytes(type) == 0 ? Shape{Kind::ref_array, length, 0}
                                                   : Shape{Kind::byte_array, 0, bytes};
    return collect_or_allocate({.shape = shape}, {{type.name, type.dimensions + 1}, length});
  }
  Scanner after = in_;
  skip_brackets(after);
  if (after.peek() == '{') throw refusal(at, "an anonymous class", "declare a class of its own");
  if (const Class* own = find_class(type)) return construct(*own, true);
  if (is_listed(type.name, "Object"))
    return collect_or_allocate({.shape = text::read_shape(in_ = at, constants)}, {{"Object()"}});
  if (type.name != "WeakReference") refuse_class(at, type.name, type.name);
  Value weak = collect_or_allocate(new_weak_reference, {type});
  script_.purpose = "referent";
  const std::vector<Value> given = arguments();
  if (given.size() != 1 || given[0].variable.empty())
    throw refusal(at, "this WeakReference", "give it one object, which is no String and no box");
  script_.add({.op = Op::store_weak}, borrowed(weak), given[0]);
  weak.referent = given[0].type;
  return weak;
}

Value Interpreter::construct(const Class& made, bool has_arguments) {
  initialize(made);
  const Value self = collect_or_allocate({.shape = made.shape}, {{made.name}});
  const std::vector<Value> given = has_arguments ? arguments() : std::vector<Value>{};
  const Member* constructor = find_method(&made, made.name, given.size());
  if (constructor == nullptr && !given.empty())
    script_.at.fail("the listing has no constructor that takes these");
  call(constructor != nullptr ? *constructor : Member{made.name, &made}, borrowed(self), given);
  return self;
}

// A class's static initializers run as a static constructor would.
void Interpreter::initialize(const Class& owner) {
  if (owner.obstacle) throw text::Fault(*owner.obstacle);
  if (state_.loaded.insert(&owner).second) call({owner.name, &owner, true}, {}, {});
}

Value Interpreter::collect_or_allocate(const Statement& statement, const Known& known) {
  if (state_.doubt != 0) {
    doubt_at_.fail(
        "whether a local keeps its object after this block is up to javac: set it to null where "
        "the object should die, or else declare it before the block, with `= null`");
  }
  ++chances_to_collect_;
  if (statement.op == Op::allocate) return script_.produce(statement, known);
  script_.add(statement);
  return {};
}

// They may go on over several lines, even among a scenario's own statements.
std::vector<Value> Interpreter::arguments() {
  Scanner outside = std::exchange(in_, in_.joining_lines());
  std::vector<Value> given;
  in_.require('(');
  while (in_.peek() != ')' && (given.empty() || in_.accept(','))) given.push_back(expression());
  outside.move_to(in_);
  (in_ = outside).require(')');
  return given;
}

const Class* Interpreter::find_class(Type type) {
  spend(outline_.classes.size());
  const auto is_it = [&](const Class& each) { return type == Type{each.name}; };
  const auto found = std::find_if(outline_.classes.begin() + 1, outline_.classes.end(), is_it);
  return found == outline_.classes.end() ? nullptr : &*found;
}

const Member* Interpreter::find_method(const Class* owner, std::string_view name,
                                       std::size_t parameters) {
  spend(outline_.methods.size());
  const Member* found = nullptr;
  for (const Member& each : outline_.methods) {
    if (each.owner != owner || each.name != name || each.parameters.size() != parameters) continue;
    if (std::exchange(found, &each) != nullptr)
      throw refusal(*each.code, "overloads with as many parameters", "keep the one that is called");
  }
  return found;
}

Value Interpreter::call(const Member& method, const Value& receiver,
                        const std::vector<Value>& given) {
  initialize(*method.owner);
  if (method.code && std::exchange(is_running_[&method], true))
    throw refusal(script_.at, "a method that calls itself", "write a loop that counts");
  const Value self = script_.hold(receiver);
  const auto caller = std::tuple(frame_, in_, script_.at, script_.purpose);
  const std::uint64_t chances = chances_to_collect_;
  frame_ = {method.owner, borrowed(self), state_.locals.size()};
  ++depth_;
  for (const Member& each : outline_.fields) {
    if (method.name != method.owner->name) break;
    spend(1);
    if (each.owner != method.owner || each.is_static != method.is_static || !each.code) continue;
    script_.at = in_ = *each.code;
    script_.purpose = each.name;
    if (each.name.empty()) block();
    if (!each.name.empty()) store(*field(each.owner, each.name, frame_.self), expression());
    spend(in_.offset() - each.code->offset());
  }
  for (std::size_t i = 0; const auto& [name, type] : method.parameters) {
    Slot& slot = declare(name, given.empty() ? Type{"String"} : type, false);  // as main's
    if (!given.empty()) store({{}, &slot}, given[i++]);
  }
  Value result;
  if (method.code) {
    spend(method.end - method.code->offset());
    (in_ = *method.code).require('{');
    while (in_.peek() != '}' && in_.peek_name() != "return") statement();
    script_.at = in_;
    if (in_.accept_word("return") && in_.peek() != ';') result = script_.hold(expression(), true);
    if (!is_followed(method.type)) result = converted(result, method.type);
    is_running_[&method] = false;
  }
  leave_block(frame_.first_local, true);
  std::tie(frame_, in_, script_.at, script_.purpose) = caller;
  script_.discard(self);
  // Compiling a method changes nothing unless the heap may be collected while it runs.
  spend(0, chances_to_collect_ != chances ? heat_of_a_call : 0);
  return result;
}

// What `toString` or `hashCode` returns. Object's own take the hash.
Value Interpreter::text_of(const Value& value, std::string_view name) {
  if (value.variable.empty()) return value;
  const Class* own = find_class(value.type);
  if (const Member* method = find_method(own, name, 0)) {
    call(*method, value, {});
  } else if (own == nullptr && value.type.dimensions == 0 &&
             !is_listed(value.type.name, "Object() WeakReference") &&
             std::ranges::count(outline_.methods, name, &Member::name) > 0) {
    throw refusal(script_.at, fmt::format("`{}` of an object of unknown class", name),
                  "cast the object");
  } else if (name != "hashCode") {
    return text_of(value, "hashCode");
  } else {
    script_.add({.op = Op::hash}, {}, value);
  }
  return {{{"String"}}};
}

Value Interpreter::method_call(const Scanner& at, const Value& receiver) {
  const std::string_view owner = receiver.type.name;
  const std::string_view name = at.peek_name();
  const Class* own = find_class(receiver.type);
  const auto* found = std::ranges::find_if(library_calls, [&](const LibraryCall& each) {
    return is_listed(owner, each.classes) && is_listed(name, each.methods);
  });
  const bool is_objects = is_listed(name, "toString hashCode");
  const auto refuse_call = [&] { refuse_class(at, owner, fmt::format("{}.{}", owner, name)); };
  if (own == nullptr && !is_objects && found == library_calls.end()) refuse_call();
  std::vector<Value> given = arguments();
  if (const Member* method = find_method(own, name, given.size()))
    return call(*method, receiver, given);
  if (is_objects && given.empty()) return text_of(receiver, name);
  if (found == library_calls.end()) refuse_call();
  garbage += found->garbage + (state_.loaded.insert(found).second ? found->first_garbage : 0);
  const auto object = [&](const Value& value) {
    if (value.variable.empty()) at.fail("this needs an object, which is no String and no box");
    return value;
  };
  given.resize(std::max<std::size_t>(given.size(), 5));  // one that is missing is no object
  switch (found->effect) {
    case Effect::print:
      for (const Value& each : given) text_of(each);
      break;
    case Effect::collect:
      return collect_or_allocate({.op = Op::gc_full});
    case Effect::hash:
      script_.add({.op = Op::hash}, {}, object(given[0]));
      break;
    case Effect::copy:
      script_.add({.op = Op::copy,
                   .target_index = count(given[3]),
                   .source_index = count(given[1]),
                   .amount = count(given[4])},
                  object(given[2]), object(given[0]));
      break;
    case Effect::get:
      return script_.produce({.op = Op::load_weak}, {receiver.referent}, object(receiver));
    case Effect::inspect:
      return converted(object(given[0]), receiver.type);
    case Effect::show:
      script_.add({.op = Op::assign}, object(receiver), receiver);  // see shows_mark_word()
      break;
  }
  return {{receiver.type}};
}

}  // namespace tenure::java
// NOLINTEND(misc-no-recursion)
