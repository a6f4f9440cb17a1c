#!/usr/bin/env node
// JavaScript as a subject: V8 under Node, or QuickJS. See docs/drivers.md.

const isNode = typeof process !== "undefined"; // @export isNode
const v8 = isNode && (await import("node:v8")); // @export v8
const vm = isNode && (await import("node:vm")); // @export vm
const std = !isNode && (await import("std")); // @export std
const fs = isNode && (await import("node:fs"));

function exposeGc() { // @export exposeGc
  v8.setFlagsFromString("--expose-gc");
  return vm.runInNewContext("gc");
}
const gc = isNode ? exposeGc() : std.gc; // @export gc

// A WeakRef holds its object until the job that used it ends. Finalizers and marking run in tasks.
const nextJob = () => isNode && new Promise(process.nextTick); // @export nextJob
const nextTask = () => isNode && new Promise(setImmediate); // @export nextTask

const channel = isNode ? nodeChannel() : quickjsChannel();
const functions = [];
let slots = [];
let dueFinalizers = [];
const resets = []; // what to undo between two cases

function declare(text, run) {
  channel.write(text);
  functions.push(run);
}

function works(attempt) {
  try {
    return Boolean(attempt());
  } catch {
    return false;
  }
}

// Objects. An array is indexed, and anything else that holds references has get() and set().

const nulls = (n) => new Array(n).fill(null); // @export nulls
const load = (o, i) => (Array.isArray(o) ? o[i] : o.get(i)) ?? null; // @export load
const store = (o, i, v) => (Array.isArray(o) ? (o[i] = v) : o.set(i, v)); // @export store
const payload = (o) => (ArrayBuffer.isView(o) ? o : (o.bytes ?? [])); // @export payload
const filled = (o, n) => payload(o).every((byte) => byte === n); // @export filled

class Instance { // @export Instance
  constructor(n, b) {
    this.length = n;
    this.bytes = new Uint8Array(b);
  }
  get(i) {
    return this[`field${i}`];
  }
  set(i, v) {
    this[`field${i}`] = v;
  }
  fill(n) {
    this.bytes.fill(n);
  }
}

class Table extends Map { // @export Table
  constructor(n) {
    super();
    this.length = n;
  }
}

// A rope, which reading flattens, and which the collector may then cut short.
class Text { // @export Text
  constructor(n) {
    this.text = "\0".repeat(n);
  }
  get bytes() {
    return Array.from(this.text, (letter) => letter.charCodeAt(0));
  }
  fill(n) {
    this.text = String.fromCharCode(n).repeat(this.text.length);
  }
}

class Doubles { // @export Doubles
  constructor(n) {
    this.numbers = nulls(n).map(() => 0.5);
  }
  get bytes() {
    return this.numbers.map(Math.floor);
  }
  fill(n) {
    this.numbers.fill(n + 0.5);
  }
}

// Each reference is in a cell of its own, which is some other place that a value can be in.
class Cells { // @export Cells
  constructor(n, makeCell) {
    this.length = n;
    this.cells = nulls(n).map(makeCell);
  }
  get(i) {
    return this.cells[i].get();
  }
  set(i, v) {
    this.cells[i].set(v);
  }
}

function closureCell() { // @export closureCell
  let held = null;
  return { get: () => held, set: (v) => (held = v) };
}

function generatorCell() { // @export generatorCell
  const frame = (function* (held) {
    for (;;) [held] = (yield held) ?? [held];
  })(null);
  frame.next();
  return { get: () => frame.next().value, set: (v) => frame.next([v]) };
}

function argumentsCell() { // @export argumentsCell
  const mapped = Function("held", "return { all: arguments, get: () => held }")(null);
  return { get: mapped.get, set: (v) => (mapped.all[0] = v) };
}

function prototypeCell() { // @export prototypeCell
  const heir = Object.create(null);
  return { get: () => Object.getPrototypeOf(heir), set: (v) => Object.setPrototypeOf(heir, v) };
}

