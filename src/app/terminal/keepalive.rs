//! The lowest rate at which frames are sent when the link seems to be blocked.
//!
//! Replies can stop for good, and other traffic can keep the send queue full. The picture must still move then.

/// The shortest time between keepalive frames, in seconds. A shorter one would add more to a real backlog, and a
/// longer one would make the player look frozen.
pub(super) const KEEPALIVE_INTERVAL: f64 = 1.5;
/// The most bytes per second that keepalive frames may use. It is meant to be below the bandwidth of any real link.
pub(super) const KEEPALIVE_BANDWIDTH: f64 = 500.0;
