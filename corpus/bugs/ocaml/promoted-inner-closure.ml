(* A domain that promotes a set of mutually recursive functions publishes pointers into the new block
   before it has written the headers inside it. Another domain, marking while it waits for the minor
   collection to end, reads junk there. It is a race, so it needs two idle processors. Crashes if
   this OCaml 5 has it.

     ocamlc promoted-inner-closure.ml && ./a.out *)
let inner_closure item =
  let rec first n = if n = 0 then item else second (n - 1)
  and second n = if n = 0 then item else first (n - 1) in
  second

let table = Array.make 3000 (inner_closure 0)
let asked = Semaphore.Binary.make false
let finished = Semaphore.Binary.make false
let job = ref ignore

let _helper : unit Domain.t =
  Domain.spawn @@ fun () ->
  while true do
    Semaphore.Binary.acquire asked;
    !job ();
    Semaphore.Binary.release finished
  done

let in_either_domain work =
  if Random.bool () then work ()
  else begin
    job := work;
    Semaphore.Binary.release asked;
    Semaphore.Binary.acquire finished
  end

(* Blocks of a closure's size, whose words stay in memory after they die. *)
let leave_junk () =
  let junk = List.init 3000 (fun _ -> Array.make 6 (Random.bits ())) in
  Gc.minor ();
  ignore (Sys.opaque_identity junk)

let slice () = ignore (Gc.major_slice (1 lsl Random.int 16))
let renew () = Array.iteri (fun i _ -> table.(i) <- inner_closure i) table

let () =
  let jobs = [| leave_junk; Gc.full_major; slice; renew; Gc.minor |] in
  for _ = 1 to 5000 do in_either_domain jobs.(Random.int (Array.length jobs)) done;
  exit 0