class PrivateCell { // @export PrivateCell
  #held = null;
  get() {
    return this.#held;
  }
  set(v) {
    this.#held = v;
  }
}
const privateCell = () => new PrivateCell(); // @export privateCell

const ephemerons = new WeakMap(); // @export ephemerons
function keyedCell(key) { // @export keyedCell
  return { get: () => ephemerons.get(key), set: (v) => ephemerons.set(key, v) };
}
const ephemeronCell = () => keyedCell({}); // @export ephemeronCell
const symbolCell = () => keyedCell(Symbol()); // @export symbolCell

// An element that is not enumerable turns the array into a dictionary.
const sparse = (array) => Object.defineProperty(array, 0, { enumerable: false }); // @export sparse

// A literal has an allocation site, which V8 may decide to pretenure.
function literal(n) { // @export literal
  const array = [n, null, null, null];
  array.length = n;
  return array.fill(null);
}

declare("new bytes", (n) => {
  return new Uint8Array(n);
});
declare("new refs", (n) => {
  return nulls(n);
});
declare("new instance", (n, b) => {
  return new Instance(n, b);
});
declare("type holey refs", (n) => {
  return new Array(n);
});
declare("type sparse refs", (n) => {
  return n === 0 ? [] : sparse(nulls(n));
});
declare("type literal refs refs=4", (n) => {
  return literal(n);
});
declare("type proxy refs", (n) => {
  return new Proxy(nulls(n), {});
});
declare("type map refs", (n) => {
  return new Table(n);
});
declare("type closure refs refs=256", (n) => {
  return new Cells(n, closureCell);
});
declare("type generator refs refs=256", (n) => {
  return new Cells(n, generatorCell);
});
declare("type arguments refs refs=16", (n) => {
  return new Cells(n, argumentsCell);
});
declare("type prototype refs refs=256", (n) => {
  return new Cells(n, prototypeCell);
});
declare("type private_field refs refs=256", (n) => {
  return new Cells(n, privateCell);
});
declare("type ephemeron refs refs=4096", (n) => {
  return new Cells(n, ephemeronCell);
});
if (works(() => new WeakRef(Symbol()))) {
  declare("type symbol_ephemeron refs refs=4096", (n) => {
    return new Cells(n, symbolCell);
  });
}
declare("type string bytes bytes=65536", (n) => {
  return new Text(n);
});
declare("type doubles bytes bytes=65536", (n) => {
  return new Doubles(n);
});
declare("type shared_buffer bytes", (n) => {
  return new Uint8Array(new SharedArrayBuffer(n));
});
const hasResizableBuffers = Boolean(ArrayBuffer.prototype.resize);
if (hasResizableBuffers) {
  declare("type resizable_buffer bytes bytes=65536", (n) => {
    return new Uint8Array(new ArrayBuffer(n, { maxByteLength: 65536 }));
  });
}

declare("load", (o, i) => {
  return load(o, i);
});
declare("store", (o, i, v) => {
  store(o, i, v);
});
declare("fill", (o, n) => {
  o.fill(n);
});
declare("filled", (o, n) => {
  return filled(o, n);
});

// Ways to store, and operations on whole containers.

const inArrays = "holders=refs,holey,sparse,literal,proxy values=any,null";
declare("way fill " + inArrays, (o, i, v) => {
  o.fill(v, i, i + 1);
});
declare("way splice " + inArrays, (o, i, v) => {
  o.splice(i, 1, v);
});
declare("way unshift index=first " + inArrays, (o, i, v) => {
  o.shift();
  o.unshift(v);
});
declare("way push index=last " + inArrays, (o, i, v) => {
  o.pop();
  o.push(v);
});
declare("way copy_within " + inArrays, (o, i, v) => {
  o.push(v);
  o.copyWithin(i, -1).pop();
});
declare("way assign " + inArrays, (o, i, v) => {
  Object.assign(o, { [i]: v });
});
declare("way define " + inArrays, (o, i, v) => {
  Object.defineProperty(o, i, { value: v, writable: true, configurable: true });
});
declare("way delete holders=refs,holey,sparse,proxy values=null", (o, i) => {
  delete o[i];
});
declare("way reinsert holders=map values=any,null", (o, i, v) => {
  o.delete(i);
  o.set(i, v);
});
declare("way add_again holders=instance values=any,null", (o, i, v) => {
  delete o["field" + i];
  o.set(i, v);
});

