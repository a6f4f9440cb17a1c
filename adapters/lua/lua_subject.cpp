// Lua 5.4 in generational mode. A reference array is a table, and any other object is a userdata
// whose user values are its references. A tenure_ref is what lua_topointer() gives.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <lua.hpp>
#include <map>
#include <vector>

#include "tenure/subject.h"

namespace {

// The bottom of Lua's stack. Lua cannot push an object from its address, so `directory` holds every
// object under a number. Its values are weak: it keeps nothing alive.
enum : int { roots = 1, directory, spare_canary };

// Lua does not say when it collects, so two dead objects lie in wait: a young one, which any
// collection frees, and an old one, which only a major collection does.
struct Canaries {
  const void* young = nullptr;
  const void* old = nullptr;
};

struct Heap {
  lua_State* lua = nullptr;
  std::map<tenure_ref, lua_Integer> numbers;  // of the objects that Lua has not freed
  std::vector<lua_Integer> unused_numbers;
  Canaries canaries;
  std::size_t held_bytes = 0;
  std::size_t limit_bytes = 0;
  bool limited = false;
  std::uint64_t minor_collections = 0;
  std::uint64_t full_collections = 0;
};

Heap& heap_of(void* heap) { return *static_cast<Heap*>(heap); }

void note_freed(Heap& heap, const void* block, std::size_t bytes) {
  if (block == heap.canaries.young) heap.canaries.young = nullptr;
  if (block == heap.canaries.old) heap.canaries.old = nullptr;
  const auto start = reinterpret_cast<tenure_ref>(block);
  const auto inside = heap.numbers.lower_bound(start);
  if (inside == heap.numbers.end() || inside->first > start + bytes) return;
  heap.unused_numbers.push_back(inside->second);
  heap.numbers.erase(inside);
}

// A refusal makes Lua run an emergency collection and try again.
void* reallocate(void* context, void* block, std::size_t old_bytes, std::size_t bytes) {
  Heap& heap = heap_of(context);
  const std::size_t held = heap.held_bytes - (block != nullptr ? old_bytes : 0) + bytes;
  if (heap.limited && held > heap.held_bytes && held > heap.limit_bytes) return nullptr;
  heap.held_bytes = held;
  if (bytes != 0) return std::realloc(block, bytes);
  if (block != nullptr) note_freed(heap, block, old_bytes);
  std::free(block);
  return nullptr;
}

const void* pop_address(lua_State* lua) {
  const void* address = lua_topointer(lua, -1);
  lua_pop(lua, 1);
  return address;
}

tenure_ref pop(lua_State* lua) { return reinterpret_cast<tenure_ref>(pop_address(lua)); }

int push(Heap& heap, tenure_ref ref) {
  const auto entry = heap.numbers.find(ref);
  return lua_rawgeti(heap.lua, directory, entry != heap.numbers.end() ? entry->second : 0);
}

void count_collection(Heap& heap) {
  const bool major = heap.canaries.old == nullptr;
  if (!major && heap.canaries.young != nullptr) return;
  ++(major ? heap.full_collections : heap.minor_collections);
  if (major) {  // which made the spare old
    heap.canaries.old = lua_topointer(heap.lua, spare_canary);
    lua_newtable(heap.lua);
    lua_replace(heap.lua, spare_canary);
  }
  lua_newtable(heap.lua);
  heap.canaries.young = pop_address(heap.lua);
}

void* open_heap(const tenure_config* config) {
  auto* heap = new Heap;
  lua_State* lua = heap->lua = lua_newstate(reallocate, heap);
  lua_createtable(lua, static_cast<int>(config->roots), 0);
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, directory);
  lua_newtable(lua);
  lua_gc(lua, LUA_GCGEN, 0, 0);
  count_collection(*heap);
  heap->full_collections = 0;
  heap->limit_bytes =
      heap->held_bytes + config->eden_bytes + 2 * config->survivor_bytes + config->old_bytes;
  return heap;
}

void close_heap(void* heap) {
  lua_close(heap_of(heap).lua);
  delete &heap_of(heap);
}

