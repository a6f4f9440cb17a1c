(* One domain gives Gc.finalise_last a young object of another's, and a minor collection then
   finalises that object while it is live. Exits with 1 if this OCaml does that. It needs OCaml 5.

     ocaml finalised-while-live.ml *)
let held = ref []
let finalised = Atomic.make 0
let registering = Semaphore.Binary.make false
let registered = Semaphore.Binary.make false
let rounds = 2000

let register () =
  for _ = 1 to rounds do
    Semaphore.Binary.acquire registering;
    Gc.finalise_last (fun () -> Atomic.incr finalised) (List.hd !held);
    Semaphore.Binary.release registered
  done

let () =
  let other = Domain.spawn register in
  for round = 1 to rounds do
    held := ref round :: !held;
    Semaphore.Binary.release registering;
    Semaphore.Binary.acquire registered;
    Gc.minor ()
  done;
  Domain.join other;
  Printf.printf "%d of %d live objects were finalised\n" (Atomic.get finalised) (List.length !held);
  exit (min 1 (Atomic.get finalised))
