//! The queries that are under way, and which of them a reply belongs to.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Query {
    /// `CSI 6n`. Replies are counted; the position in them means nothing.
    Cursor,
    /// `CSI c`. At most one is under way, so its reply shows which cursor replies before it were lost.
    Fence,
}

/// A cursor query not yet answered.
#[derive(Clone, Copy)]
pub(super) struct Sent {
    pub at: f64,
    /// The frame that it follows; none for a probe.
    pub bytes: usize,
    /// Whether nothing else was under way.
    pub alone: bool,
    after_fence: bool,
}

#[derive(Default)]
pub(super) struct Flight {
    /// The oldest first.
    pub sent: VecDeque<Sent>,
    pub answers_fences: bool,
    pub last_query: f64,
    pub last_fence: f64,
}

impl Flight {
    pub fn new() -> Self {
        Self { sent: VecDeque::with_capacity(256), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.sent.is_empty()
    }

    /// Of all the frames that are not known to have arrived.
    pub fn bytes(&self) -> usize {
        self.sent.iter().map(|sent| sent.bytes).sum()
    }

    /// The queries to write after `bytes`.
    pub fn ask(&mut self, bytes: usize, at: f64, wants_fence: bool) -> &'static [u8] {
        let after_fence = wants_fence && !self.sent.iter().any(|sent| sent.after_fence);
        self.sent.push_back(Sent { at, bytes, after_fence, alone: self.sent.is_empty() });
        self.last_query = at;
        if !after_fence {
            return b"\x1b[6n";
        }
        self.last_fence = at;
        b"\x1b[c\x1b[6n"
    }

    /// Takes the reply to a fence. Returns whether it shows that cursor replies were lost.
    pub fn pass_fence(&mut self) -> bool {
        self.answers_fences = true;
        let Some(lost) = self.sent.iter().position(|sent| sent.after_fence) else { return false };
        self.sent.drain(..lost);
        self.sent[0].after_fence = false;
        lost > 0
    }
}