function copy(target, start, source, first, count) { // @export copy
  if (target === source && Array.isArray(target)) {
    target.copyWithin(start, first, first + count);
    return;
  }
  const values = Array.from({ length: count }, (_, index) => load(source, first + index));
  values.forEach((value, index) => store(target, start + index, value));
}
declare("copy", (o, i, v, j, n) => {
  copy(o, i, v, j, n);
});

function resize(o, n) { // @export resize
  if (Array.isArray(o)) o.length = n;
  else o.buffer.resize(n);
}
const resizable = "refs,holey,sparse,proxy" + (hasResizableBuffers ? ",resizable_buffer" : "");
declare("resize holders=" + resizable, (o, n) => {
  resize(o, n);
});

// No program sees an identity hash, but a table finds an object by it.
const hashes = new WeakMap(); // @export hashes
function hash(o) { // @export hash
  if (!hashes.has(o)) hashes.set(o, Math.floor(Math.random() * 2 ** 30));
  return hashes.get(o);
}
declare("hash", (o) => {
  return hash(o);
});

function rebuild(table) { // @export rebuild
  const pairs = new Map(table);
  table.clear();
  pairs.forEach((value, key) => table.set(key, value));
}
declare("action rebuild on=map", (o) => {
  rebuild(o);
});
declare("action reverse on=refs,holey,sparse,literal,proxy", (o) => {
  o.reverse().reverse();
});
declare("action duplicate on=refs,holey,sparse,literal,proxy", (o) => {
  o.slice().concat(o, Array.from(o)).sort(Boolean);
});
declare("action spread on=instance,map,sparse", (o) => {
  Object.entries({ ...o });
});
declare("action prevent_extensions on=map,closure,bytes", (o) => {
  Object.preventExtensions(o);
});
// A short array's bytes are in the heap until its buffer is asked for.
declare("action materialize on=bytes", (o) => {
  new DataView(o.buffer);
});
declare("action intern on=string", (o) => {
  Reflect.has(o, o.text);
});

// Weak entries. No weak container can be listed, so a WeakRef remembers what is in each entry.

const weakly = (v) => v && new WeakRef(v); // @export weakly

class WeakRefs { // @export WeakRefs
  constructor(count) {
    this.refs = nulls(count);
  }
  put(i, k, v) {
    this.refs[i] = weakly(v);
  }
  value(i) {
    return this.refs[i]?.deref() ?? null;
  }
  key() {
    return null;
  }
}

class WeakMembers extends WeakRefs { // @export WeakMembers
  members = new WeakSet();
  put(i, k, v) {
    const earlier = super.value(i);
    super.put(i, k, v);
    if (!this.refs.some((ref) => ref?.deref() === earlier)) this.members.delete(earlier);
    if (v) this.members.add(v);
  }
  value(i) {
    return this.members.has(super.value(i)) ? super.value(i) : null;
  }
}

class WeakKeys extends WeakRefs { // @export WeakKeys
  table = new WeakMap();
  put(i, k, v) {
    this.table.delete(super.value(i));
    super.put(i, null, k);
    if (k) this.table.set(k, v);
  }
  value(i) {
    return this.table.get(super.value(i)) ?? null;
  }
  key(i) {
    return this.value(i) && super.value(i);
  }
}

