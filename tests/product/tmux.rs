//! Inside a real tmux, behind a real OpenSSH server, on a link that the kernel slows.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::pty::Terminal;
use crate::support::ssh::Sshd;
use crate::support::{Folder, WIREBIRD};

/// What 56 kbit/s carries in 1.5 s. Counting bytes, not time, keeps a loaded machine from failing the test.
const MOST_BYTES_BEFORE_AN_ANSWER: usize = 10_500;

fn run(line: &str) {
    assert!(Command::new("sh").args(["-c", line]).status().unwrap().success(), "{line}");
}

/// The command that reaches a private tmux server, which ends with this.
struct Tmux(String);

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = Command::new("sh").args(["-c", &format!("{} kill-server", self.0)]).status();
    }
}

fn assert_keys_are_answered(terminal: &mut Terminal, when: &str) {
    terminal.until_shown("slow link");
    terminal.watch(Duration::from_secs(4));
    let mut lags = Vec::new();
    for press in 0..8 {
        let (pressed, before, slowed) = (Instant::now(), terminal.bytes.len(), press % 2 == 0);
        terminal.press(if slowed { "<" } else { ">" });
        terminal.until("the key", |terminal| terminal.screen().contains("0.5x") == slowed);
        lags.push(pressed.elapsed().as_secs_f64());
        let bytes = terminal.bytes.len() - before;
        assert!(bytes <= MOST_BYTES_BEFORE_AN_ANSWER, "{when}: {bytes} bytes came first; {lags:.2?}");
        terminal.watch(Duration::from_millis(300 + 37 * press));
    }
    println!("{when}, keys took {lags:.2?} s");
}

/// Runs itself again in a network namespace, so that only its own loopback is slowed.
#[test]
#[ignore = "needs root, openssh-server, tmux and iproute2"]
fn keys_are_answered_on_a_slow_link_and_after_a_new_attach() {
    if std::env::var_os("WIREBIRD_TEST_NAMESPACE").is_none() {
        let name = "tmux::keys_are_answered_on_a_slow_link_and_after_a_new_attach";
        let mut again = Command::new("unshare");
        again.arg("-n").arg(std::env::current_exe().unwrap()).args([name, "--exact", "--ignored", "--nocapture"]);
        assert!(again.env("WIREBIRD_TEST_NAMESPACE", "1").status().unwrap().success());
        return;
    }
    run("ip link set lo up mtu 1500");
    let (sshd, folder) = (Sshd::start(""), Folder::new());
    let tmux = Tmux(format!("tmux -u -f /dev/null -S '{}'", folder.path("socket").display()));
    let slow_down = || run("tc qdisc add dev lo root tbf rate 56kbit burst 1600 limit 1000000");

    let mut first = sshd.session(sshd.port, &format!("{} new \"'{WIREBIRD}'\"", tmux.0), (80, 24));
    first.until_shown("fps");
    slow_down();
    assert_keys_are_answered(&mut first, "On the first connection");
    first.press("\x02d");
    assert!(first.until_exit().success());

    let mut second = sshd.session(sshd.port, &format!("{} attach", tmux.0), (80, 24));
    assert_keys_are_answered(&mut second, "After a new attach");
    run("tc qdisc del dev lo root");
    second.until("the link to be fast", |terminal| {
        let screen = terminal.screen();
        screen.contains("fps") && !screen.contains("slow link")
    });
}
