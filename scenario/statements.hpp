// The statements of the language, and the one table that describes them. The reader, the printer,
// the binary form, the generator, the mutator and the plain shrink edits all go by it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "tenure/scenario/binary/code.hpp"
#include "tenure/scenario/ids.hpp"
#include "tenure/scenario/shape.hpp"
#include "tenure/scenario/word.hpp"

namespace tenure {

enum class Op : std::uint8_t {
  allocate,
  assign,
  load,
  store,
  copy,
  hash,
  lock,
  unlock,
  gc_minor,
  gc_full,
  rewrite,
  set_weak_root,
  get_weak_root,
  gc_step,
  set_knob,
  resize,
  pin,
  unpin,
  store_weak,
  load_weak,
  load_weak_key,
  finalize,
  finalize_and_assign,
  finalize_and_store,
  finalize_and_allocate,
  finalize_and_collect,
  refuse,
  look_off,
  look_on,
  repeat,
  end,
  expect_space,
  expect_age,
  expect_minor,
  expect_full,
  expect_threshold,
  expect_used,
  act,
  act_on,
  switch_thread,
  gc_after,
  press,
  finalize_and_collect_young,
  finalize_and_step,
  finalize_and_set,
  finalize_and_act,
  pace_off,  // stays last, for the size of the table
};

// For a switch over the steps, so that the compiler still misses any step that it leaves out.
// clang-format off
#define TENURE_NO_STEP                                                            \
  Op::repeat: case Op::end: case Op::expect_space: case Op::expect_age:           \
  case Op::expect_minor: case Op::expect_full: case Op::expect_threshold: case Op::expect_used
#define TENURE_ANY_FINALIZE                                                       \
  Op::finalize: case Op::finalize_and_assign: case Op::finalize_and_store:        \
  case Op::finalize_and_allocate: case Op::finalize_and_collect:                  \
  case Op::finalize_and_collect_young: case Op::finalize_and_step:                \
  case Op::finalize_and_set: case Op::finalize_and_act
#define TENURE_RUNTIME_STEP                                                       \
  TENURE_ANY_FINALIZE: case Op::gc_step: case Op::set_knob: case Op::resize:      \
  case Op::pin: case Op::unpin: case Op::store_weak: case Op::load_weak:          \
  case Op::load_weak_key: case Op::refuse: case Op::look_off: case Op::look_on:   \
  case Op::act: case Op::act_on: case Op::switch_thread: case Op::gc_after:       \
  case Op::press: case Op::pace_off
// clang-format on

// The fields that a statement's spelling does not name keep their defaults.
struct Statement {
  Op op = Op::allocate;
  Space space = Space::eden;
  Weakness weakness = Weakness::none;  // with `amount` entries
  Variable target = no_variable;
  Variable source = no_variable;
  Variable key = no_variable;
  std::uint32_t target_index = 0;
  std::uint32_t source_index = 0;
  std::uint32_t stride = 0;  // what each round of the innermost loop adds to the one index
  Shape shape{};
  Word word = no_word;  // a type, a way, a kind of root, a knob, an action or a thread
  std::uint64_t amount = 0;
  Word setting = no_word;  // a knob's value, unless that is the number `amount`
  std::uint32_t line = 0;  // in the file it was read from, or 0

