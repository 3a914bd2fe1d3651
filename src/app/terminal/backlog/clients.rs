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
                    let connection = find(&pane, |arguments| run_tmux(&socket, arguments), environment_of);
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

fn run_tmux(socket: &str, arguments: &[&str]) -> Option<String> {
    String::from_utf8(Command::new("tmux").args(["-S", socket]).args(arguments).output().ok()?.stdout).ok()
}

fn environment_of(pid: u32) -> Option<String> {
    Some(String::from_utf8_lossy(&std::fs::read(format!("/proc/{pid}/environ")).ok()?).into())
}

fn find(
    pane: &str,
    tmux: impl Fn(&[&str]) -> Option<String>,
    environment_of: impl Fn(u32) -> Option<String>,
) -> Option<Connection> {
    let pid = last_active(&tmux(&["list-clients", "-t", pane, "-F", "#{client_activity} #{client_pid}"])?)?;
    match environment_of(pid) {
        Some(variables) => connection_in(variables.split('\0')),
        // A set-group-id tmux hides its environment. The session has that of the last client to attach.
        None => connection_in(tmux(&["show-environment", "-t", pane, "SSH_CONNECTION"])?.lines()),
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

    /// The client's end of the connection that is found, where tmux lists these `clients`.
    fn followed(clients: &str) -> Option<String> {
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
        find("%0", tmux, environment_of).map(|connection| connection.client.to_string())
    }

    #[test]
    fn of_several_clients_the_one_that_was_active_last_is_followed() {
        assert_eq!(followed("1700000009 4\n1700000005 6\n").unwrap(), "192.0.2.7:50004");
        assert_eq!(followed("1700000009 4\n1700000012 6\n1700000001 7\n").unwrap(), "[2001:db8::7]:50006");
        assert_eq!(followed("1700000009 4\n1700000012 7\n"), None, "one at the machine itself has no link");
        assert_eq!(followed(""), None);
    }

    #[test]
    fn a_client_that_hides_its_environment_has_the_sessions() {
        assert_eq!(followed("1700000009 4\n1700000012 8\n").unwrap(), "192.0.2.9:50009");
    }

    #[test]
    fn the_variable_names_the_client_and_then_the_server() {
        let found = connection_in(["TERM=xterm", "SSH_CONNECTION=2001:db8::7 50000 2001:db8::1 22"].into_iter());
        let (client, server) = ("[2001:db8::7]:50000".parse().unwrap(), "[2001:db8::1]:22".parse().unwrap());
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
