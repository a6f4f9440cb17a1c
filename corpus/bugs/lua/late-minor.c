/* Lua does not set the time of the next collection when it enters generational mode, so the heap
 * grows until the time that was set for an earlier, larger heap. Exits with 1 if this Lua does.
 *
 *   cc late-minor.c $(pkg-config --cflags --libs lua5.4) && ./a.out */
#include <lauxlib.h>
#include <stdio.h>

int main(void) {
  lua_State* lua = luaL_newstate();
  lua_newuserdata(lua, 1 << 20);
  lua_gc(lua, LUA_GCCOLLECT);
  lua_pop(lua, 1);

  lua_newuserdata(lua, 200 << 10);
  lua_gc(lua, LUA_GCGEN, 0, 0);
  const int live = lua_gc(lua, LUA_GCCOUNT);
  int peak = live;
  for (int now = live; now >= peak; now = lua_gc(lua, LUA_GCCOUNT)) {
    peak = now;
    lua_newtable(lua);
    lua_pop(lua, 1);
  }
  lua_close(lua);

  /* By the manual, a minor collection comes at 1.2 times. */
  printf("With %dK live, the heap grew to %dK before a collection\n", live, peak);
  return peak > 2 * live;
}
