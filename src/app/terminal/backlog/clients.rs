//! Finds the SSH connection of the client that is using our tmux session.
//!
//! The pane's own `SSH_CONNECTION` cannot be used, because it belongs to whoever created the pane, perhaps days ago.

use std::net::SocketAddr;
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::send_queue::Connection;
use crate::app::terminal::environment::TmuxPane;

/// How often to check the server's socket for a change. That is cheap, so it is done often enough to seem immediate.
const SOCKET_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How often to run tmux although the socket has not changed. This trades the cost of starting a process against the
/// time that it takes to notice a switch between attached clients.
const TMUX_QUERY_INTERVAL: Duration = Duration::from_secs(2);

type SharedConnection = Mutex<Option<Connection>>;

/// Queries tmux on a background thread, so that no frame waits for the answer.
pub(super) struct ClientWatcher {
    connection: Arc<SharedConnection>,
    thread: Thread,
}

impl ClientWatcher {
    pub fn start(pane: TmuxPane) -> Option<Self> {
        let connection = Arc::new(Mutex::new(None));
        let shared = Arc::downgrade(&connection);
        let handle = thread::Builder::new().name("tmux".into()).spawn(move || watch(&pane, &shared)).ok()?;
        Some(Self { connection, thread: handle.thread().clone() })
    }

    /// The connection that was found most recently.
    pub fn connection(&self) -> Option<Connection> {
        *self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the thread check once more. It stays parked otherwise, so that a still picture costs nothing.
    pub fn wake(&self) {
        self.thread.unpark();
    }
}

/// Keeps `shared` up to date for as long as its owner exists.
fn watch(pane: &TmuxPane, shared: &Weak<SharedConnection>) {
    let mut last_query_at: Option<Instant> = None;
    let mut last_ctime = None;
    while let Some(result) = shared.upgrade() {
        // tmux changes its socket's mode when the first client attaches and when the last one leaves.
        let ctime = std::fs::metadata(&pane.socket_path).ok().map(|file| (file.ctime(), file.ctime_nsec()));
        if ctime != last_ctime || last_query_at.is_none_or(|time| time.elapsed() >= TMUX_QUERY_INTERVAL) {
            let tmux = |arguments: &[&str]| run_tmux(&pane.socket_path, arguments);
            let connection = find_connection(&pane.id, tmux, environment_of);
            *result.lock().unwrap_or_else(PoisonError::into_inner) = connection;
            last_query_at = Some(Instant::now());
            last_ctime = ctime;
        }
        drop(result);
        thread::sleep(SOCKET_POLL_INTERVAL);
        thread::park();
    }
}

fn run_tmux(socket_path: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new("tmux").args(["-S", socket_path]).args(arguments).output().ok()?;
    String::from_utf8(output.stdout).ok()
}

/// Returns the environment variables of a process, separated by NUL characters.
fn environment_of(pid: u32) -> Option<String> {
    let bytes = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}

/// Finds the active client's connection. `tmux` runs a tmux command and returns its output.
fn find_connection(
    pane_id: &str,
    tmux: impl Fn(&[&str]) -> Option<String>,
    environment_of: impl Fn(u32) -> Option<String>,
) -> Option<Connection> {
    let clients = tmux(&["list-clients", "-t", pane_id, "-F", "#{client_activity} #{client_pid}"])?;
    match environment_of(last_active_pid(&clients)?) {
        Some(variables) => connection_in(variables.split('\0')),
        // A set-group-id tmux hides its environment, but the session keeps that of the last client to attach.
        None => connection_in(tmux(&["show-environment", "-t", pane_id, "SSH_CONNECTION"])?.lines()),
    }
}

/// Selects the client that attached or typed last, so that one with a dead link does not hold up the others.
fn last_active_pid(clients: &str) -> Option<u32> {
    let clients = clients.lines().filter_map(|line| {
        let (activity, pid) = line.split_once(' ')?;
        Some((activity.parse::<u64>().ok()?, pid.parse().ok()?))
    });
    clients.max_by_key(|&(activity, _)| activity).map(|(_, pid)| pid)
}

/// Finds and parses `SSH_CONNECTION`, which holds the client's address and port and then the server's.
fn connection_in<'a>(mut variables: impl Iterator<Item = &'a str>) -> Option<Connection> {
    let value = variables.find_map(|variable| variable.strip_prefix("SSH_CONNECTION="))?;
    let mut words = value.split(' ');
    let mut next_endpoint = || Some(SocketAddr::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?));
    let client = next_endpoint()?;
    let server = next_endpoint()?;
    Some(Connection { client, server })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the client's address in the connection that is found when tmux lists these `clients`.
    fn selected_client(clients: &str) -> Option<String> {
        let tmux = |arguments: &[&str]| match arguments[0] {
            "list-clients" => Some(clients.into()),
            _ => Some("SSH_CONNECTION=192.0.2.9 50009 192.0.2.1 22\n".into()),
        };
        let environment_of = |pid| match pid {
            4 => Some("TERM=xterm\0SSH_CONNECTION=192.0.2.7 50004 192.0.2.1 22\0".into()),
            6 => Some("SSH_CONNECTION=2001:db8::7 50006 2001:db8::1 22\0TERM=foot\0".into()),
            7 => Some("TERM=linux\0".into()),
            _ => None,
        };
        find_connection("%0", tmux, environment_of).map(|connection| connection.client.to_string())
    }

    #[test]
    fn of_several_clients_the_one_that_was_active_last_is_selected_client() {
        assert_eq!(selected_client("1700000009 4\n1700000005 6\n").unwrap(), "192.0.2.7:50004");
        assert_eq!(selected_client("1700000009 4\n1700000012 6\n1700000001 7\n").unwrap(), "[2001:db8::7]:50006");
        assert_eq!(selected_client("1700000009 4\n1700000012 7\n"), None, "a local client has no SSH connection");
        assert_eq!(selected_client(""), None);
    }

    #[test]
    fn a_client_that_hides_its_environment_falls_back_to_that_of_the_session() {
        assert_eq!(selected_client("1700000009 4\n1700000012 8\n").unwrap(), "192.0.2.9:50009");
    }

    #[test]
    fn the_variable_names_the_client_and_then_the_server() {
        let found = connection_in(["TERM=xterm", "SSH_CONNECTION=2001:db8::7 50000 2001:db8::1 22"].into_iter());
        let client = "[2001:db8::7]:50000".parse().unwrap();
        let server = "[2001:db8::1]:22".parse().unwrap();
        assert_eq!(found, Some(Connection { client, server }));
        for bad in [
            "-SSH_CONNECTION",
            "SSH_CONNECTION=",
            "SSH_CONNECTION=UNKNOWN 65535 UNKNOWN 65535",
            "SSH_CONNECTION=fe80::7%eth0 50000 fe80::1%eth0 22",
        ] {
            assert_eq!(connection_in([bad].into_iter()), None);
        }
    }
}
