//! Through a real OpenSSH server.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::picture::braille_dots;
use crate::support::player::until_picture;
use crate::support::ssh::Sshd;
use crate::support::{Folder, WIREBIRD, succeeded, text};

#[test]
#[ignore = "needs openssh-server"]
fn keys_work_and_a_dropped_connection_leaves_no_process() {
    let (sshd, folder) = (Sshd::start(""), Folder::new());
    let pid_file = folder.path("pid");
    let line = format!("trap '' HUP; echo $$ > '{}'; exec '{WIREBIRD}' --paused", pid_file.display());
    let mut terminal = sshd.session(sshd.port, &line, (80, 24));
    until_picture(&mut terminal, "");
    terminal.press("..");
    until_picture(&mut terminal, "--start 2");
    terminal.press(" ");
    terminal.until_frames(30);

    let pid = Pid::from_raw(std::fs::read_to_string(pid_file).unwrap().trim().parse().unwrap()).unwrap();
    assert!(test_kill_process(pid).is_ok());
    terminal.signal(Signal::KILL);
    // An orphan stays a zombie where nothing reaps it, as in some containers.
    let state = || std::fs::read_to_string(format!("/proc/{pid}/status"));
    terminal.until("the process to end", |_| state().map_or(true, |state| state.contains("zombie")));
}

#[test]
#[ignore = "needs openssh-server"]
fn quitting_restores_the_local_terminal_and_no_tty_gives_one_frame() {
    let sshd = Sshd::start("");
    let mut terminal = sshd.session(sshd.port, WIREBIRD, (80, 24));
    terminal.until_frames(30);
    terminal.press("q");
    assert!(terminal.until_exit().success());
    terminal.assert_restored();

    let output =
        Command::new("ssh").args(sshd.arguments(sshd.port)).arg(WIREBIRD).stdin(Stdio::null()).output().unwrap();
    assert_eq!(succeeded(output), text("render").into_bytes());
}

/// The `Match` block of the manual's recipe, for whoever runs the test rather than for a new account.
#[test]
#[ignore = "needs openssh-server"]
fn the_recipe_for_visitors_gives_the_bird_and_nothing_else() {
    let manual = include_str!("../../docs/ssh.md");
    let block = manual.split_once("Match User bird\n").unwrap().1.split_once("EOF").unwrap().0;
    let rules: Vec<_> = block.lines().filter(|rule| !rule.contains("Authentication")).collect();
    let sshd = Sshd::start(&format!("Match all\n{}", rules.join("\n").replace("/usr/local/bin/wirebird", WIREBIRD)));

    let mut terminal = sshd.session(sshd.port, "echo a shell", (80, 24));
    terminal.until("the bird", |terminal| !braille_dots(&terminal.screen()).is_empty());
    let ssh = |more: &[&str]| {
        Command::new("ssh").args(more).args(sshd.arguments(sshd.port)).stdin(Stdio::null()).output().unwrap()
    };
    assert!(!ssh(&["-W", &format!("127.0.0.1:{}", sshd.port)]).status.success());
    assert!(!ssh(&["-N", "-oExitOnForwardFailure=yes", "-R", &format!("0:127.0.0.1:{}", sshd.port)]).status.success());
}

/// The whole recipe against the real `sshd -T`, with stand-ins for the commands that would change this machine.
#[test]
#[ignore = "needs openssh-server"]
fn the_recipe_opens_the_account_only_once_sshd_forces_the_command() {
    let recipe = include_str!("../../docs/ssh.md").split_once("```sh\nuseradd").unwrap().1.split_once("```").unwrap().0;
    // It makes the folder that `sshd -t` needs.
    drop(Sshd::start(""));
    for has_include in [false, true] {
        let folder = Folder::new();
        let home = folder.0.path().display().to_string();
        let include = if has_include { format!("Include {home}/bird.conf\n") } else { String::new() };
        folder.write("config", format!("HostKey {home}/key\n{include}"));
        let stand_ins =
            ["useradd", "usermod", "service"].map(|name| format!("{name}() {{ echo {name} \"$@\"; }}\n")).concat();
        let script = format!(
            "ssh-keygen -q -t ed25519 -N '' -f {home}/key\nsshd() {{ /usr/sbin/sshd -f {home}/config \"$@\"; }}\n{stand_ins}useradd{}",
            recipe.replace("/etc/ssh/sshd_config.d", &home)
        );
        let said = String::from_utf8(Command::new("sh").args(["-c", &script]).output().unwrap().stdout).unwrap();
        assert!(
            said.lines().next().unwrap().contains("nologin") && !said.lines().next().unwrap().contains("--password")
        );
        assert_eq!(said.contains("usermod"), has_include, "{said}");
    }
}

#[test]
#[ignore = "needs openssh-server"]
fn a_job_is_watched_from_another_machine() {
    let triangle = |side: u32| format!("v 0 0 0\nv {side} 0 0\nv 0 {side} 0\nf 1 2 3\n");
    let (sshd, folder) = (Sshd::start(""), Folder::with("epoch1.obj", triangle(1)));
    folder.write("epoch2.obj", triangle(2));
    let mut terminal =
        sshd.session(sshd.port, &format!("{WIREBIRD} --sequence {}", folder.path("").display()), (80, 24));
    terminal.until_shown("epoch");
    terminal.press("\x1b[F");
    terminal.until_shown("paused");
    folder.write("epoch10.obj", triangle(3));
    terminal.until_shown("epoch10.obj");
}