  bool operator==(const Statement&) const = default;
};

// What stands between < and > in a spelling. The binary form has them in this order.
enum class Operand : std::uint8_t {
  result,  // `target`: a variable that is assigned. It may be left out, with its `=`
  target,  // `target`: a variable that is assigned
  holder,  // `target`: a variable whose object is written
  named,   // `target`: a variable that need not exist yet, and keeps its object for now
  source,  // `source`: a variable that is read
  value,   // `source`: the same, or null
  to,      // `target_index`
  from,    // `source_index`
  count,   // `amount`: of elements
  number,  // `amount`
  size,    // `amount`: of bytes
  shape,
  space,
  work,     // `amount`
  skip,     // `source_index`
  name,     // `word`
  setting,  // `setting`, or `amount`
  // These are clauses, which may be left out.
  weakness,  // weak(keys=N): `weakness` and `amount`
  as,        // as NAME: `word`
  via,       // via NAME: `word`
  key,       // key VARIABLE: `key`
};
constexpr auto operand_names = std::to_array<std::string_view>(
    {"<result>", "<target>", "<holder>",  "<named>",    "<source>", "<value>", "<to>",
     "<from>",   "<count>",  "<number>",  "<size>",     "<shape>",  "<space>", "<work>",
     "<skip>",   "<name>",   "<setting>", "<weakness>", "<as>",     "<via>",   "<key>"});

constexpr bool is_variable(Operand operand) { return operand <= Operand::value; }
constexpr bool is_clause(Operand operand) { return operand >= Operand::weakness; }

constexpr std::uint32_t operands_in(std::string_view spelling) {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < operand_names.size(); ++i) {
    if (spelling.find(operand_names[i]) != std::string_view::npos) bits |= 1U << i;
  }
  return bits;
}

enum class Role : std::uint8_t {
  heap_step,     // a policy has a say in it
  graph_step,    // it only changes the program's graph
  runtime_step,  // no policy knows of it
  brace,
  expectation,
};

// What not every subject has.
enum class Capability : std::uint8_t {
  none,
  minor_on_request,
  hashes,
  locks,
  steps,
  knobs,
  types,
  ways,
  root_kinds,
  resizing,
  pins,
  weak_roots,
  weak_entries,
  finalizers,
  resurrection,
  refusals,
  actions,
  threads,
  inner_collections,
  pressing,
  spaces,  // stays last
};

// What a variable must hold for a statement to have an effect on it. An index ranges over the
// references of that object, or over its weak entries.
enum class Domain : std::uint8_t {
  object,
  references,  // an object that has some
  elements,    // an Object array that has some
  array,
  payload,  // an object that has one
  locked,
  pinned,
  entries,  // an object that has weak ones
  keyed_entries,
  weak_root,  // it is the variable that has one
};

struct Form {
  Op op;
  std::string_view name;  // for --without, where `finalize` also stands for each `finalize-…`
  std::string_view spelling;
  Role role;
  binary::Code code;
  int rank;  // the shrinker prefers the lower
  Capability needs = Capability::none;
  Domain source = Domain::object;  // of <source>, and of a <value> that is not null
  Domain holder = Domain::references;
  Op deed = op;  // of `finalize x then S`: the statement S, unless that names `it`

  std::uint32_t operands = operands_in(spelling);

  template <class... Operands>
  [[nodiscard]] constexpr bool has(Operands... any) const {
    return (operands & ((1U << static_cast<unsigned>(any)) | ...)) != 0;
  }
};

