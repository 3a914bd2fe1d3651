//! A private OpenSSH server on 127.0.0.1, with throw-away keys.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::pty;

pub struct Sshd {
    pub port: u16,
    home: TempDir,
    server: Child,
}

impl Sshd {
    /// `more` is added to the configuration.
    pub fn start(more: &str) -> Self {
        let home = TempDir::new().unwrap();
        let folder = home.path().display();
        for key in ["host", "user"] {
            let arguments = ["-q", "-t", "ed25519", "-N", "", "-f", &format!("{folder}/{key}")];
            assert!(Command::new("ssh-keygen").args(arguments).status().unwrap().success());
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let config = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n\
             PidFile none\nStrictModes no\nUsePAM no\nMaxStartups 100\nSetEnv HOME={folder} LANG=C.UTF-8\n{more}"
        );
        fs::write(home.path().join("config"), config).unwrap();
        let host_key = fs::read_to_string(home.path().join("host.pub")).unwrap();
        fs::write(home.path().join("known"), format!("private {host_key}")).unwrap();
        if rustix::process::geteuid().is_root() {
            fs::create_dir_all("/run/sshd").unwrap();
        }
        let arguments = ["-D", "-f", &format!("{folder}/config"), "-E", &format!("{folder}/log")];
        let server = Command::new("/usr/sbin/sshd").args(arguments).stdin(Stdio::null()).spawn();
        let sshd = Self { port, server: server.expect("openssh-server is installed"), home };
        let listening = (0..500).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        assert!(listening, "sshd did not start: {:?}", fs::read_to_string(sshd.home.path().join("log")));
        sshd
    }

    /// The client's arguments, up to the host. `port` is this server's, or a relay's in front of it.
    pub fn arguments(&self, port: u16) -> Vec<String> {
        let folder = self.home.path().display();
        let line = format!(
            "-F none -p {port} -i {folder}/user -oBatchMode=yes -oIdentitiesOnly=yes -oIdentityAgent=none \
             -oLogLevel=ERROR -oHostKeyAlias=private -oUserKnownHostsFile={folder}/known 127.0.0.1"
        );
        line.split(' ').map(Into::into).collect()
    }

    /// `ssh -t` with the command `line`, on a terminal of its own.
    pub fn session(&self, port: u16, line: &str, (columns, rows): (u16, u16)) -> pty::Terminal {
        pty::Terminal::start(pty::command("ssh").arg("-t").args(self.arguments(port)).arg(line), columns, rows)
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
