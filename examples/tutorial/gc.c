#include "gc.h"

#include <stdlib.h>
#include <string.h>

static size_t aligned(size_t bytes) {
  return (bytes + GC_ALIGNMENT - 1) / GC_ALIGNMENT * GC_ALIGNMENT;
}

static size_t used(const gc_space* space) { return space->top - space->start; }

static bool is_young(const gc_heap* heap, const gc_object* object) {
  return object != NULL && !gc_contains(&heap->old, object);
}

static void scan_later(gc_heap* heap, gc_object* object) {
  object->next_to_scan = heap->to_scan;
  heap->to_scan = object;
}

static gc_object* next_to_scan(gc_heap* heap) {
  gc_object* object = heap->to_scan;
  if (object != NULL) heap->to_scan = object->next_to_scan;
  return object;
}

/* Finding room */

static gc_object* bump(gc_space* space, size_t bytes) {
  if (bytes > (size_t)(space->end - space->top)) return NULL;
  space->top += bytes;
  return (gc_object*)(space->top - bytes);
}

/* A chunk gives from its end, and always keeps its header. */
static gc_object* first_fit(const gc_heap* heap, size_t bytes) {
  gc_object* chunk = heap->free_chunks;
  while (chunk != NULL && chunk->size_bytes < bytes + sizeof(gc_object)) chunk = chunk->link;
  return chunk;
}

static gc_object* take_from_old(gc_heap* heap, size_t bytes) {
  gc_object* chunk = first_fit(heap, bytes);
  if (chunk == NULL) return NULL;
  chunk->size_bytes -= bytes;
  return (gc_object*)((char*)chunk + chunk->size_bytes);
}

/* The write barrier */

static void remember(gc_heap* heap, gc_object* object, const gc_object* value) {
  if (is_young(heap, object) || !is_young(heap, value) || object->is_remembered) return;
  object->is_remembered = true;
  object->link = heap->remembered;
  heap->remembered = object;
}

void gc_store(gc_heap* heap, gc_object* object, uint32_t index, gc_object* value) {
  object->refs[index] = value;
  remember(heap, object, value); /* the write barrier */
}

/* A full collection: mark everything that is reachable, then sweep old */

static void mark(gc_heap* heap, gc_object* object) {
  if (object == NULL || object->is_marked) return;
  object->is_marked = true;
  scan_later(heap, object);
}

static void sweep_old(gc_heap* heap) {
  gc_object* run = NULL; /* the free chunk that ends where we are */
  heap->free_chunks = NULL;
  for (char* at = heap->old.start; at < heap->old.top;) {
    gc_object* object = (gc_object*)at;
    at += object->size_bytes;
    if (object->is_marked) {
      object->is_marked = false;
      run = NULL;
    } else if (run != NULL) {
      run->size_bytes += object->size_bytes;
    } else {
      *object = (gc_object){object->size_bytes, .is_free = true, .link = heap->free_chunks};
      heap->free_chunks = run = object;
    }
  }
}

/* Returns the bytes that were marked. */
static size_t unmark(const gc_space* space) {
  size_t bytes = 0;
  for (char* at = space->start; at < space->top; at += ((gc_object*)at)->size_bytes) {
    gc_object* object = (gc_object*)at;
    if (object->is_marked) bytes += object->size_bytes;
    object->is_marked = false;
  }
  return bytes;
}

/* Returns the bytes of the live young objects. */
static size_t mark_and_sweep(gc_heap* heap) {
  for (uint32_t i = 0; i < heap->options.root_count; ++i) mark(heap, heap->roots[i]);
  for (gc_object* object; (object = next_to_scan(heap)) != NULL;) {
    for (uint32_t i = 0; i < object->ref_count; ++i) mark(heap, object->refs[i]);
  }
  for (gc_object** entry = &heap->remembered; *entry != NULL;) {
    if ((*entry)->is_marked) {
      entry = &(*entry)->link;
    } else {
      *entry = (*entry)->link;
    }
  }
  sweep_old(heap);
  ++heap->full_collections;
  return unmark(&heap->eden) + unmark(&heap->from);
}

void gc_collect_full(gc_heap* heap) { mark_and_sweep(heap); }

