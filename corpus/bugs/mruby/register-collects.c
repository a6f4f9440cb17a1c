/* The first mrb_gc_register() makes a table, which may start a collection that frees the object
 * that is being registered. Exits with 1 if this mruby does.
 *
 *   cc register-collects.c -lmruby -lm && ./a.out */
#include <mruby.h>
#include <mruby/data.h>
#include <stdio.h>
#include <stdlib.h>

static int is_registered;

static void note_freed(mrb_state* mrb, void* data) {
  (void)mrb, (void)data;
  if (!is_registered) return;
  puts("mruby has freed an object that it was asked to keep");
  exit(1);
}

static const mrb_data_type watched = {"Watched", note_freed};

int main(void) {
  mrb_state* mrb = mrb_open_core(mrb_default_allocf, NULL);
  const int arena = mrb_gc_arena_save(mrb);
  mrb_full_gc(mrb);
  /* After this much garbage, the next object but one starts a collection. */
  while (mrb->gc.live < mrb->gc.threshold) {
    mrb_str_new(mrb, NULL, 0);
    mrb_gc_arena_restore(mrb, arena);
  }
  const mrb_value object = mrb_obj_value(mrb_data_object_alloc(mrb, NULL, NULL, &watched));
  mrb_gc_arena_restore(mrb, arena);

  is_registered = 1;
  mrb_gc_register(mrb, object);
  is_registered = 0;
  puts("This mruby kept the object");
  mrb_close(mrb);
  return 0;
}
