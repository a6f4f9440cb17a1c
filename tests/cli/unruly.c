/* A correct collector that frees nothing before close(), and ways for its process to misbehave. The
 * argument is words, as in `aborts+rarely`, and after them come those of $UNRULY, with which a test
 * changes a subject as a new build would. It misbehaves in a store to element 1, or as a word says:
 *
 *   everywhere  also in a full collection
 *   always      also whenever a heap is opened
 *   closing     also whenever a heap is closed
 *   rarely      in the 1500th heap of a process instead, and so never in a fresh one */
#define _GNU_SOURCE
#undef NDEBUG
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tenure/subject.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))

typedef struct object {
  struct object* next;
  size_t ref_count;
  tenure_ref refs[];
} object;

typedef struct {
  object* objects;
  tenure_ref roots[];
} heap;

static char words[256];
static bool has(const char* word) { return strstr(words, word) != NULL; }

static volatile unsigned long turns;
static void* volatile kept;
static void (*volatile nowhere)(void);
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

OWN_FRAME static void short_helper(void) { ++turns; }
OWN_FRAME static void long_helper(void) {
  for (int i = 0; i < 30; ++i) short_helper();
  ++turns;
}

/* Only ASan minds, since malloc rounds up. */
static void overrun(void) {
  static volatile size_t one_too_many = 2;
  kept = memset(malloc(1), 0, one_too_many);
}

static void take_a_megabyte(void) { kept = memset(malloc(1 << 20), 1, 1 << 20); }

/* Each mapping of the same pages counts as resident, and costs the machine next to nothing. */
static void seem_to_take_8_megabytes(void) {
  static int pages;
  if (pages == 0) posix_fallocate(pages = memfd_create("pages", 0), 0, 8 << 20);
  kept = mmap(NULL, 8 << 20, PROT_READ, MAP_SHARED | MAP_POPULATE, pages, 0);
}

/* A macro, so that each use is a place of its own. */
#define MISBEHAVE()                                      \
  do {                                                   \
    if (has("aborts")) abort();                          \
    if (has("traps")) raise(SIGTRAP);                    \
    if (has("killed")) raise(SIGKILL);                   \
    if (has("stops")) raise(SIGSTOP);                    \
    if (has("exits")) exit(0);                           \
    if (has("vanishes")) _exit(99);                      \
    if (has("overruns")) overrun();                      \
    if (has("jumps")) nowhere();                         \
    while (has("deadlocks")) pthread_mutex_lock(&mutex); \
    while (has("dozes")) usleep(1000);                   \
    while (has("spins")) long_helper();                  \
    while (has("hogs")) take_a_megabyte();               \
    ++turns;                                             \
  } while (0)

/* One process in a session of its own, which ends by itself if all else fails. */
static void leave_a_daemon(void) {
  if (fork() != 0) return;
  setsid();
  FILE* file = fopen("daemons", "a");
  fprintf(file, "%d\n", getpid());
  fclose(file);
  sleep(300);
  _exit(0);
}

/* As if from outside, in the middle of a step. Only once, however many processes run the file. */
static void get_stopped(void) {
  FILE* file = fopen("paused", "wx");
  if (file == NULL) return;
  fprintf(file, "%d\n", getpid());
  fclose(file);
  const pid_t child = fork();
  if (child == 0) _exit(kill(getppid(), SIGSTOP));
  waitpid(child, NULL, 0);
}

/* As a memory limit would: once, in a process that has run for a while. */
static void get_killed(void) {
  FILE* file = fopen("shot", "wx");
  if (file != NULL) raise(SIGKILL);
}

/* Memory that a forked copy of the process lacks, as V8's heap is. */
static volatile char* unshared;
static void map_unshared(void) {
  void* page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(page, 1, MADV_DONTFORK);
  unshared = page;
}

/* What no pointer leads to, and what a pool that never shrinks still holds. */
OWN_FRAME static void lose_a_block(void) { kept = malloc(24); }
static void pool_a_block(void) {
  static void** pool;
  void** block = malloc(sizeof pool);
  *block = pool;
  kept = pool = block;
}

