// Reading and writing references, and the ways to write one. No read runs a barrier.
#include <utility>

#include "adapter.hpp"

namespace tenure::lua {
namespace {

// A negative key is never in the array part.
constexpr int hash_position(std::uint32_t index) { return -position(index); }

Slot slot_of(const Object& object, std::uint32_t index) {
  return index < object.slots.size() ? object.slots[index] : Slot{};
}

// These two take the holder on top of the stack, and leave it there.
tenure_ref read_usual(lua_State* lua, const Object& object, std::uint32_t index) {
  switch (object.type) {
    case Type::closure:
    case Type::open_closure:
    case Type::c_closure:
      lua_getupvalue(lua, -1, position(index));
      break;
    case Type::coroutine:
      lua_pushvalue(as_thread(object.ref), position(index));
      return pop(as_thread(object.ref));
    case Type::table:
      lua_rawgeti(lua, -1, position(index));
      break;
    case Type::userdata:
      lua_getiuservalue(lua, -1, position(index));
      break;
  }
  return pop(lua);
}

void write_usual(lua_State* lua, const Object& object, std::uint32_t index, tenure_ref value) {
  push(lua, value);
  switch (object.type) {
    case Type::closure:
    case Type::open_closure:
    case Type::c_closure:
      lua_setupvalue(lua, -2, position(index));
      break;
    case Type::coroutine:
      lua_xmove(lua, as_thread(object.ref), 1);
      lua_replace(as_thread(object.ref), position(index));
      break;
    case Type::table:
      lua_rawseti(lua, -2, position(index));
      break;
    case Type::userdata:
      lua_setiuservalue(lua, -2, position(index));
      break;
  }
}

// A key's value is the number of slots that hold it. The table is on top of the stack.
lua_Integer count_of(lua_State* lua, Value key) {
  push(lua, key);
  lua_rawget(lua, -2);
  const lua_Integer count = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return count;
}

void add_to_count(lua_State* lua, Value key, int change) {
  const lua_Integer count = count_of(lua, key) + change;
  push(lua, key);
  count > 0 ? lua_pushinteger(lua, count) : lua_pushnil(lua);
  lua_rawset(lua, -3);
}

tenure_ref read(lua_State* lua, const Object& object, std::uint32_t index) {
  const Slot slot = slot_of(object, index);
  push(lua, holder_for(object, slot.place));
  tenure_ref value = 0;
  switch (slot.place) {
    case Place::usual:
      value = read_usual(lua, object, index);
      break;
    case Place::hash_value:
      lua_rawgeti(lua, -1, hash_position(index));
      value = pop(lua);
      break;
    case Place::hash_key:
      value = count_of(lua, slot.key) != 0 ? slot.key.address : 0;
      break;
    case Place::metatable:
      lua_rawgeti(lua, -1, reference_in_metatable);
      value = pop(lua);
      break;
  }
  lua_pop(lua, 1);
  return value;
}

// Notes where the reference has just been written, and empties its earlier place.
void move_slot(lua_State* lua, Object& object, std::uint32_t index, Slot now) {
  const Slot before = slot_of(object, index);
  if (before.place == now.place && now.place != Place::hash_key) return;
  if (index >= object.slots.size()) object.slots.resize(index + 1);
  object.slots[index] = now;
  push(lua, holder_for(object, before.place));
  switch (before.place) {
    case Place::usual:
      write_usual(lua, object, index, 0);
      break;
    case Place::hash_value:
      lua_pushnil(lua);
      lua_rawseti(lua, -2, hash_position(index));
      break;
    case Place::hash_key:
      add_to_count(lua, before.key, -1);
      break;
    case Place::metatable:
      push(lua, 0);
      lua_rawseti(lua, -2, reference_in_metatable);
      break;
  }
  lua_pop(lua, 1);
}

// As `t[i] = v` does it, where a plain store is rawset().
void set_element(lua_State* lua, Object& table, std::uint32_t index, tenure_ref value) {
  push(lua, holder_for(table, Place::usual));
  push(lua, value);
  lua_seti(lua, -2, position(index));
}

void set_hash_value(lua_State* lua, Object& table, std::uint32_t index, tenure_ref value) {
  push(lua, holder_for(table, Place::hash_value));
  push(lua, value);
  lua_seti(lua, -2, hash_position(index));
}

void set_hash_key(lua_State* lua, Object& table, std::uint32_t /*index*/, tenure_ref value) {
  push(lua, holder_for(table, Place::hash_key));
  add_to_count(lua, value_of(value), +1);
}

void set_metatable(lua_State* lua, Object& object, std::uint32_t /*index*/, tenure_ref value) {
  push_metatable(lua, object, value);
  give_metatable(lua, object);
}

constexpr tenure_sorts any_value = TENURE_ANY_OBJECT | TENURE_NULL_VALUE;
constexpr tenure_sorts open_closures = sort_of(Type::open_closure);

struct Way {
  tenure_way declared;
  Place place;
  void (*write)(lua_State* lua, Object& object, std::uint32_t index, tenure_ref value);
};

constexpr Way all_ways[] = {
    {{"array_part", tables, any_value, TENURE_ANY_INDEX}, Place::usual, set_element},
    {{"hash_value", tables, 0, TENURE_ANY_INDEX}, Place::hash_value, set_hash_value},
    {{"hash_key", tables, 0, TENURE_ANY_INDEX}, Place::hash_key, set_hash_key},
    {{"metatable", tables | userdata, any_value, TENURE_FIRST_INDEX},
     Place::metatable,
     set_metatable},
    {{"assignment", sort_of(Type::closure) | open_closures, any_value, TENURE_ANY_INDEX},
     Place::usual,
     assign_upvalue},
    {{"upvalue_join", sort_of(Type::closure), any_value, TENURE_ANY_INDEX},
     Place::usual,
     join_upvalue},
    {{"local", open_closures, any_value, TENURE_ANY_INDEX}, Place::usual, set_local},
    {{"local_then_return", open_closures, any_value, TENURE_ANY_INDEX},
     Place::usual,
     set_local_and_return},
    {{"local_then_abandon", open_closures, any_value, TENURE_ANY_INDEX},
     Place::usual,
     set_local_and_abandon}};

constexpr auto declared_ways = [] {
  std::array<tenure_way, std::size(all_ways) + 1> list{};
  for (std::size_t way = 0; way < std::size(all_ways); ++way) list[way] = all_ways[way].declared;
  return list;
}();

}  // namespace

const tenure_way* const ways = declared_ways.data();

tenure_ref holder_for(const Object& object, Place place) {
  if (place == Place::metatable) return object.parts[metatable];
  const tenure_weakness harmless = place == Place::hash_key ? TENURE_WEAK_VALUES : TENURE_WEAK_KEYS;
  return object.weakness == TENURE_STRONG || object.weakness == harmless ? object.ref
                                                                         : object.parts[annex];
}

tenure_ref load(void* heap, tenure_ref ref, std::uint32_t index) {
  return read(heap_of(heap).lua, heap_of(heap)[ref], index);
}

void load_all(void* context, tenure_ref ref, std::uint32_t count, tenure_ref* out) {
  const Heap& heap = heap_of(context);
  const Object& object = heap[ref];
  push(heap.lua, holder_for(object, Place::usual));
  const bool is_plain_table = object.type == Type::table && object.slots.empty();
  for (std::uint32_t index = 0; index < count && is_plain_table; ++index) {
    lua_rawgeti(heap.lua, -1, position(index));
    out[index] = pop(heap.lua);
  }
  for (std::uint32_t index = 0; index < count && !is_plain_table; ++index) {
    out[index] = slot_of(object, index).place == Place::usual ? read_usual(heap.lua, object, index)
                                                              : read(heap.lua, object, index);
  }
  lua_pop(heap.lua, 1);
}

void store(void* context, tenure_ref ref, std::uint32_t index, tenure_ref value) {
  const Heap& heap = heap_of(context);
  Object& object = heap[ref];
  push(heap.lua, holder_for(object, Place::usual));
  write_usual(heap.lua, object, index, value);
  lua_pop(heap.lua, 1);
  move_slot(heap.lua, object, index, {});
}

bool store_by(void* context, std::uint32_t way, tenure_ref ref, std::uint32_t index,
              tenure_ref value) {
  Heap& heap = heap_of(context);
  Object& object = heap[ref];
  if (!heap.attempt([&] { all_ways[way].write(heap.lua, object, index, value); })) return false;
  const Place place = all_ways[way].place;
  move_slot(heap.lua, object, index, {place, place == Place::hash_key ? value_of(value) : Value{}});
  return true;
}

}  // namespace tenure::lua