/* A minor collection: copy the young objects that roots and remembered objects reach */

static gc_object* evacuate(gc_heap* heap, gc_object* object) {
  if (!is_young(heap, object)) return object;
  if (object->link != NULL) return object->link;
  const size_t bytes = object->size_bytes;
  gc_object* copy = object->age < heap->options.tenuring_age ? bump(&heap->to, bytes) : NULL;
  if (copy == NULL) copy = take_from_old(heap, bytes);
  memcpy(copy, object, bytes);
  if (is_young(heap, copy) && copy->age < 15) ++copy->age;
  scan_later(heap, copy);
  return object->link = copy;
}

void gc_collect_young(gc_heap* heap) {
  /* Promotion must not fail, so one chunk has to hold all that may survive. */
  if (first_fit(heap, used(&heap->eden) + used(&heap->from)) == NULL) {
    const size_t live_bytes = mark_and_sweep(heap);
    if (live_bytes != 0 && first_fit(heap, live_bytes) == NULL) return;
  }
  for (; heap->remembered != NULL; heap->remembered = heap->remembered->link) {
    heap->remembered->is_remembered = false;
    scan_later(heap, heap->remembered);
  }
  for (uint32_t i = 0; i < heap->options.root_count; ++i) {
    heap->roots[i] = evacuate(heap, heap->roots[i]);
  }
  for (gc_object* object; (object = next_to_scan(heap)) != NULL;) {
    for (uint32_t i = 0; i < object->ref_count; ++i) {
      object->refs[i] = evacuate(heap, object->refs[i]);
      remember(heap, object, object->refs[i]);
    }
  }
  const gc_space survivors = heap->to;
  heap->to = heap->from;
  heap->from = survivors;
  heap->to.top = heap->to.start;
  heap->eden.top = heap->eden.start;
  ++heap->minor_collections;
}

/* Allocation */

gc_object* gc_allocate(gc_heap* heap, uint32_t ref_count, size_t payload_bytes) {
  const size_t bytes = aligned(sizeof(gc_object) + ref_count * sizeof(gc_object*) + payload_bytes);
  const size_t large_bytes = heap->options.large_bytes;
  const bool is_large =
      bytes > heap->options.eden_bytes || (large_bytes != 0 && bytes > large_bytes);
  gc_object* object = is_large ? take_from_old(heap, bytes) : bump(&heap->eden, bytes);
  if (object == NULL) {
    (is_large ? gc_collect_full : gc_collect_young)(heap);
    object = is_large ? take_from_old(heap, bytes) : bump(&heap->eden, bytes);
  }
  if (object == NULL) return NULL;
  memset(object, 0, bytes);
  object->size_bytes = bytes;
  object->ref_count = ref_count;
  return object;
}

static gc_space space_at(char* start, size_t bytes) {
  return (gc_space){start, start, start + bytes};
}

gc_heap* gc_create(gc_options options) {
  options.eden_bytes = aligned(options.eden_bytes);
  options.survivor_bytes = aligned(options.survivor_bytes);
  options.old_bytes = aligned(options.old_bytes) + sizeof(gc_object);
  gc_heap* heap = calloc(1, sizeof *heap);
  if (heap == NULL) return NULL;
  heap->options = options;
  heap->roots = calloc(options.root_count + 1, sizeof(gc_object*));
  heap->memory = malloc(options.eden_bytes + 2 * options.survivor_bytes + options.old_bytes);
  if (heap->roots == NULL || heap->memory == NULL) {
    gc_destroy(heap);
    return NULL;
  }
  heap->eden = space_at(heap->memory, options.eden_bytes);
  heap->from = space_at(heap->eden.end, options.survivor_bytes);
  heap->to = space_at(heap->from.end, options.survivor_bytes);
  heap->old = space_at(heap->to.end, options.old_bytes);
  heap->free_chunks = bump(&heap->old, options.old_bytes);
  *heap->free_chunks = (gc_object){options.old_bytes, .is_free = true};
  return heap;
}

void gc_destroy(gc_heap* heap) {
  free(heap->memory);
  free(heap->roots);
  free(heap);
}
