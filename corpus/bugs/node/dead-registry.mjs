// If a FinalizationRegistry dies while its cleanup task waits, V8 takes that task to be waiting for
// ever, and runs no finalizer of any registry again. Exits with 1 if this Node does that.
//
//   node dead-registry.mjs
import v8 from "node:v8";
import vm from "node:vm";

v8.setFlagsFromString("--expose-gc");
const gc = vm.runInNewContext("gc");

let registry = null;
let hasRun = false;
function watchGarbage() {
  registry = new FinalizationRegistry(() => (hasRun = true));
  registry.register({}, null);
}

watchGarbage();
gc(); // posts the task
registry = null;
gc(); // frees the registry

watchGarbage();
await new Promise(setImmediate);
for (let round = 0; round < 20; ++round) {
  gc();
  await new Promise((resolve) => setTimeout(resolve, 5));
}
process.exit(hasRun ? 0 : 1);