class WeakPairs extends WeakKeys { // @export WeakPairs
  put(i, k, v) {
    // An entry whose value has died is empty, and its key is free for another.
    const stale = k ? this.refs.findIndex((ref) => ref?.deref() === k) : -1;
    if (stale >= 0) this.refs[stale] = null;
    super.put(i, k, weakly(v));
  }
  value(i) {
    return super.value(i)?.deref() ?? null;
  }
}

const withEntries = (n, weak) => Object.assign(nulls(n), { weak }); // @export withEntries
declare("type weak_refs refs weak=values", (n, j) => {
  return withEntries(n, new WeakRefs(j));
});
declare("type weak_set refs weak=values entries=256", (n, j) => {
  return withEntries(n, new WeakMembers(j));
});
declare("type weak_map refs weak=keys", (n, j) => {
  return withEntries(n, new WeakKeys(j));
});
declare("type weak_pairs refs weak=both entries=256", (n, j) => {
  return withEntries(n, new WeakPairs(j));
});
declare("store_weak", (o, i, k, v) => {
  o.weak.put(i, k, v);
});
declare("load_weak", (o, i) => {
  return o.weak.value(i);
});
declare("load_key", (o, i) => {
  return o.weak.key(i);
});
declare("weak_root", (v) => {
  return new WeakRef(v);
});
declare("weak_read", (o) => {
  return o.deref() ?? null;
});

// Finalizers. The second registry has those that nobody waits for, which may be withdrawn.

const registry = new FinalizationRegistry((finalizer) => finalizer(null)); // @export registry
let spare = new FinalizationRegistry(Boolean); // @export spare
declare("finalize", (o, f) => {
  registry.register(o, f);
});
declare("action register on=any", (o) => {
  spare.register(o, [], o);
});
declare("action register_garbage on=any", (o) => {
  spare.register({}, [], o);
});
declare("action unregister on=any", (o) => {
  spare.unregister(o);
});
declare("action replace_registry", () => {
  spare = new FinalizationRegistry(Boolean);
});

// Roots. Where a program cannot read the value back, a WeakRef shows whether it is still held.

const members = new Set(); // @export members
resets.push(() => members.clear());
declare("root set discipline=set", (v) => {
  return members.add(v) && new WeakRef(v);
});
declare("read set", (o) => {
  return members.has(o.deref()) ? o.deref() : null;
});
declare("unroot set", (o) => {
  members.delete(o.deref());
});

const keeper = new FinalizationRegistry(Boolean); // @export keeper
function heldByRegistry(v) { // @export heldByRegistry
  const token = new WeakRef(v);
  keeper.register(token, v, token);
  return token;
}
declare("root held_value", (v) => {
  return heldByRegistry(v);
});
declare("read held_value", (o) => {
  return o.deref() ?? null;
});
declare("unroot held_value", (o) => {
  keeper.unregister(o);
});

declare("root promise", (v) => {
  return { promise: Promise.resolve(v), ref: new WeakRef(v) };
});
declare("read promise", (o) => {
  return o.ref.deref() ?? null;
});
declare("unroot promise", (o) => {
  o.promise = null;
});

declare("root bound", (v) => {
  return { call: Object.bind(null, v) };
});
declare("read bound", (o) => {
  return o.call();
});
declare("unroot bound", (o) => {
  o.call = null;
});

// The collector.

async function collect() { // @export collect
  await nextJob();
  gc();
  // V8 cleans up one registry in a task.
  for (let turn = 0; turn < 4; ++turn) await nextTask();
}
declare("full", async () => {
  await collect();
});
declare("action next_job", async () => {
  await nextJob();
});
declare("action next_task", async () => {
  await nextTask();
});
declare("action gc_in_this_job", () => {
  gc();
});

