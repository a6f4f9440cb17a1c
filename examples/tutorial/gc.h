/* A small generational collector: a copying nursery over a free-list old space. */
#ifndef GC_H
#define GC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GC_ALIGNMENT = 16 };

/* A header, then the references, then the payload. A free chunk of old has the same header. */
typedef struct gc_object {
  size_t size_bytes;
  uint32_t ref_count;
  uint8_t age;
  bool is_free;
  bool is_marked;
  bool is_remembered;
  /* The next free chunk, the next remembered object, or where a young object was copied to. */
  struct gc_object* link;
  struct gc_object* next_to_scan;
  struct gc_object* refs[];
} gc_object;

/* Objects lie end to end from `start` to `top`. */
typedef struct {
  char* start;
  char* top;
  char* end;
} gc_space;

typedef struct {
  size_t eden_bytes;
  size_t survivor_bytes;
  size_t old_bytes;
  size_t large_bytes;    /* a larger object is allocated in old; 0 for no limit */
  uint32_t tenuring_age; /* a survivor of this age is promoted */
  uint32_t root_count;
} gc_options;

typedef struct {
  gc_options options;
  char* memory;
  gc_space eden, from, to, old;
  gc_object** roots;
  gc_object* free_chunks;
  gc_object* remembered; /* the old objects that may point to young ones */
  gc_object* to_scan;
  uint64_t minor_collections;
  uint64_t full_collections;
} gc_heap;

/* NULL if the system has too little memory. */
gc_heap* gc_create(gc_options options);
void gc_destroy(gc_heap* heap);

/* A zeroed object, or NULL when out of memory. It may collect, which moves young objects. */
gc_object* gc_allocate(gc_heap* heap, uint32_t ref_count, size_t payload_bytes);
void gc_store(gc_heap* heap, gc_object* object, uint32_t index, gc_object* value);

/* Empties Eden, unless old is too full for the survivors even after a full collection. */
void gc_collect_young(gc_heap* heap);
/* Frees the dead objects of old. */
void gc_collect_full(gc_heap* heap);

static inline bool gc_contains(const gc_space* space, const gc_object* object) {
  return (uintptr_t)object >= (uintptr_t)space->start && (uintptr_t)object < (uintptr_t)space->end;
}

#endif
