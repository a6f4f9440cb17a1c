//! A semispace collector and its adapter, at the safety level.
//!
//!     rustc --edition 2021 -O --crate-type cdylib -C panic=abort semispace.rs
//!     tenure check --subject ./libsemispace.so
use std::ffi::c_void;
use std::os::raw::c_char;

/// An index into the current space. Word 0 is never an object, so 0 is null.
type Ref = usize;

/// An object is its size in words, its count of references, those, and then its payload.
/// Once it has been copied, its size is 0 and its second word is the copy.
const HEADER_WORDS: usize = 2;

struct Heap {
    space: Vec<usize>,
    limit_words: usize,
    roots: Vec<Ref>,
}

fn forward(from: &mut [usize], to: &mut Vec<usize>, object: Ref) -> Ref {
    if object == 0 {
        return 0;
    }
    if from[object] != 0 {
        let copy = to.len();
        to.extend_from_slice(&from[object..object + from[object]]);
        from[object] = 0;
        from[object + 1] = copy;
    }
    from[object + 1]
}

impl Heap {
    fn collect(&mut self) {
        let mut to = vec![0];
        for root in &mut self.roots {
            *root = forward(&mut self.space, &mut to, *root);
        }
        let mut scan = 1;
        while scan < to.len() {
            for field in scan + HEADER_WORDS..scan + HEADER_WORDS + to[scan + 1] {
                let target = to[field];
                to[field] = forward(&mut self.space, &mut to, target);
            }
            scan += to[scan];
        }
        self.space = to;
    }

    fn allocate(&mut self, refs: usize, bytes: usize) -> Ref {
        let words = HEADER_WORDS + refs + (bytes + 7) / 8;
        if self.space.len() + words > self.limit_words {
            self.collect();
        }
        let object = self.space.len();
        if object + words > self.limit_words {
            return 0;
        }
        self.space.extend([words, refs]);
        self.space.resize(object + words, 0);
        object
    }
}

// What follows mirrors tenure/subject.h.

#[repr(C)]
struct Shape {
    kind: u32,
    refs: u32,
    bytes: u32,
}

/// The first fields of tenure_config, which is only ever read through a pointer.
#[repr(C)]
struct Config {
    roots: u32,
    eden_bytes: u64,
    survivor_bytes: u64,
    old_bytes: u64,
}

#[repr(C)]
pub struct Subject {
    version: u32,
    name: *const c_char,
    unavailable: *const c_char,
    traits: u32,
    open: extern "C" fn(&Config) -> Box<Heap>,
    close: extern "C" fn(Box<Heap>),
    allocate: extern "C" fn(&mut Heap, Shape) -> Ref,
    get_root: extern "C" fn(&mut Heap, u32) -> Ref,
    set_root: extern "C" fn(&mut Heap, u32, Ref),
    load: extern "C" fn(&mut Heap, Ref, u32) -> Ref,
    store: extern "C" fn(&mut Heap, Ref, u32, Ref),
    payload: extern "C" fn(&mut Heap, Ref) -> *mut c_void,
    collect: extern "C" fn(&mut Heap, u32),
    is_object_to_usage: [usize; 10],
    claims: u32,
    policy: *const c_char,
    flags: *const c_char,
    layout: [u32; 4],
    locate_to_remembers: [usize; 3],
}

extern "C" fn open(config: &Config) -> Box<Heap> {
    let bytes = config.eden_bytes + 2 * config.survivor_bytes + config.old_bytes;
    Box::new(Heap {
        space: vec![0],
        limit_words: bytes as usize / 8,
        roots: vec![0; config.roots as usize],
    })
}
extern "C" fn close(_heap: Box<Heap>) {}
extern "C" fn allocate(heap: &mut Heap, shape: Shape) -> Ref {
    heap.allocate(shape.refs as usize, shape.bytes as usize)
}
extern "C" fn get_root(heap: &mut Heap, slot: u32) -> Ref {
    heap.roots[slot as usize]
}
extern "C" fn set_root(heap: &mut Heap, slot: u32, value: Ref) {
    heap.roots[slot as usize] = value;
}
extern "C" fn load(heap: &mut Heap, object: Ref, index: u32) -> Ref {
    heap.space[object + HEADER_WORDS + index as usize]
}
extern "C" fn store(heap: &mut Heap, object: Ref, index: u32, value: Ref) {
    heap.space[object + HEADER_WORDS + index as usize] = value;
}
extern "C" fn payload(heap: &mut Heap, object: Ref) -> *mut c_void {
    let start = object + HEADER_WORDS + heap.space[object + 1];
    heap.space[start..].as_mut_ptr().cast()
}
extern "C" fn collect(heap: &mut Heap, _kind: u32) {
    heap.collect();
}

#[no_mangle]
pub extern "C" fn tenure_describe(_argument: *const c_char) -> &'static Subject {
    Box::leak(Box::new(Subject {
        version: 1,
        name: "semispace\0".as_ptr().cast(),
        unavailable: std::ptr::null(),
        traits: 0,
        open,
        close,
        allocate,
        get_root,
        set_root,
        load,
        store,
        payload,
        collect,
        is_object_to_usage: [0; 10],
        claims: 0,
        policy: std::ptr::null(),
        flags: std::ptr::null(),
        layout: [0; 4],
        locate_to_remembers: [0; 3],
    }))
}
