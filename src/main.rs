//! The `wirebird` command.

use std::alloc::{GlobalAlloc, Layout, System};

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_large_blocks();
    wirebird::run_command()
}

/// Once one large block has been freed, glibc keeps the next ones in its heap. A fixed threshold stops that, and takes
/// a fifth off the peak memory of loading a million triangles.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "the standard library has no way to say this")]
fn return_large_blocks() {
    use std::ffi::c_int;

    const M_MMAP_THRESHOLD: c_int = -3;
    // SAFETY: this is its signature in <malloc.h>, and it refuses a value that is out of range.
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
}

/// The system's allocator, but for what happens when it fails. Rust would abort and leave the terminal raw, and on the
/// stable compiler an allocator is the only place to do better.
struct Orderly;

#[global_allocator]
static ALLOCATOR: Orderly = Orderly;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { wirebird::out_of_memory() } else { memory }
}

// SAFETY: each call goes to `System` with the caller's own arguments, and none unwinds.
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Orderly {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
