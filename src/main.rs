//! Sets up memory allocation, and runs the `wirebird` command.

use std::alloc::{GlobalAlloc, Layout, System};

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fix_mmap_threshold();
    wirebird::run_command()
}

/// Makes glibc return large blocks to the system when they are freed.
///
/// By default, glibc raises its mmap threshold once a large block has been freed, and keeps later ones in its heap.
/// A fixed threshold stops that, and takes a fifth off the peak memory of loading a million triangles.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "the standard library has no way to set this")]
fn fix_mmap_threshold() {
    use std::ffi::c_int;

    const M_MMAP_THRESHOLD: c_int = -3;
    /// This is glibc's own initial threshold.
    const THRESHOLD_BYTES: c_int = 128 << 10;
    // SAFETY: this is its signature in <malloc.h>, and it refuses a value that is out of range.
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    mallopt(M_MMAP_THRESHOLD, THRESHOLD_BYTES);
}

/// Wraps the system's allocator, and exits cleanly if an allocation fails. Rust would abort and leave the terminal in
/// raw mode, and a custom allocator is the only way to prevent that on the stable compiler.
struct CleanExitAllocator;

#[global_allocator]
static ALLOCATOR: CleanExitAllocator = CleanExitAllocator;

#[inline]
fn exit_if_null(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { wirebird::out_of_memory() } else { memory }
}

// SAFETY: each call goes to `System` with the caller's own arguments, and none unwinds.
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for CleanExitAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        exit_if_null(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
