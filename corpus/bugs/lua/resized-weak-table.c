/* When a table's array part shrinks, Lua copies what it loses to a new hash part that the collector
 * cannot see, and then reallocates the array. An emergency collection there frees a weak value, and
 * leaves the copy dangling. Exits with 1 if this Lua does that.
 *
 *   cc resized-weak-table.c $(pkg-config --cflags --libs lua5.4) && ./a.out */
#include <lua.h>
#include <stdbool.h>
#include <stdlib.h>

static bool refuses_to_shrink;

static void* allocate(void* data, void* block, size_t old_size, size_t size) {
  (void)data;
  if (size == 0) {
    free(block);
    return NULL;
  }
  if (refuses_to_shrink && block != NULL && size < old_size) {
    refuses_to_shrink = false;
    return NULL;
  }
  return realloc(block, size);
}

int main(void) {
  lua_State* lua = lua_newstate(allocate, NULL);
  lua_gc(lua, LUA_GCSTOP);
  lua_createtable(lua, 4, 0);
  lua_createtable(lua, 0, 1);
  lua_pushstring(lua, "v");
  lua_setfield(lua, 2, "__mode");
  lua_setmetatable(lua, 1);

  lua_pushboolean(lua, true);
  lua_rawseti(lua, 1, 1);
  lua_newtable(lua); /* which nothing else holds */
  lua_rawseti(lua, 1, 4);

  refuses_to_shrink = true;
  lua_pushboolean(lua, true);
  lua_rawseti(lua, 1, 100);
  const bool has_collected = !refuses_to_shrink;
  return has_collected && lua_rawgeti(lua, 1, 4) != LUA_TNIL;
}
