//! Follows a live stream of joint values on a thread of its own.
//!
//! Each row overwrites a single slot, so rows never queue. The thread wakes the player only if the player has asked
//! for that since the last time, so at most one wake-up is pending however fast the rows come.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::columns::{Columns, find_joint};
use super::flag::is_standard_input;
use crate::formats::JointTable;
use crate::model::{LoadError, LoadErrorKind, RobotJoint};

pub(crate) struct JointStream {
    slot: Mutex<Slot>,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Slot {
    joints: Vec<RobotJoint>,
    /// The header's names. There are none until it has arrived.
    names: Vec<String>,
    columns: Columns,
    /// The newest value in each column, if it has had one.
    values: Vec<Option<f64>>,
    report: Report,
    /// Whether anything has changed since the last report was taken.
    has_changed: bool,
    is_wake_wanted: bool,
}

/// What has happened to the stream since the last report.
#[derive(Default)]
pub(crate) struct Report {
    pub has_new_row: bool,
    /// Once it is set, it is set in every report.
    pub has_ended: bool,
    /// The latest warning or error.
    pub problem: Option<String>,
}

impl JointStream {
    /// Starts to read `path`, which is `-` or a FIFO. The thread opens it, since that blocks until a FIFO has a writer.
    pub fn start(path: &Path, joints: &[RobotJoint], wake: impl Fn() + Send + Sync + 'static) -> io::Result<Arc<Self>> {
        let slot = Slot { joints: joints.to_vec(), ..Slot::default() };
        let stream = Arc::new(Self { slot: slot.into(), wake: Box::new(wake) });
        let (reading, path) = (stream.clone(), path.to_owned());
        std::thread::Builder::new().name("joints".into()).spawn(move || reading.follow(path))?;
        Ok(stream)
    }

    /// Matches the columns to the joints of another robot, or of a new version of it.
    pub fn set_joints(&self, joints: &[RobotJoint]) {
        let mut slot = self.slot();
        slot.joints = joints.to_vec();
        slot.match_columns();
    }

    /// Calls `set_joint` with the index and the newest value of each joint that the stream has set.
    pub fn take(&self, mut set_joint: impl FnMut(usize, f64)) -> Report {
        let mut slot = self.slot();
        for driven in &slot.columns.driven {
            if let Some(value) = slot.values[driven.column] {
                set_joint(driven.joint, value);
            }
        }
        slot.has_changed = false;
        let next = Report { has_ended: slot.report.has_ended, ..Report::default() };
        std::mem::replace(&mut slot.report, next)
    }

    /// Asks for one wake-up, as soon as there is something new to take.
    pub fn request_wake(&self) {
        let mut slot = self.slot();
        slot.is_wake_wanted = true;
        self.wake_if_due(slot);
    }

    fn follow(&self, path: PathBuf) {
        let outcome = if is_standard_input(&path) {
            self.read(io::stdin().lock())
        } else {
            File::open(path).map_err(LoadError::from).and_then(|fifo| self.read(fifo))
        };
        self.change(|slot| {
            slot.report.has_ended = true;
            if let Err(error) = outcome {
                slot.set_problem(error);
            }
        });
    }

    fn read(&self, reader: impl Read) -> Result<(), LoadError> {
        let mut table = JointTable::open(reader, |name| find_joint(&self.slot().joints, name).is_some())?;
        self.change(|slot| {
            slot.names = table.names().to_vec();
            slot.values = vec![None; slot.names.len()];
            slot.match_columns();
        });
        loop {
            match table.next_row() {
                Ok(true) => self.change(|slot| slot.store(&table).unwrap_or_else(|error| slot.set_problem(error))),
                Ok(false) => return Ok(()),
                Err(error) if error.kind() == LoadErrorKind::Io => return Err(error),
                Err(error) => self.change(|slot| slot.set_problem(error)),
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut Slot)) {
        let mut slot = self.slot();
        change(&mut slot);
        slot.has_changed = true;
        self.wake_if_due(slot);
    }

    fn wake_if_due(&self, mut slot: MutexGuard<Slot>) {
        if slot.has_changed && std::mem::take(&mut slot.is_wake_wanted) {
            drop(slot);
            (self.wake)();
        }
    }

    fn slot(&self) -> MutexGuard<'_, Slot> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Slot {
    fn match_columns(&mut self) {
        if self.values.is_empty() {
            return;
        }
        self.columns = Columns::of(&self.names, &self.joints).unwrap_or_else(|error| {
            self.set_problem(error);
            Columns::default()
        });
        if let Some(warning) = self.columns.warning.take() {
            self.set_problem(warning);
        }
    }

    /// Keeps the table's current row, unless it is bad. A joint keeps its value through a gap.
    fn store(&mut self, table: &JointTable) -> Result<(), LoadError> {
        for driven in &self.columns.driven {
            table.value(driven.column)?;
        }
        for driven in &self.columns.driven {
            let value = &mut self.values[driven.column];
            *value = table.value(driven.column)?.or(*value);
            self.report.has_new_row = true;
        }
        Ok(())
    }

    fn set_problem(&mut self, problem: impl std::fmt::Display) {
        self.report.problem = Some(format!("joints: {problem}"));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use glam::{DAffine3, DVec3};

    use super::*;
    use crate::model::JointKind;

    #[test]
    fn any_number_of_rows_costs_one_wake_up_and_leaves_the_newest() {
        let joint = RobotJoint {
            name: "wheel".into(),
            kind: JointKind::Continuous,
            limits: None,
            origin: DAffine3::IDENTITY,
            axis: DVec3::Z,
            mimic: None,
        };
        static WAKE_UPS: AtomicUsize = AtomicUsize::new(0);
        let slot = Slot { joints: vec![joint], ..Slot::default() };
        let stream = JointStream { slot: slot.into(), wake: Box::new(|| _ = WAKE_UPS.fetch_add(1, Relaxed)) };
        stream.request_wake();
        let rows: String = (1..=1000).map(|value| format!("{value}\n")).collect();
        stream.read(format!("wheel\n{rows}").as_bytes()).unwrap();
        assert_eq!(WAKE_UPS.load(Relaxed), 1);

        let mut taken = Vec::new();
        assert!(stream.take(|joint, value| taken.push((joint, value))).has_new_row);
        assert_eq!(taken, [(0, 1000.0)]);
        stream.request_wake();
        assert_eq!(WAKE_UPS.load(Relaxed), 1);
    }
}
