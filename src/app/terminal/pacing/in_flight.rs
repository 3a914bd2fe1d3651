//! Tracks the queries and bytes in flight, and matches replies with queries. Times are in seconds.

use std::collections::VecDeque;

const CURSOR_QUERY: &[u8] = b"\x1b[6n";
const FENCE_AND_CURSOR_QUERY: &[u8] = b"\x1b[c\x1b[6n";
/// This holds five seconds of queries at 50 frames a second, so that ordinary frames do not allocate.
const INITIAL_CAPACITY: usize = 256;

/// The kinds of query that the pacer sends to the terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Query {
    /// A request for the cursor's position, `CSI 6n`. Replies are only counted, and the position is ignored.
    Cursor,
    /// A request for the device attributes, `CSI c`. At most one is in flight, and terminals reply in order. So when
    /// its reply comes, any earlier cursor query that is still unanswered has been lost.
    Fence,
}

/// Whether to send a fence before a cursor query.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fence {
    /// Send one, unless one is in flight already.
    Include,
    Omit,
}

/// A cursor query that has not been answered yet.
#[derive(Clone, Copy)]
pub(super) struct SentQuery {
    pub sent_at: f64,
    /// The size of the write that the query follows, which is zero for a probe.
    pub bytes: usize,
    /// Whether nothing else was in flight when it was sent.
    pub link_was_idle: bool,
    follows_fence: bool,
}

impl SentQuery {
    pub fn is_probe(&self) -> bool {
        self.bytes == 0
    }
}

#[derive(Default)]
pub(super) struct InFlight {
    /// The unanswered cursor queries, from oldest to newest.
    pub queries: VecDeque<SentQuery>,
    pub terminal_answers_fences: bool,
    pub last_query_at: f64,
    pub last_fence_at: f64,
}

impl InFlight {
    pub fn new() -> Self {
        Self { queries: VecDeque::with_capacity(INITIAL_CAPACITY), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.queries.is_empty()
    }

    /// The bytes in flight: the total size of the writes that have not been acknowledged.
    pub fn bytes(&self) -> usize {
        self.queries.iter().map(|sent| sent.bytes).sum()
    }

    /// Records a write of `bytes`, and returns the queries to send after it.
    pub fn push(&mut self, bytes: usize, now: f64, fence: Fence) -> &'static [u8] {
        let follows_fence = fence == Fence::Include && !self.queries.iter().any(|sent| sent.follows_fence);
        let link_was_idle = self.queries.is_empty();
        self.queries.push_back(SentQuery { sent_at: now, bytes, link_was_idle, follows_fence });
        self.last_query_at = now;
        if !follows_fence {
            return CURSOR_QUERY;
        }
        self.last_fence_at = now;
        FENCE_AND_CURSOR_QUERY
    }

    /// Handles the reply to a fence. Drops the earlier queries, whose replies were lost, and returns their number.
    pub fn acknowledge_fence(&mut self) -> usize {
        self.terminal_answers_fences = true;
        let Some(lost) = self.queries.iter().position(|sent| sent.follows_fence) else { return 0 };
        self.queries.drain(..lost);
        self.queries[0].follows_fence = false;
        lost
    }
}
