//! Follows a live stream of joint values on a thread of its own.
//!
//! Each row overwrites a single slot, so rows never queue. The thread wakes the player only if the player has asked
//! for that since the last time, so at most one wake-up is pending however fast the rows come.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::columns::{Columns, Driven, find_joint};
use super::flag::{is_standard_input, is_stream};
use super::warnings;
use crate::formats::JointTable;
use crate::model::{LoadError, LoadErrorKind, RobotJoint};

pub(crate) struct JointStream {
    slot: Mutex<Slot>,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Slot {
    joints: Vec<RobotJoint>,
    /// The names of the joints that `--joint` sets.
    set_by_flag: Vec<String>,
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
    /// Once it is set, it is set in every report until a FIFO has a new writer.
    pub has_ended: bool,
    /// What is doubtful about the header.
    pub warning: Option<String>,
    /// The latest problem with the rows.
    pub problem: Option<String>,
    /// Whether a good row has come since the latest problem.
    pub has_recovered: bool,
}

impl JointStream {
    /// Starts to read `path`, which is `-` or a FIFO. The thread opens it, since that blocks until a FIFO has a writer.
    pub fn start(
        path: &Path,
        joints: &[RobotJoint],
        set_by_flag: Vec<String>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Arc<Self>> {
        let slot = Slot { joints: joints.to_vec(), set_by_flag, ..Slot::default() };
        let stream = Arc::new(Self { slot: slot.into(), wake: Box::new(wake) });
        let (reading, path) = (stream.clone(), path.to_owned());
        std::thread::Builder::new().name("joints".into()).spawn(move || reading.follow(&path))?;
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

    fn follow(&self, path: &Path) {
        if is_standard_input(path) {
            return self.end(self.read(io::stdin().lock()));
        }
        // The FIFO stays open until it has been opened again, so that a writer which starts in between has a reader.
        let mut open_fifo = None;
        while is_stream(path) {
            match File::open(path) {
                Ok(fifo) => self.end(self.read(open_fifo.insert(fifo))),
                Err(error) => return self.end(Err(error.into())),
            }
        }
    }

    fn end(&self, outcome: Result<(), LoadError>) {
        self.change(|slot| {
            slot.report.has_ended = true;
            if let Err(error) = outcome {
                slot.set_problem(error);
            }
        });
    }

    fn read(&self, reader: impl Read) -> Result<(), LoadError> {
        let on_stray_row = |names: &[String]| {
            self.change(|slot| {
                if let Err(error) = Columns::of(names, &slot.joints) {
                    slot.set_problem(error);
                }
            });
            Ok(())
        };
        let mut table = JointTable::open(reader, |name| find_joint(&self.slot().joints, name).is_some(), on_stray_row)?;
        self.change(|slot| {
            slot.report.has_ended = false;
            slot.names = table.names().to_vec();
            slot.values = vec![None; slot.names.len()];
            slot.match_columns();
        });
        loop {
            match table.next_row() {
                Ok(true) if table.is_on_unterminated_line() => {
                    return Err(table.invalid("left out the last row, which seems cut off"));
                }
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
        if self.names.is_empty() {
            self.columns = Columns::default();
            return;
        }
        self.columns = Columns::of(&self.names, &self.joints).unwrap_or_else(|error| {
            self.set_problem(error);
            Columns::default()
        });
        let is_driven = |&joint: &usize| self.columns.driven.iter().any(|driven| driven.joint == joint);
        let overridden = self.set_by_flag.iter().filter_map(|name| find_joint(&self.joints, name)).filter(is_driven);
        let overrides = overridden.map(|joint| warnings::about_override(&self.joints[joint]));
        let all: Vec<_> = overrides.chain(self.columns.warning.clone()).collect();
        self.report.warning = (!all.is_empty()).then(|| format!("joints: {}", all.join("; ")));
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
            self.report.has_recovered = true;
        }
        let in_degrees =
            |driven: &Driven| warnings::about_degrees(&self.joints[driven.joint], self.values[driven.column]?);
        if let Some(warning) = self.columns.driven.iter().find_map(in_degrees) {
            self.set_problem(warning);
        }
        Ok(())
    }

    fn set_problem(&mut self, problem: impl std::fmt::Display) {
        self.report.problem = Some(format!("joints: {problem}"));
        self.report.has_recovered = false;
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
