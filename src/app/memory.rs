//! Ending in good order when memory runs out.

use std::sync::{Mutex, PoisonError};

use super::terminal;

static BLAMED: Mutex<String> = Mutex::new(String::new());

/// Names the model that is being loaded or shown.
pub(super) fn blame(name: String) {
    *BLAMED.lock().unwrap_or_else(PoisonError::into_inner) = name;
}

/// For the binary's allocator: restores the terminal, says why, and exits 1. It allocates nothing.
pub fn out_of_memory() -> ! {
    terminal::restore_in_emergency();
    let name = BLAMED.try_lock();
    let name = name.as_deref().map_or("", String::as_str);
    for words in ["wirebird: ", name, if name.is_empty() { "" } else { ": " }, "the model does not fit in memory\n"] {
        let _ = rustix::io::write(std::io::stderr(), words.as_bytes());
    }
    signal_hook::low_level::exit(1)
}
