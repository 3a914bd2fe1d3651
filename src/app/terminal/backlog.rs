//! Congestion control inside tmux, which answers queries itself and so hides the link from the pacer.
//!
//! Congestion still shows in the TCP send queue of the SSH connection that tmux's client writes to. Only Linux
//! reports that queue.

mod clients;
mod congestion_window;
mod send_queue;

use std::time::Duration;

use clients::ClientWatcher;
use congestion_window::CongestionWindow;
use send_queue::{Connection, SockDiag};

use super::capacity::Capacity;
use super::environment::TmuxPane;
use super::keepalive::{KEEPALIVE_BANDWIDTH, KEEPALIVE_INTERVAL};

/// Holds frames back while the SSH connection has too many bytes in flight. It allows every frame outside tmux, and
/// whenever the connection cannot be found.
pub(super) struct Backlog {
    monitor: Option<Monitor>,
    connection: Option<Connection>,
    window: CongestionWindow,
    /// When a frame is allowed even if the window is full, since other traffic may keep it full for good.
    keepalive_at: Duration,
}

/// The means to find the connection and to read its send queue.
struct Monitor {
    sock_diag: SockDiag,
    clients: ClientWatcher,
}

impl Monitor {
    fn start(pane: TmuxPane) -> Option<Self> {
        Some(Self { sock_diag: SockDiag::open()?, clients: ClientWatcher::start(pane)? })
    }
}

impl Backlog {
    pub fn new(pane: Option<TmuxPane>) -> Self {
        Self {
            monitor: pane.and_then(Monitor::start),
            connection: None,
            window: CongestionWindow::new(),
            keepalive_at: Duration::ZERO,
        }
    }

    /// Reads the send queue, and returns whether a frame may be sent.
    pub fn allows(&mut self, now: Duration) -> bool {
        let Some(monitor) = &self.monitor else { return true };
        let connection = monitor.clients.connection();
        if self.connection != connection {
            self.connection = connection;
            self.window.reset();
        }
        let Some(queue) = connection.and_then(|connection| monitor.sock_diag.send_queue(connection)) else {
            self.connection = None;
            return true;
        };
        let has_room = self.window.has_room(queue, now);
        if !has_room {
            // The queue may be full because its client has gone, and another client may have attached since.
            monitor.clients.wake();
        }
        has_room || now >= self.keepalive_at
    }

    /// What the send queue has shown of the link. It is unlimited if the connection is not known.
    pub fn capacity(&self) -> Capacity {
        if self.connection.is_some() { self.window.capacity() } else { Capacity::UNLIMITED }
    }

    /// Records that `bytes` were written to the terminal.
    pub fn record_write(&mut self, bytes: usize, now: Duration) {
        let Some(monitor) = &self.monitor else { return };
        if bytes > 0 {
            let interval = KEEPALIVE_INTERVAL.max(bytes as f64 / KEEPALIVE_BANDWIDTH);
            self.keepalive_at = now + Duration::from_secs_f64(interval);
            monitor.clients.wake();
        }
    }
}
