//! Reads a file of joint values, and makes it a robot's clip.

use std::fs::File;
use std::path::Path;

use super::columns::{Columns, check_is_robot, find_joint};
use super::warnings;
use crate::formats::{JointTable, Timestamp};
use crate::model::{JointTrack, LoadError, LoadErrorKind, Model, RobotJoint, Trajectory};
use crate::text::Rounded;

/// The time between the rows of a table that has no column of times.
const ROW_SECONDS: f64 = 1.0 / 50.0;
/// The limit on the times and joint values of a table. They take 200 MB, and are over an hour of ten joints at 1 kHz.
const MAX_NUMBERS: usize = 50_000_000;
/// A title may start with a number, such as a date, but after this many such lines the file has no header.
const MAX_STRAY_ROWS: usize = 100;
/// Unix time passes this in 3,000 years if it is in seconds, and did so in 1973 if it is in milliseconds.
const MAX_UNIX_SECONDS: f64 = 1e11;
/// A log that is this long, with rows this far apart, is more likely to count in a smaller unit than seconds.
const SUSPICIOUS_SECONDS: f64 = 1000.0;
const SUSPICIOUS_ROW_SECONDS: f64 = 2.0;

/// Makes the table at `path` the robot's default clip, and one of its side files, so that saving it reloads the robot.
pub(crate) fn attach(mut model: Model, path: &Path) -> Result<Model, LoadError> {
    check_is_robot(&model)?;
    let mut warnings = Vec::new();
    let trajectory = read(path, model.joints(), &mut warnings).map_err(|error| error.in_file(path))?;
    warnings.extend(degrees_warning(&trajectory, model.joints()));
    model.add_trajectory(trajectory);
    model.metadata.side_files.push(path.to_owned());
    model.metadata.add_warning((!warnings.is_empty()).then(|| format!("--joints: {}", warnings.join("; "))));
    Ok(model)
}

fn read(path: &Path, joints: &[RobotJoint], warnings: &mut Vec<String>) -> Result<Trajectory, LoadError> {
    if !path.metadata()?.is_file() {
        return Err(LoadError::new(LoadErrorKind::Io, "it is neither a regular file nor a FIFO"));
    }
    let mut stray_rows = 0;
    let on_stray_row = |names: &[String]| {
        stray_rows += 1;
        if stray_rows > MAX_STRAY_ROWS { Columns::of(names, joints).map(drop) } else { Ok(()) }
    };
    let mut table = JointTable::open(File::open(path)?, |name| find_joint(joints, name).is_some(), on_stray_row)?;
    let columns = Columns::of(table.names(), joints)?;
    if let Some(warning) = &columns.warning {
        warnings.push(warning.clone());
        if columns.time.is_none() {
            warnings.push("no column is named `time` or `t`, so rows are 1/50 s apart".into());
        }
    }
    let mut log = Log::new(columns);
    loop {
        match log.read_row(&mut table) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) if table.is_on_unterminated_line() && !log.trajectory.times.is_empty() => {
                warnings.push(format!("left out the last row, which seems cut off: {error}"));
                break;
            }
            Err(error) => return Err(error),
        }
    }
    if log.trajectory.times.is_empty() {
        return Err(LoadError::invalid("the table has a header, but no rows"));
    }
    warnings.extend(log.time_unit_warning());
    Ok(log.trajectory)
}

/// The rows that have been read so far.
struct Log {
    columns: Columns,
    start: Option<Timestamp>,
    trajectory: Trajectory,
}

impl Log {
    fn new(columns: Columns) -> Self {
        let tracks =
            columns.driven.iter().map(|driven| JointTrack { joint: driven.joint, values: Vec::new() }).collect();
        let frame_seconds = columns.time.is_none().then_some(ROW_SECONDS);
        Self { columns, start: None, trajectory: Trajectory { times: Vec::new(), seconds: 0.0, frame_seconds, tracks } }
    }

    /// Adds the next row, and returns whether there was one. Nothing of a bad row is added.
    fn read_row(&mut self, table: &mut JointTable) -> Result<bool, LoadError> {
        if !table.next_row()? {
            return Ok(false);
        }
        let Self { columns, start, trajectory } = self;
        let row = trajectory.times.len();
        if (row + 1) * (columns.driven.len() + 1) > MAX_NUMBERS {
            return Err(LoadError::too_large(format!("the table has more than the limit of {MAX_NUMBERS} numbers")));
        }
        let time = columns.time.map(|column| table.time(column)).transpose()?;
        let seconds = time.map_or(row as f64 * ROW_SECONDS, |time| time.seconds_since(*start.get_or_insert(time)));
        if seconds < trajectory.seconds {
            return Err(table.invalid("the time is earlier than that of the row before"));
        }
        for driven in &columns.driven {
            table.value(driven.column)?;
        }
        for (driven, track) in columns.driven.iter().zip(&mut trajectory.tracks) {
            track.values.push(table.value(driven.column)?.map_or(f32::NAN, |value| value as f32));
        }
        trajectory.times.push(seconds as f32);
        trajectory.seconds = seconds;
        Ok(true)
    }

    fn time_unit_warning(&self) -> Option<String> {
        let Trajectory { times, seconds, .. } = &self.trajectory;
        let starts_too_late = self.start?.seconds_since(Timestamp::default()) >= MAX_UNIX_SECONDS;
        let is_too_slow = *seconds >= SUSPICIOUS_SECONDS.max(SUSPICIOUS_ROW_SECONDS * (times.len() - 1) as f64);
        (starts_too_late || is_too_slow).then(|| {
            format!("the log lasts {} s: times must be in seconds, not milliseconds or nanoseconds", Rounded(*seconds))
        })
    }
}

fn degrees_warning(trajectory: &Trajectory, joints: &[RobotJoint]) -> Option<String> {
    trajectory.tracks.iter().find_map(|track| {
        track.values.iter().find_map(|&value| warnings::about_degrees(&joints[track.joint], value.into()))
    })
}
