//! Finds the SSH connection of whoever is using our tmux session. The pane's own `SSH_CONNECTION` is that of
//! whoever made the pane, perhaps days ago.

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::send_queue::Connection;

/// How often to look at the server's socket, which is cheap, and to run tmux although the socket shows nothing new.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
const ASK_INTERVAL: Duration = Duration::from_secs(2);

/// Asks tmux on a thread of its own, so that no frame waits for the answer.
pub(super) struct Watcher {
    found: Arc<Mutex<Option<Connection>>>,
    thread: Thread,
}

impl Watcher {
    pub fn start(socket: String, pane: String) -> Option<Self> {
        let found = Arc::new(Mutex::new(None));
        let shared = Arc::downgrade(&found);
        let watch = move || {
            let mut asked: Option<(Instant, _)> = None;
            while let Some(found) = shared.upgrade() {
                // tmux changes its socket's mode when the first client attaches and when the last one leaves.
                let stamp = std::fs::metadata(&socket).ok().map(|file| (file.ctime(), file.ctime_nsec()));
                if asked.is_none_or(|(at, before)| before != stamp || at.elapsed() >= ASK_INTERVAL) {
                    let connection = find(&socket, &pane);
                    *found.lock().unwrap_or_else(PoisonError::into_inner) = connection;
                    asked = Some((Instant::now(), stamp));
                }
                drop(found);
                thread::sleep(LOOK_INTERVAL);
                thread::park();
            }
        };
        let thread = thread::Builder::new().name("tmux".into()).spawn(watch).ok()?.thread().clone();
        Some(Self { found, thread })
    }

    pub fn connection(&self) -> Option<Connection> {
        *self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The thread rests unless this is called, so a still picture costs nothing.
    pub fn stay_awake(&self) {
        self.thread.unpark();
    }
}

fn find(socket: &str, pane: &str) -> Option<Connection> {
    let tmux = |arguments: &[&str]| {
        let output = Command::new("tmux").args(["-S", socket]).args(arguments).output().ok()?;
        String::from_utf8(output.stdout).ok()
    };
    let pid = last_active(&tmux(&["list-clients", "-t", pane, "-F", "#{client_activity} #{client_pid}"])?)?;
    match std::fs::read(format!("/proc/{pid}/environ")) {
        Ok(variables) => connection_in(String::from_utf8_lossy(&variables).split('\0')),
        // A set-group-id tmux hides its environment. The session has that of the last client to attach.
        Err(_) => connection_in(tmux(&["show-environment", "-t", pane, "SSH_CONNECTION"])?.lines()),
    }
}

/// The client that attached or typed last. One left behind by a dead link must not hold up the others.
fn last_active(clients: &str) -> Option<u32> {
    let clients = clients.lines().filter_map(|line| {
        let (activity, pid) = line.split_once(' ')?;
        Some((activity.parse::<u64>().ok()?, pid.parse().ok()?))
    });
    clients.max_by_key(|&(activity, _)| activity).map(|(_, pid)| pid)
}

fn connection_in<'a>(mut variables: impl Iterator<Item = &'a str>) -> Option<Connection> {
    let value = variables.find_map(|variable| variable.strip_prefix("SSH_CONNECTION="))?;
    let mut words = value.split(' ');
    let mut end = || Some(std::net::SocketAddr::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?));
    Some(Connection { client: end()?, server: end()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_that_was_active_last_is_followed() {
        assert_eq!(last_active("1700000005 31\n1700000009 12\n1700000001 77\n"), Some(12));
        assert_eq!(last_active(""), None);
    }

    #[test]
    fn the_variable_names_the_client_and_then_the_server() {
        let found = connection_in(["TERM=xterm", "SSH_CONNECTION=2001:db8::7 50000 2001:db8::1 22"].into_iter());
        let (client, server) = ("[2001:db8::7]:50000".parse().unwrap(), "[2001:db8::1]:22".parse().unwrap());
        assert_eq!(found, Some(Connection { client, server }));
        for bad in ["-SSH_CONNECTION", "SSH_CONNECTION=", "SSH_CONNECTION=UNKNOWN 65535 UNKNOWN 65535"] {
            assert_eq!(connection_in([bad].into_iter()), None);
        }
    }
}
