// All that the adapter knows of Lua beyond its manual. The C API can find an object again only
// through another that holds it, and tells of a collection only by freeing one. Such helpers would
// take part in every collection, run barriers, and lose sight of what a finalizer brings back.
#pragma once

#include <cstdint>
#include <lua.hpp>

#include "tenure/subject.h"

static_assert(LUA_VERSION_NUM == 504 || LUA_VERSION_NUM == 505,
              "these layouts are 5.4's and 5.5's");

namespace tenure::lua {

// A slot of a stack.
struct Value {
  static constexpr std::uint8_t collectable = 1U << 6U;
  tenure_ref address = 0;
  std::uint8_t tag = LUA_TNIL;
};

// How the state that all threads share starts.
struct Shared {
  void* allocator[2];
  std::size_t counts[3];
  std::size_t bad_major;  // in 5.4: not 0 while major collections free too little
  Value tables[3];
  std::uint32_t seed;
#if LUA_VERSION_NUM == 505
  std::uint8_t parameters[6];
#endif
  std::uint8_t white;
  std::uint8_t state;  // of an incremental cycle
};

// How each object starts.
struct Header {
  void* next;
  std::uint8_t type;
  std::uint8_t colour;
  std::uint8_t absent_metamethods;  // of a table: a cache, with a bit for each that was looked for
  Value* top;                       // of a thread: the first free slot
  const Shared* shared;             // of a thread
};
constexpr std::uint8_t mode_is_absent = 1U << 3U;

inline Header& header_of(tenure_ref object) { return *reinterpret_cast<Header*>(object); }
inline Value* top_of(lua_State* lua) { return reinterpret_cast<Header*>(lua)->top; }
inline const Shared& shared_by(lua_State* lua) { return *reinterpret_cast<Header*>(lua)->shared; }

inline Value value_of(tenure_ref object) {
  return {object, static_cast<std::uint8_t>(header_of(object).type | Value::collectable)};
}

// It does not read the object, which may have been freed.
inline void push(lua_State* lua, Value value) {
  lua_pushnil(lua);
  top_of(lua)[-1].address = value.address;
  top_of(lua)[-1].tag = value.tag;
}

// Null is `false`, which keeps its place in a table. So a later store there takes no memory.
inline void push(lua_State* lua, tenure_ref object) {
  object != 0 ? push(lua, value_of(object)) : lua_pushboolean(lua, 0);
}

inline tenure_ref peek(lua_State* lua) {
  const Value& value = top_of(lua)[-1];
  return (value.tag & Value::collectable) != 0 ? value.address : 0;
}

inline tenure_ref pop(lua_State* lua) {
  const tenure_ref object = peek(lua);
  --reinterpret_cast<Header*>(lua)->top;  // a walk pops each reference, and none is to be closed
  return object;
}

}  // namespace tenure::lua
