// The subject's functions, by the file that has them, and what those files ask of each other.
#pragma once

#include "heap.hpp"

namespace tenure::lua {

// objects.cpp
extern const tenure_type types[];
constexpr tenure_sorts tables = TENURE_PLAIN(TENURE_REF_ARRAY);
constexpr tenure_sorts userdata = TENURE_PLAIN(TENURE_BYTE_ARRAY) | TENURE_PLAIN(TENURE_INSTANCE);
constexpr tenure_sorts sort_of(Type type) { return TENURE_TYPE(static_cast<int>(type)); }
tenure_ref allocate(void* heap, tenure_shape shape);
tenure_ref allocate_as(void* context, const tenure_request* request);
bool resize(void* context, tenure_ref ref, tenure_shape shape);

// slots.cpp
extern const tenure_way* const ways;
tenure_ref load(void* heap, tenure_ref ref, std::uint32_t index);
void load_all(void* context, tenure_ref ref, std::uint32_t count, tenure_ref* out);
void store(void* context, tenure_ref ref, std::uint32_t index, tenure_ref value);
bool store_by(void* context, std::uint32_t way, tenure_ref ref, std::uint32_t index,
              tenure_ref value);
// The object itself, unless it is too weak for that place.
tenure_ref holder_for(const Object& object, Place place);

// closures.cpp
constexpr std::uint32_t most_upvalues = 60;
void push_closure(lua_State* lua, std::uint32_t refs);
tenure_ref push_open_closure(lua_State* lua, std::uint32_t refs);  // and returns its thread
void assign_upvalue(lua_State* lua, Object& closure, std::uint32_t index, tenure_ref value);
void join_upvalue(lua_State* lua, Object& closure, std::uint32_t index, tenure_ref value);
void set_local(lua_State* lua, Object& closure, std::uint32_t index, tenure_ref value);
void set_local_and_return(lua_State* lua, Object& closure, std::uint32_t index, tenure_ref value);
void set_local_and_abandon(lua_State* lua, Object& closure, std::uint32_t index, tenure_ref value);

// metatables.cpp
constexpr int reference_in_metatable = 1;
// Pushes a new metatable with the object's __mode, __gc and annex, and with that reference.
void push_metatable(lua_State* lua, const Object& object, tenure_ref reference);
void give_metatable(lua_State* lua, Object& object);  // which it pops
bool add_finalizer(void* context, tenure_ref ref, std::uint64_t token);

// weak.cpp
bool store_weak(void* context, tenure_ref ref, std::uint32_t index, tenure_ref key,
                tenure_ref value);
tenure_ref load_weak(void* context, tenure_ref ref, std::uint32_t index, tenure_part part,
                     bool peek);

// roots.cpp
extern const tenure_root_kind root_kinds[];
tenure_ref get_root(void* context, std::uint32_t slot);
void set_root(void* context, std::uint32_t slot, tenure_ref value);
std::uintptr_t add_root(void* context, std::uint32_t kind, tenure_ref ref);
tenure_ref read_root(void* context, std::uint32_t kind, std::uintptr_t token);
void remove_root(void* context, std::uint32_t kind, std::uintptr_t token);

// collector.cpp
extern const tenure_knob knobs[];
extern const char* const phases[];
void usage(void* context, tenure_usage* out);
void set_knob(void* context, std::uint32_t knob, std::uint32_t value);
void step(void* context, std::uint32_t work);
void collect(void* context, tenure_collection kind);

// Lua counts from 1.
constexpr int position(std::uint32_t index) { return static_cast<int>(index) + 1; }

inline lua_State* as_thread(tenure_ref ref) { return reinterpret_cast<lua_State*>(ref); }

}  // namespace tenure::lua