// Asking for the size of the heap starts a cycle of incremental marking, which runs in tasks.
let measuring = null; // @export measuring
async function step(tasks) { // @export step
  measuring ??= vm.measureMemory({ execution: "eager" }).then(() => (measuring = null));
  for (let task = 0; task < tasks && measuring; ++task) await nextTask();
}

// V8 reads these flags anew in each collection. It crashes if those of its threads change.
function setFlag(name, on) { // @export setFlag
  v8.setFlagsFromString(`--${on ? "" : "no-"}${name}`);
}
const usualFlags =
  "--no-gc-global --compact --no-compact-on-every-full-gc --compact-with-stack --page-promotion " +
  "--page-promotion-threshold=70 --parallel-scavenge --parallel-compaction";

if (isNode) {
  declare("minor", () => {
    gc({ type: "minor" });
  });
  declare("step", async (n) => {
    await step(n);
  });
  declare("action major_in_a_task", async () => {
    await gc({ type: "major", execution: "async" });
  });
  declare("action minor_in_a_task", async () => {
    await gc({ type: "minor", execution: "async" });
  });
  declare("action last_resort", () => {
    gc({ type: "major", flavor: "last-resort" });
  });
  declare("action external_pressure", () => {
    new ArrayBuffer(2 ** 26);
  });
  declare("action statistics", () => {
    v8.getHeapSpaceStatistics().concat(v8.getHeapStatistics(), v8.getHeapCodeStatistics());
  });
  declare("action heap_snapshot", () => {
    v8.getHeapSnapshot().destroy();
  });
  declare("knob gc_global 0..1", (n) => {
    setFlag("gc-global", n);
  });
  declare("knob compact 0..1", (n) => {
    setFlag("compact", n);
  });
  declare("knob compact_always 0..1", (n) => {
    setFlag("compact-on-every-full-gc", n);
  });
  declare("knob compact_with_stack 0..1", (n) => {
    setFlag("compact-with-stack", n);
  });
  declare("knob page_promotion 0..1", (n) => {
    setFlag("page-promotion", n);
  });
  declare("knob page_promotion_threshold 0..100", (n) => {
    v8.setFlagsFromString("--page-promotion-threshold=" + n);
  });
  declare("knob parallel_scavenge 0..1", (n) => {
    setFlag("parallel-scavenge", n);
  });
  declare("knob parallel_compaction 0..1", (n) => {
    setFlag("parallel-compaction", n);
  });
  resets.push(() => v8.setFlagsFromString(usualFlags));
  resets.push(() => measuring && step(Infinity));
}

if (isNode && v8.GCProfiler) {
  const profiler = new v8.GCProfiler();
  const counts = { Scavenge: 0, MinorMarkSweep: 0, MarkSweepCompact: 0 };
  profiler.start();
  declare("usage minor full phase", () => {
    for (const { gcType } of profiler.stop().statistics) ++counts[gcType];
    profiler.start();
    const minor = counts.Scavenge + counts.MinorMarkSweep;
    return `${minor} ${counts.MarkSweepCompact} ${measuring ? "marking" : "idle"}`;
  });
}

// The protocol.

declare("slots", (n) => {
  while (slots.length < n) slots.push(null);
});

function payloadWords(o) {
  const runs = [];
  const bytes = payload(o);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    while (bytes[end] === bytes[start]) ++end;
    runs.push(`b ${end - start} ${bytes[start]}`);
  }
  return runs;
}

declare("look", (i, j, n) => {
  const ids = new Map();
  const words = [];
  const note = (letter, index, it) => {
    if (it === null) return;
    if (!ids.has(it)) ids.set(it, ids.size + 1);
    words.push(`${letter} ${index} ${ids.get(it)}`);
  };
  for (let slot = i; slot < j; ++slot) note("s", slot, slots[slot]);
  const inSlots = ids.size;
  for (const [o, id] of ids) {
    if (n === 0 && id > inSlots) break;
    const length = ArrayBuffer.isView(o) ? 0 : (o.length ?? 0);
    words.push(`o ${id} ${length}`);
    for (let index = 0; index < length; ++index) note("r", index, load(o, index));
    for (const run of payloadWords(o)) words.push(run);
    for (let index = 0; index < (o.weak?.refs.length ?? 0); ++index) {
      note("k", index, o.weak.key(index));
      note("v", index, o.weak.value(index));
    }
  }
  return words.join(" ");
});