namespace statement_table {
using enum Role;
using enum Capability;
using enum Domain;
using binary::no_code;

// An explicit collection says more than the allocation that starts one, so it has the lower rank.
// clang-format off
inline constexpr std::array forms{
    Form{Op::allocate,              "new",             "<result> = new <shape> <weakness> <as>",       heap_step,    {0},     2},
    Form{Op::assign,                "assign",          "<target> = <value> <via>",                     graph_step,   {1},     6},
    Form{Op::load,                  "load",            "<target> = <source>[<from>]",                  graph_step,   {2},     8, none, references},
    Form{Op::store,                 "store",           "<holder>[<to>] = <value> <via>",               graph_step,   {3},     7},
    Form{Op::copy,                  "copy",            "copy <source>[<from>] <holder>[<to>] <count>", graph_step,   {4},     9, none, elements, elements},
    Form{Op::hash,                  "hash",            "hash <source>",                                graph_step,   {5},     3, hashes},
    Form{Op::lock,                  "lock",            "lock <source>",                                graph_step,   {6},     4, locks},
    Form{Op::unlock,                "unlock",          "unlock <source>",                              graph_step,   {7},     5, locks, locked},
    Form{Op::gc_minor,              "gc-minor",        "gc minor",                                     heap_step,    {8},     0, minor_on_request},
    Form{Op::gc_full,               "gc-full",         "gc full",                                      heap_step,    {9},     1},
    Form{Op::rewrite,               "rewrite",         "rewrite <source>",                             graph_step,   {12, 2}, 9, none, payload},
    Form{Op::set_weak_root,         "weak-root",       "weak <named> = <value>",                       graph_step,   {13, 2}, 9, weak_roots},
    Form{Op::get_weak_root,         "weak-root-read",  "<target> = weak <source>",                     graph_step,   {14, 2}, 9, weak_roots, weak_root},
    Form{Op::gc_step,               "gc-step",         "gc step <work>",                               runtime_step, {15, 2}, 2, steps},
    Form{Op::set_knob,              "set",             "set <name> <setting>",                         runtime_step, {16, 2}, 9, knobs},
    Form{Op::resize,                "resize",          "resize <source> <count>",                      runtime_step, {17, 2}, 9, resizing, array},
    Form{Op::pin,                   "pin",             "pin <source>",                                 runtime_step, {18, 2}, 9, pins},
    Form{Op::unpin,                 "unpin",           "unpin <source>",                               runtime_step, {19, 2}, 9, pins, pinned},
    Form{Op::store_weak,            "weak-store",      "weak <holder>[<to>] = <value> <key>",          runtime_step, {20, 2}, 9, weak_entries, object, entries},
    Form{Op::load_weak,             "weak-load",       "<target> = weak <source>[<from>]",             runtime_step, {21, 2}, 9, weak_entries, entries},
    Form{Op::load_weak_key,         "weak-load-key",   "<target> = weak key <source>[<from>]",         runtime_step, {22, 2}, 10, weak_entries, keyed_entries},
    Form{Op::finalize,              "finalize",        "finalize <source>",                            runtime_step, {23, 2}, 9, finalizers},
    Form{Op::finalize_and_assign,   "finalize-assign", "finalize <source> then <named> = it",          runtime_step, {24, 2}, 10, resurrection},
    Form{Op::finalize_and_store,    "finalize-store",  "finalize <source> then <holder>[<to>] = it",   runtime_step, {25, 2}, 11, resurrection},
    Form{Op::finalize_and_allocate, "finalize-new",    "finalize <source> then new <shape>",           runtime_step, {26, 2}, 11, finalizers, object, references, Op::allocate},
    Form{Op::finalize_and_collect,  "finalize-gc",     "finalize <source> then gc full",               runtime_step, {27, 2}, 10, finalizers, object, references, Op::gc_full},
    Form{Op::refuse,                "refuse",          "refuse <count> after <skip>",                  runtime_step, {28, 2}, 10, refusals},
    Form{Op::look_off,              "look-off",        "look off",                                     runtime_step, {29, 2}, 10},
    Form{Op::look_on,               "look-on",         "look on",                                      runtime_step, {30, 2}, 10},
    Form{Op::repeat,                "repeat",          "repeat <number> {",                            brace,        {10},    10},
    Form{Op::end,                   "repeat",          "}",                                            brace,        {11},    10},
    Form{Op::expect_space,          "expect",          "expect <source> in <space>",                   expectation,  no_code, 10, spaces},
    Form{Op::expect_age,            "expect",          "expect <source> age <number>",                 expectation,  no_code, 10, spaces},
    Form{Op::expect_minor,          "expect",          "expect minor <number>",                        expectation,  no_code, 10, spaces},
    Form{Op::expect_full,           "expect",          "expect full <number>",                         expectation,  no_code, 10, spaces},
    Form{Op::expect_threshold,      "expect",          "expect threshold <number>",                    expectation,  no_code, 10, spaces},
    Form{Op::expect_used,           "expect",          "expect <space> <size>",                        expectation,  no_code, 10, spaces},
    Form{Op::act,                   "do",              "do <name>",                                     runtime_step, {31, 3}, 9, actions},
    Form{Op::act_on,                "do",              "do <name> on <source>",                        runtime_step, {39, 3}, 9, actions},
    Form{Op::switch_thread,         "on",              "on <name>",                                     runtime_step, {32, 3}, 9, threads},
    Form{Op::gc_after,              "gc-after",        "gc after <work>",                               runtime_step, {33, 3}, 10, inner_collections},
    Form{Op::press,                 "press",           "press <shape> up to <count>",                   runtime_step, {34, 3}, 9, pressing},
    Form{Op::finalize_and_collect_young, "finalize-gc-minor", "finalize <source> then gc minor",        runtime_step, {35, 3}, 11, finalizers, object, references, Op::gc_minor},
    Form{Op::finalize_and_step,     "finalize-step",   "finalize <source> then gc step <work>",         runtime_step, {36, 3}, 11, finalizers, object, references, Op::gc_step},
    Form{Op::finalize_and_set,      "finalize-set",    "finalize <source> then set <name> <setting>",   runtime_step, {37, 3}, 11, finalizers, object, references, Op::set_knob},
    Form{Op::finalize_and_act,      "finalize-do",     "finalize <source> then do <name>",              runtime_step, {38, 3}, 11, finalizers, object, references, Op::act},
    Form{Op::pace_off,              "pace-off",        "pace off",                                     runtime_step, {40, 3}, 10},
};
// clang-format on
}  // namespace statement_table

