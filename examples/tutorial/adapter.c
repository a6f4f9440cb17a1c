/* Shows the collector in gc.c to Tenure. A tenure_ref is the address of a gc_object. */
#include <tenure/subject.h>

#include "gc.h"

static gc_object* object_of(tenure_ref ref) { return (gc_object*)ref; }

/* Safety: all that Tenure needs of any collector. */
static void* open_heap(const tenure_config* c) {
  return gc_create((gc_options){c->eden_bytes, c->survivor_bytes, c->old_bytes, c->pretenure_bytes,
                                c->max_threshold, c->roots});
}
static void close_heap(void* heap) { gc_destroy(heap); }
static tenure_ref allocate(void* heap, tenure_shape shape) {
  return (tenure_ref)gc_allocate(heap, shape.refs, shape.bytes);
}
static tenure_ref get_root(void* heap, uint32_t slot) {
  return (tenure_ref)((gc_heap*)heap)->roots[slot];
}
static void set_root(void* heap, uint32_t slot, tenure_ref value) {
  ((gc_heap*)heap)->roots[slot] = object_of(value);
}
static tenure_ref load(void* heap, tenure_ref object, uint32_t index) {
  return (tenure_ref)object_of(object)->refs[index];
}
static void store(void* heap, tenure_ref object, uint32_t index, tenure_ref value) {
  gc_store(heap, object_of(object), index, object_of(value));
}
static void* payload(void* heap, tenure_ref object) {
  return object_of(object)->refs + object_of(object)->ref_count;
}
static void collect(void* heap, tenure_collection kind) {
  (kind == TENURE_MINOR ? gc_collect_young : gc_collect_full)(heap);
}

/* Policy: where the objects are. */
static const gc_space* space_of(const gc_heap* heap, tenure_space space) {
  return (const gc_space*[]){&heap->eden, &heap->from, &heap->to, &heap->old}[space];
}
static void usage(void* context, tenure_usage* out) {
  const gc_heap* heap = context;
  out->minor_collections = heap->minor_collections;
  out->full_collections = heap->full_collections;
  out->footprint_bytes = heap->old.end - heap->memory;
  out->threshold = heap->options.tenuring_age;
  for (tenure_space space = TENURE_EDEN; space <= TENURE_OLD; ++space) {
    out->used_bytes[space] = space_of(heap, space)->top - space_of(heap, space)->start;
    out->capacity_bytes[space] = space_of(heap, space)->end - space_of(heap, space)->start;
  }
}
static void locate(void* heap, tenure_ref ref, tenure_object* out) {
  tenure_space space = TENURE_EDEN;
  while (space < TENURE_OLD && !gc_contains(space_of(heap, space), object_of(ref))) ++space;
  *out = (tenure_object){ref, ref, object_of(ref)->size_bytes, space, object_of(ref)->age};
}
static size_t snapshot(void* heap, tenure_object* out, size_t capacity) {
  size_t count = 0;
  for (tenure_space space = TENURE_EDEN; space <= TENURE_OLD; ++space) {
    const gc_space* range = space_of(heap, space);
    for (char* at = range->start; at < range->top; at += ((gc_object*)at)->size_bytes) {
      if (((gc_object*)at)->is_free) continue;
      if (count < capacity) locate(heap, (tenure_ref)at, &out[count]);
      ++count;
    }
  }
  return count;
}
static bool remembers(void* heap, tenure_ref object, uint32_t index) {
  return object_of(object)->is_remembered;
}

const tenure_subject* tenure_describe(const char* argument) {
  static const tenure_subject subject = {
      .version = TENURE_SUBJECT_VERSION,
      .name = "mine",
      .traits = TENURE_RECLAIMS,
      .open = open_heap,
      .close = close_heap,
      .allocate = allocate,
      .get_root = get_root,
      .set_root = set_root,
      .load = load,
      .store = store,
      .payload = payload,
      .collect = collect,
      .usage = usage,
      .claims = TENURE_EDEN_FIRST | TENURE_PRETENURE | TENURE_AGE_THRESHOLD,
      .policy = "textbook dynamic-age=off",
      .layout = {sizeof(gc_object), sizeof(gc_object), sizeof(gc_object*), GC_ALIGNMENT},
      .locate = locate,
      .snapshot = snapshot,
      .remembers = remembers};
  return &subject;
}
