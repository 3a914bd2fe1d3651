//! A second process of this program, which runs one converter and cleans up after it.
//!
//! Its standard input is a socket. It sends a [`Report`] there when the converter ends, and keeps the result until the
//! socket closes. The system closes that however the main process ends, even by SIGKILL, so no way of exiting leaves a
//! converter or its files behind. It also starts a new session, so that the converter cannot open the terminal.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::command::Template;
use super::workspace::Workspace;
use crate::text::quoted;

/// The program name that marks a supervisor. An argument would not do, as a file's name could imitate it.
const PROGRAM_NAME: &str = "wirebird-supervisor";
/// How often the converter is checked. It adds at most this to a load, and lets little be written past the limit.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// The path of the result, or why there is none. It is sent as a line of JSON.
pub(super) type Report = Result<OsString, String>;

/// Starts a supervisor that runs `command` on `input`, and reports to `socket`.
pub(super) fn spawn(command: &Template, input: &Path, socket: UnixStream) -> io::Result<Child> {
    // Linux's link still works after an upgrade has replaced the program's file.
    let link = PathBuf::from("/proc/self/exe");
    let program = if link.exists() { link } else { std::env::current_exe()? };
    Command::new(program)
        .arg0(PROGRAM_NAME)
        .arg(input)
        .args(command.words())
        .stdin(OwnedFd::from(socket))
        .stdout(Stdio::null())
        .spawn()
}

/// If this process was started as a supervisor, does that work and returns its exit status.
pub(crate) fn run_if_supervisor() -> Option<ExitCode> {
    let mut arguments = std::env::args_os();
    if arguments.next()? != PROGRAM_NAME {
        return None;
    }
    let input = PathBuf::from(arguments.next()?);
    let command = Template::new(arguments.map(|word| word.to_string_lossy().into()).collect()).ok()?;
    Some(if supervise(&command, &input).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn supervise(command: &Template, input: &Path) -> io::Result<()> {
    process::setsid()?;
    let parent = Parent::connect()?;
    match Workspace::new() {
        Ok(workspace) => parent.report(&convert(command, input, &workspace, &parent).map(OsString::from)),
        Err(error) => parent.report(&Err(format!("the converter has no temporary folder: {error}"))),
    }
}

fn convert(command: &Template, input: &Path, workspace: &Workspace, parent: &Parent) -> Result<PathBuf, String> {
    let arguments = command.arguments(input, &workspace.output_stem())?;
    let outcome = run(command, &arguments, workspace, parent).and_then(|()| workspace.result(command.output_suffix()));
    outcome.map_err(|cause| {
        let hint = if command.names_input() { "" } else { " (its command has no {in})" };
        let last_lines = workspace.last_lines();
        let separator = if last_lines.is_empty() { "" } else { ": " };
        format!("{} {cause}{hint}{separator}{last_lines}", quoted(command.program()))
    })
}

/// Runs the converter to its end. An error completes a sentence that starts with the program's name.
fn run(command: &Template, arguments: &[OsString], workspace: &Workspace, parent: &Parent) -> Result<(), String> {
    let start = || {
        let log = workspace.create_log()?;
        let stdout = if command.output_suffix().is_some() { log.try_clone()? } else { workspace.create_output()? };
        Command::new(command.program())
            .args(arguments)
            .env("TMPDIR", workspace.scratch_folder())
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(log)
            .process_group(0)
            .spawn()
    };
    let mut child = start().map_err(|error| match error.kind() {
        ErrorKind::NotFound => "was not found: install it, or give its full path".to_owned(),
        _ => format!("could not be run: {error}"),
    })?;
    while is_running(&child) && workspace.check_size().is_ok() && parent.is_still_waiting() {}
    let status = kill_with_children(&mut child).map_err(|error| format!("could not be waited for: {error}"))?;
    workspace.check_size()?;
    if status.success() { Ok(()) } else { Err(format!("failed ({status})")) }
}

/// This does not reap the child, so that no other process can be given its ID before its group is killed.
fn is_running(child: &Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

/// Kills whatever is left of the converter and the processes that it started.
fn kill_with_children(child: &mut Child) -> io::Result<ExitStatus> {
    let _ = process::kill_process_group(Pid::from_child(child), Signal::KILL);
    #[cfg(target_os = "linux")]
    kill_other_groups_of_session();
    child.wait()
}

/// Some programs, such as `timeout`, move to a process group of their own, but they stay in the session.
#[cfg(target_os = "linux")]
fn kill_other_groups_of_session() {
    let session = process::getpid();
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Ok(stat) = std::fs::read(entry.path().join("stat")) else { continue };
        // The name in brackets is followed by the state, the parent, the group and the session: see proc_pid_stat(5).
        let stat = String::from_utf8_lossy(&stat);
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        let mut ids = fields.skip(2).map(|field| field.parse().ok().filter(|&id| id > 0).and_then(Pid::from_raw));
        if let (Some(Some(group)), Some(Some(its_session))) = (ids.next(), ids.next())
            && its_session == session
            && group != session
        {
            let _ = process::kill_process_group(group, Signal::KILL);
        }
    }
}

/// The connection to the main process.
struct Parent {
    socket: UnixStream,
    /// Set if the supervisor itself is told to end, as at a logout.
    is_signalled: Arc<AtomicBool>,
}

impl Parent {
    fn connect() -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        socket.set_read_timeout(Some(CHECK_INTERVAL))?;
        let is_signalled = Arc::<AtomicBool>::default();
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        Ok(Self { socket, is_signalled })
    }

    /// Waits for up to [`CHECK_INTERVAL`], and returns whether the result is still wanted.
    fn is_still_waiting(&self) -> bool {
        let is_open = |error: io::Error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted);
        (&self.socket).read(&mut [0]).is_err_and(is_open) && !self.is_signalled.load(Relaxed)
    }

    /// Sends `report`, and waits until the main process has finished with the result.
    fn report(&self, report: &Report) -> io::Result<()> {
        writeln!(&self.socket, "{}", serde_json::to_string(report)?)?;
        while self.is_still_waiting() {}
        Ok(())
    }
}