using statement_table::forms;
static_assert(forms.back().op == Op::pace_off && binary::is_well_numbered(forms));
static_assert(std::ranges::all_of(forms, [](const Form& form) {
  return &form == &forms[static_cast<std::size_t>(form.op)];
}));

constexpr const Form& form_of(Op op) { return forms[static_cast<std::size_t>(op)]; }

constexpr bool is_step(Op op) { return form_of(op).role < Role::brace; }
constexpr bool asks_heap(Op op) { return form_of(op).role == Role::heap_step; }
constexpr bool is_brace(Op op) { return form_of(op).role == Role::brace; }
constexpr bool is_expectation(Op op) { return form_of(op).role == Role::expectation; }
constexpr bool assigns(Op op) { return form_of(op).has(Operand::result, Operand::target); }
// These write into the object that `target` holds, and leave the variable as it is.
constexpr bool writes_field(Op op) { return form_of(op).has(Operand::holder); }
// A statement with just one index may count with its loop.
constexpr bool may_stride(Op op) {
  return form_of(op).has(Operand::from) != form_of(op).has(Operand::to);
}
constexpr bool adds_finalizer(Op op) {
  return form_of(op).needs == Capability::finalizers ||
         form_of(op).needs == Capability::resurrection;
}

// What `finalize x then S` has its finalizer do. Any other statement is its own deed.
constexpr Statement deed_of(Statement statement) {
  if (form_of(statement.op).deed != statement.op) statement.source = no_variable;
  statement.op = form_of(statement.op).deed;
  return statement;
}

// The statement as it runs in this round of its loop, counted from 0.
constexpr Statement in_round(Statement statement, std::uint64_t round) {
  constexpr std::uint64_t most = ~std::uint32_t{0};
  std::uint32_t& index =
      form_of(statement.op).has(Operand::from) ? statement.source_index : statement.target_index;
  index =
      static_cast<std::uint32_t>(std::min(index + statement.stride * std::min(round, most), most));
  statement.stride = 0;
  return statement;
}

// Whether it asks for something that no policy knows of.
constexpr bool is_beyond_policy(const Statement& statement) {
  return form_of(statement.op).role == Role::runtime_step || statement.word != no_word ||
         statement.weakness != Weakness::none;
}

}  // namespace tenure
