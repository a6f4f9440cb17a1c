(* With Memprof and the smallest minor heap, allocation passes the point at which a collection is
   due. The debug runtime asserts that it does not, and stops if this OCaml does.

     ocaml sampling-in-least-heap.ml *)
let () =
  if Sys.runtime_variant () <> "d" then
    let again = Filename.quote_command "ocamlrund" [ Sys.executable_name; Sys.argv.(0) ] in
    exit (Sys.command ("OCAMLRUNPARAM=v=0 " ^ again))

let allocate words = ignore (Sys.opaque_identity (Array.make words 0))

let rec fill_minor_heap before =
  let free = Gc.get_minor_free () in
  if free < before && free >= 2 then begin
    allocate (min 256 (free - 1));
    fill_minor_heap free
  end

let () =
  Gc.set { (Gc.get ()) with Gc.minor_heap_size = 0 };
  let keep _ = Some (ref 0) in
  let tracker = { Gc.Memprof.null_tracker with alloc_minor = keep; promote = keep } in
  ignore (Gc.Memprof.start ~sampling_rate:0.064 tracker);
  for _ = 1 to 5000 do
    allocate (Random.int 256);
    if Random.bool () then ignore (Gc.major_slice 1);
    fill_minor_heap max_int
  done
