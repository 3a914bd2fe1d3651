//! Running the binary under a cap on memory and processor time.

use serde_json::Value;

use super::{Folder, WIREBIRD, sh};

/// The number of triangles, or words of the refusal. The cap is on processor time, so a busy machine does not matter,
/// and it allows for a build that is not optimised.
#[track_caller]
pub fn assert_outcome(name: &str, content: impl AsRef<[u8]>, expected: Result<u64, &str>) {
    let folder = Folder::with(name, content);
    let script = "ulimit -v 1000000 && ulimit -t 20 && exec \"$0\" info --json \"$1\"";
    let output = sh().args(["-c", script, WIREBIRD]).arg(folder.path(name)).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(expected.is_err().into()), "{name}: {message}");
    match expected {
        Ok(triangles) => assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["triangles"], triangles),
        Err(words) => assert!(message.contains(words), "{name}: {message}"),
    }
}