// Takes the directory, a number and a shape. Lua leaves it by longjmp when memory runs out.
int make_object(lua_State* lua) {
  const auto& shape = *static_cast<const tenure_shape*>(lua_touserdata(lua, 3));
  const auto refs = static_cast<int>(shape.refs);
  if (shape.kind == TENURE_REF_ARRAY) {
    lua_createtable(lua, refs, 0);
  } else {
    std::memset(lua_newuserdatauv(lua, shape.bytes, refs), 0, shape.bytes);
  }
  lua_pushvalue(lua, -1);
  lua_rawseti(lua, 1, lua_tointeger(lua, 2));
  return 1;
}

tenure_ref allocate(void* context, tenure_shape shape) {
  Heap& heap = heap_of(context);
  auto number = static_cast<lua_Integer>(heap.numbers.size()) + 1;
  if (!heap.unused_numbers.empty()) {
    number = heap.unused_numbers.back();
    heap.unused_numbers.pop_back();
  }
  lua_pushcfunction(heap.lua, make_object);
  lua_pushvalue(heap.lua, directory);
  lua_pushinteger(heap.lua, number);
  lua_pushlightuserdata(heap.lua, &shape);
  heap.limited = true;
  const bool made = lua_pcall(heap.lua, 3, 1, 0) == LUA_OK;
  heap.limited = false;
  count_collection(heap);
  const tenure_ref ref = pop(heap.lua);
  if (made) {
    heap.numbers[ref] = number;
  } else {
    heap.unused_numbers.push_back(number);
  }
  return made ? ref : 0;
}

tenure_ref get_root(void* heap, std::uint32_t slot) {
  lua_rawgeti(heap_of(heap).lua, roots, slot + 1);
  return pop(heap_of(heap).lua);
}

void set_root(void* heap, std::uint32_t slot, tenure_ref value) {
  push(heap_of(heap), value);
  lua_rawseti(heap_of(heap).lua, roots, slot + 1);
}

void load_range(Heap& heap, tenure_ref object, std::uint32_t first, std::uint32_t count,
                tenure_ref* out) {
  const bool is_table = push(heap, object) == LUA_TTABLE;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto key = static_cast<int>(first + i + 1);
    is_table ? lua_rawgeti(heap.lua, -1, key) : lua_getiuservalue(heap.lua, -1, key);
    out[i] = pop(heap.lua);
  }
  lua_pop(heap.lua, 1);
}

tenure_ref load(void* heap, tenure_ref object, std::uint32_t index) {
  tenure_ref value = 0;
  load_range(heap_of(heap), object, index, 1, &value);
  return value;
}

void load_all(void* heap, tenure_ref object, std::uint32_t count, tenure_ref* out) {
  load_range(heap_of(heap), object, 0, count, out);
}

// Both calls run Lua's write barrier.
void store(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  lua_State* lua = heap_of(heap).lua;
  const bool is_table = push(heap_of(heap), object) == LUA_TTABLE;
  push(heap_of(heap), value);
  if (is_table) {
    lua_rawseti(lua, -2, index + 1);
  } else {
    lua_setiuservalue(lua, -2, static_cast<int>(index + 1));
  }
  lua_pop(lua, 1);
}

void* payload(void* /*heap*/, tenure_ref object) { return reinterpret_cast<void*>(object); }

void collect(void* heap, tenure_collection kind) {
  lua_gc(heap_of(heap).lua, kind == TENURE_MINOR ? LUA_GCSTEP : LUA_GCCOLLECT, 0);
  count_collection(heap_of(heap));
}

// Lua has not freed it, and has not cleared it from the directory as dead.
bool is_object(void* heap, tenure_ref ref) {
  push(heap_of(heap), ref);
  return pop(heap_of(heap).lua) != 0;
}

void usage(void* context, tenure_usage* out) {
  const Heap& heap = heap_of(context);
  out->minor_collections = heap.minor_collections;
  out->full_collections = heap.full_collections;
  out->footprint_bytes = heap.held_bytes;
  out->objects = heap.numbers.size();
}

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  static const tenure_subject subject{
      .version = TENURE_SUBJECT_VERSION,
      .name = "lua",
      .unavailable = *argument != '\0' ? "it takes nothing after a colon" : nullptr,
      .traits = TENURE_RECLAIMS | TENURE_PRECISE,
      .open = open_heap,
      .close = close_heap,
      .allocate = allocate,
      .get_root = get_root,
      .set_root = set_root,
      .load = load,
      .store = store,
      .payload = payload,
      .collect = collect,
      .is_object = is_object,
      .load_all = load_all,
      .usage = usage};
  return &subject;
}
