#include "heap.hpp"

#include <algorithm>
#include <cstring>

namespace tenure::lua {

Heap::Heap(const tenure_config& its_config) : config(its_config) {
#if LUA_VERSION_NUM == 504
  main = lua_newstate(reallocate, this);
#else
  main = lua_newstate(reallocate, this, 0);
#endif
  lua_createtable(main, static_cast<int>(config.roots), 0);
  variables = peek(main);
  lua = lua_newthread(main);
  lua_newtable(main);
  old_table_ = peek(main);
  lua_pushvalue(main, -1);
  lua_setmetatable(main, -2);
  lua_gc(lua, LUA_GCGEN, 0, 0);
  await_collection();
  limit_bytes_ =
      usage.footprint_bytes + config.eden_bytes + 2 * config.survivor_bytes + config.old_bytes;
  may_run_out = true;
}

// Lua would crash on a metatable that it has freed, in place of the finding that names the object.
Heap::~Heap() {
  const auto is_broken = [](const auto& each) {
    return each != nullptr && each->ref != 0 && each->has_lost_a_part;
  };
  may_run_out = false;
  if (std::ranges::none_of(objects_, is_broken)) lua_close(main);
}

// Lua does not say when it collects, but it leaves two traces. Whenever marking ends, it wipes each
// stack above its top. And only a major collection visits an old table, and looks for its __mode.
void Heap::await_collection() {
  top_of(main)[1].tag = LUA_TBOOLEAN;  // reads and writes of roots use the slot below
  header_of(old_table_).absent_metamethods &= ~mode_is_absent;
}

void Heap::count_collection() {
  if (top_of(main)[1].tag != LUA_TNIL) return;
  const bool major = (header_of(old_table_).absent_metamethods & mode_is_absent) != 0;
  ++(major || is_incremental ? usage.full_collections : usage.minor_collections);
  await_collection();
}

bool Heap::call_protected(void* argument, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_pushlightuserdata(lua, argument);
  const bool done = lua_pcall(lua, 1, 0, 0) == LUA_OK;
  if (!done) lua_pop(lua, 1);
  count_collection();
  return done;
}

void Heap::admit(Object object) {
  if (unused_owners_.empty()) {
    unused_owners_.push_back(static_cast<std::uint32_t>(objects_.size()));
    objects_.push_back(std::make_unique<Object>());
  }
  const std::uint32_t owner = Arena::owner_of(object.ref) = unused_owners_.back();
  unused_owners_.pop_back();
  for (const tenure_ref part : object.parts) {
    if (part != 0) Arena::owner_of(part) = owner;
  }
  object.serial = ++serials_;
  *objects_[owner] = std::move(object);
  ++usage.objects;
}

void Heap::set_part(Object& object, Part part, tenure_ref value) {
  if (object.parts[part] != 0) Arena::owner_of(object.parts[part]) = 0;
  if (value != 0) Arena::owner_of(value) = Arena::owner_of(object.ref);
  object.parts[part] = value;
}

void Heap::note_freed(std::uintptr_t block) {
  const std::uint32_t owner = Arena::owner_of(block);
  if (owner == 0) return;
  Object& object = *objects_[owner];
  const auto is_freed = [&](tenure_ref ref) { return ref - block <= LUA_EXTRASPACE; };
  if (!is_freed(object.ref)) {
    object.has_lost_a_part = true;
    std::ranges::replace_if(object.parts, is_freed, 0);
    return;
  }
  for (const Part part : {metatable, annex, thread}) set_part(object, part, 0);
  object.ref = 0;
  unused_owners_.push_back(owner);
  --usage.objects;
}

// After a refusal, Lua runs an emergency collection and asks once more.
bool Heap::grants(std::size_t old_bytes, std::size_t bytes) {
  if (!may_run_out) return true;
  // If Lua lacks the memory to call a finalizer, it drops the finalizer with a warning. It is
  // about to call one when lua_gc() fails.
  if (finalizers_running == 0 && lua_gc(main, LUA_GCISRUNNING) < 0) return true;
  if (!config.may_allocate(config.host)) return false;
  return bytes <= old_bytes || usage.footprint_bytes - old_bytes + bytes <= limit_bytes_;
}

// A block that changes its size always moves.
void* Heap::reallocate(void* context, void* block, std::size_t old_bytes, std::size_t bytes) {
  Heap& heap = heap_of(context);
  if (block == nullptr) old_bytes = 0;
  void* fresh = nullptr;
  if (bytes != 0) {
    if (heap.grants(old_bytes, bytes)) fresh = heap.arena_.take(bytes);
    if (fresh == nullptr) return nullptr;
    if (block != nullptr) std::memcpy(fresh, block, std::min(old_bytes, bytes));
  }
  if (block != nullptr) {
    heap.note_freed(reinterpret_cast<std::uintptr_t>(block));
    heap.arena_.give_back(block, old_bytes);
  }
  heap.usage.footprint_bytes += bytes - old_bytes;
  return fresh;
}

}  // namespace tenure::lua