static void* idle(void* unused) {
  for (;;) pause();
  return unused;
}

static void* open_heap(const tenure_config* config) {
  static int heaps;
  ++heaps;
  if (has("always") || (has("rarely") && heaps == 1500)) MISBEHAVE();
  if (has("forks") && heaps == 1) leave_a_daemon();
  if (has("pauses")) get_stopped();
  if (has("shot") && heaps == 40) get_killed();
  if (unshared != NULL) ++*unshared;
  if (has("caches") && heaps == 1) lose_a_block();
  if (has("caches")) pool_a_block();
  if (has("slow")) usleep(50000);
  if (has("leaks")) seem_to_take_8_megabytes();
  return calloc(1, sizeof(heap) + config->roots * sizeof(tenure_ref));
}

static void close_heap(void* self) {
  if (has("closing")) MISBEHAVE();
  for (object *each = ((heap*)self)->objects, *next; each != NULL; each = next) {
    next = each->next;
    free(each);
  }
  free(self);
}

static tenure_ref allocate(void* self, tenure_shape shape) {
  static const size_t most_bytes = 1 << 16;
  const size_t size = sizeof(object) + shape.refs * sizeof(tenure_ref) + shape.bytes;
  if (has("pretends")) return (tenure_ref)self; /* and leaves a huge object to the checker */
  if (has("refuses") || size > most_bytes) return 0;
  object* fresh = calloc(1, size);
  fresh->next = ((heap*)self)->objects;
  fresh->ref_count = shape.refs;
  return (tenure_ref)(((heap*)self)->objects = fresh);
}

/* NOLINTBEGIN(misc-unused-parameters) */
static tenure_ref get_root(void* self, uint32_t slot) { return ((heap*)self)->roots[slot]; }
static void set_root(void* self, uint32_t slot, tenure_ref value) {
  ((heap*)self)->roots[slot] = value;
}
static tenure_ref load(void* self, tenure_ref holder, uint32_t index) {
  return ((object*)holder)->refs[index];
}
static void* payload(void* self, tenure_ref ref) {
  return ((object*)ref)->refs + ((object*)ref)->ref_count;
}

static void store(void* self, tenure_ref holder, uint32_t index, tenure_ref value) {
  if (index == 1 && !has("rarely") && !has("renamed")) MISBEHAVE();
  if (has("drips") && index == 1) lose_a_block();
  if (has("forgets") && index == 1) return;
  if (has("asserts")) assert(index != 1);
  if (has("twice")) assert(index != 2);
  ((object*)holder)->refs[index] = value;
}

static void renamed_store(void* self, tenure_ref holder, uint32_t index, tenure_ref value) {
  if (index == 1) MISBEHAVE();
  ((object*)holder)->refs[index] = value;
}

static void collect(void* self, tenure_collection kind) {
  if (kind == TENURE_FULL && has("everywhere")) MISBEHAVE();
}
/* NOLINTEND(misc-unused-parameters) */

const tenure_subject* tenure_describe(const char* argument) {
  static tenure_subject subject = {.version = TENURE_SUBJECT_VERSION,
                                   .name = "unruly",
                                   .open = open_heap,
                                   .close = close_heap,
                                   .allocate = allocate,
                                   .get_root = get_root,
                                   .set_root = set_root,
                                   .load = load,
                                   .payload = payload,
                                   .collect = collect};
  const char* more = getenv("UNRULY");
  snprintf(words, sizeof words, "%s+%s", argument, more != NULL ? more : "");
  subject.store = has("renamed") ? renamed_store : store;
  pthread_t thread;
  if (has("threaded")) pthread_create(&thread, NULL, idle, NULL);
  if (has("unshared")) map_unshared();
  if (has("stillborn")) abort();
  if (has("tells")) {
    FILE* file = fopen("options", "w");
    fputs(getenv("ASAN_OPTIONS"), file);
    fclose(file);
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    file = fopen("core-limit", "w");
    fprintf(file, "%lu\n", limit.rlim_cur);
    fclose(file);
  }
  return &subject;
}