function operand(letter, number) {
  if ("ovk".includes(letter)) return slots[number];
  const queue = dueFinalizers;
  return letter === "f" ? () => queue.push(number) : number;
}

// Not async, so that no frame is left to hold an object.
function call(name, given) {
  const letters = Object.keys(given).filter((letter) => !"xqtc".includes(letter));
  const operands = letters.map((letter) => operand(letter, given[letter]));
  let result = operands[0];
  for (let time = 0; name !== "=" && time < (given.t ?? 1); ++time) {
    result = functions[name](...operands);
  }
  if (!given.x) return given.q || result instanceof Promise ? result : "";
  slots[given.x] = result;
  return result === null ? 0 : 1;
}

async function serve() {
  for (let line; (line = channel.read()); ) {
    const results = [];
    for (const text of line.split(";")) {
      const [name, ...words] = text.split(" ");
      const given = Object.fromEntries(words.map((word) => [word[0], Number(word.slice(1))]));
      const result = call(name, given);
      results.push(result instanceof Promise ? await result : result);
      while (given.c && dueFinalizers.length > 0) {
        slots[1] = null;
        channel.write(`finalize ${dueFinalizers.shift()}`);
        await serve();
      }
    }
    channel.write(`= ${results.join(";")}`);
    await nextJob(); // lets go of what a look has read through a WeakRef
  }
}

function nodeChannel() {
  const chunk = Buffer.alloc(2 ** 16);
  let text = "";
  const read = () => {
    while (!text.includes("\n")) {
      text += chunk.latin1Slice(0, fs.readSync(3, chunk) || process.exit(1));
    }
    const line = text.slice(0, text.indexOf("\n"));
    text = text.slice(line.length + 1);
    return line;
  };
  return { read, write: (line) => fs.writeFileSync(4, line + "\n") };
}

function quickjsChannel() {
  const [requests, answers] = [std.fdopen(3, "r"), std.fdopen(4, "w")];
  const write = (line) => {
    answers.puts(line + "\n");
    answers.flush();
  };
  return { read: () => requests.getline() ?? std.exit(1), write };
}

// QuickJS never frees an entry of a WeakMap whose value reaches its key, so it promises nothing.
channel.write(
  isNode
    ? `about Node ${process.versions.node}, V8 ${process.versions.v8}
traits no_resurrection
phases idle marking
promise collections=4 stale=2`
    : `about QuickJS
traits no_resurrection counts_references`,
);
channel.write(String.raw`syntax comment // <text>
syntax null null
syntax true true
syntax variable let <x> = null;
syntax assign <x> = <v>;
syntax statement <v>;
syntax discard <v>;
syntax same <o> === <v>
syntax differs <o> !== <v>
syntax assert if (!(<v>)) throw new Error("assertion failed");
syntax if if (<v>) {\n  <body>\n}
syntax repeat for (let <i> = 0; <i> < <n>; ++<i>) {\n  <body>\n}
syntax finalizer async function <f>(it) {\n  <body>\n}`);

// Neither runtime can fork, so cases share a process for as long as its collector still works.
async function reset() {
  [slots, dueFinalizers] = [[], []];
  for (const undo of resets) await undo();
  let finalizes = false;
  (() => registry.register({}, () => (finalizes = true)))();
  await collect();
  return finalizes;
}

try {
  do {
    channel.write("ready");
    await serve();
  } while (await reset());
} catch (error) {
  channel.write(`raised ${error}`.replaceAll("\n", " "));
  throw error;
}
