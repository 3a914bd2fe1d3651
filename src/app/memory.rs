//! Exits cleanly when memory runs out.

use std::sync::{Mutex, PoisonError};

use super::terminal;

static MODEL_NAME: Mutex<String> = Mutex::new(String::new());

/// Records the name of the model that is being loaded or shown, for the error message.
pub(super) fn set_model_name(name: String) {
    *MODEL_NAME.lock().unwrap_or_else(PoisonError::into_inner) = name;
}

/// Restores the terminal, reports that memory has run out, and exits with status 1.
///
/// The `wirebird` binary's allocator calls this when an allocation fails, so it does not allocate.
pub fn out_of_memory() -> ! {
    terminal::restore_in_emergency();
    let name = MODEL_NAME.try_lock();
    let name = name.as_deref().map_or("", String::as_str);
    let separator = if name.is_empty() { "" } else { ": " };
    for text in ["wirebird: ", name, separator, "the model does not fit in memory\n"] {
        let _ = rustix::io::write(std::io::stderr(), text.as_bytes());
    }
    signal_hook::low_level::exit(1)
}
