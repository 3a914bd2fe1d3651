//! Paces frames inside tmux, which answers queries itself and so hides the link from the pacer.
//!
//! The link still shows in the send queue of the SSH connection that tmux's client writes to. Only Linux tells of it.

mod clients;
mod send_queue;
mod window;

use std::time::Duration;

use clients::Watcher;
use send_queue::{Connection, SockDiag};
use window::Window;

use super::pacing::{TRICKLE_INTERVAL, TRICKLE_RATE};

/// Allows every frame outside tmux, and wherever the connection cannot be found.
pub(super) struct Backlog {
    sources: Option<(SockDiag, Watcher)>,
    connection: Option<Connection>,
    window: Window,
    /// Other traffic may keep the queue full for good, and the picture must still move.
    trickle_at: Duration,
}

impl Backlog {
    /// `tmux` is the path of the server's socket and the id of our pane.
    pub fn new(tmux: Option<(String, String)>) -> Self {
        let sources = tmux.and_then(|(socket, pane)| Some((SockDiag::open()?, Watcher::start(socket, pane)?)));
        Self { sources, connection: None, window: Window::new(), trickle_at: Duration::ZERO }
    }

    pub fn allows(&mut self, now: Duration) -> bool {
        let Some((kernel, watcher)) = &self.sources else { return true };
        let connection = watcher.connection();
        if std::mem::replace(&mut self.connection, connection) != connection {
            self.window.forget();
        }
        let Some(queue) = connection.and_then(|connection| kernel.send_queue(connection)) else { return true };
        let has_room = self.window.has_room(queue, now);
        if !has_room {
            // The client may have gone, and another come.
            watcher.stay_awake();
        }
        has_room || now >= self.trickle_at
    }

    pub fn spend(&mut self, bytes: usize, now: Duration) {
        if let Some((_, watcher)) = self.sources.as_ref().filter(|_| bytes > 0) {
            self.trickle_at = now + Duration::from_secs_f64(TRICKLE_INTERVAL.max(bytes as f64 / TRICKLE_RATE));
            watcher.stay_awake();
        }
    }
}
