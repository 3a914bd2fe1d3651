//! Starts a [supervisor](super::supervisor), waits for its report, and ends it.

use std::io::{self, BufRead, BufReader, ErrorKind};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use super::command::Template;
use super::supervisor::{self, Report};
use crate::formats::Progress;
use crate::model::{LoadError, LoadErrorKind};

/// How often a wait checks whether its load was cancelled. The delay is too short to notice.
const CANCEL_INTERVAL: Duration = Duration::from_millis(20);
/// How long an exit waits for a supervisor, which normally needs milliseconds. A slower one finishes by itself.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// The socket of each conversion that is under way.
static SOCKETS: Mutex<Vec<Arc<UnixStream>>> = Mutex::new(Vec::new());

/// One run of a converter. Dropping it ends the converter and its children, and removes their files.
pub(super) struct Conversion {
    supervisor: Child,
    socket: Arc<UnixStream>,
}

impl Conversion {
    pub fn start(command: &Template, input: &Path) -> Result<Self, LoadError> {
        let start = || {
            let mut sockets = sockets();
            let (socket, other_end) = UnixStream::pair()?;
            socket.set_read_timeout(Some(CANCEL_INTERVAL))?;
            let conversion = Self { supervisor: supervisor::spawn(command, input, other_end)?, socket: socket.into() };
            sockets.push(conversion.socket.clone());
            Ok(conversion)
        };
        start().map_err(|error: io::Error| failure(format!("the converter could not be started: {error}")))
    }

    /// Waits for the converter, unless the load is cancelled. The result is at the returned path until `self` is dropped.
    pub fn wait(&self, progress: &Progress) -> Result<PathBuf, LoadError> {
        let mut reader = BufReader::new(progress.track(&*self.socket, None));
        let mut line = Vec::new();
        while let Err(error) = reader.read_until(b'\n', &mut line) {
            if error.kind() != ErrorKind::WouldBlock {
                return Err(error.into());
            }
        }
        let report: Report = serde_json::from_slice(&line).map_err(|_| failure("the converter was interrupted"))?;
        report.map(PathBuf::from).map_err(failure)
    }
}

impl Drop for Conversion {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = self.supervisor.wait();
        sockets().retain(|socket| !Arc::ptr_eq(socket, &self.socket));
    }
}

/// Ends every conversion, and waits until its files are gone. The process must exit next.
///
/// Without this call, the supervisors do the same just after the exit.
pub(crate) fn end_all() {
    static ONCE: Once = Once::new();
    ONCE.call_once(end_all_and_keep_lock);
}

fn end_all_and_keep_lock() {
    let sockets = sockets();
    for socket in sockets.iter() {
        let _ = socket.shutdown(Shutdown::Write);
    }
    for socket in sockets.iter() {
        // The stream ends when the supervisor exits.
        let _ = socket.set_read_timeout(Some(EXIT_PATIENCE));
        let _ = io::copy(&mut &**socket, &mut io::sink());
    }
    // The lock is kept, so that a load thread can neither start a converter nor report this as a failure.
    std::mem::forget(sockets);
}

fn sockets() -> MutexGuard<'static, Vec<Arc<UnixStream>>> {
    SOCKETS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failure(cause: impl std::fmt::Display) -> LoadError {
    LoadError::new(LoadErrorKind::Io, cause)
}
