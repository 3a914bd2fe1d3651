//! Wavefront OBJ: vertices, faces, lines and points. All else is passed over, materials and free-form surfaces too.

mod blocks;
mod plain;

use std::io::Read;

use glam::DVec3;

use super::groups::Groups;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::{LoadError, Location};
use crate::model::{MeshBuilder, ModelBuilder};

/// It begins with a keyword that can come before the vertices, and has a vertex.
pub(super) fn fits_grammar(source: &Source) -> bool {
    const OPENERS: [&str; 11] = ["v", "vn", "vt", "vp", "o", "g", "s", "f", "mtllib", "usemtl", "maplib"];
    let is_vertex = |line: &str| {
        let mut words = line.split_whitespace();
        words.next() == Some("v") && words.take(3).filter(|word| word.parse::<f64>().is_ok()).count() == 3
    };
    let first = source.statements().flat_map(str::split_whitespace).next();
    first.is_some_and(|word| OPENERS.contains(&word)) && source.statements().any(is_vertex)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let Contents { mesh, furthest, short_face, lines, .. } = blocks::read(source.decoded(), model)?;
    let count = mesh.positions.len();
    if let Some((index, line)) = furthest.filter(|furthest| furthest.0 > count as u64) {
        let cause = format!("index {index} is out of range: the file has {count} vertices");
        return Err(LoadError::invalid(cause).at(Location::Line(line)));
    }
    if let Some(line) = short_face.flatten() {
        let cause = "the last face has fewer than 3 corners: the file is cut off";
        return Err(LoadError::invalid(cause).at(Location::Line(line)));
    }
    model.add_file_mesh(mesh).map_err(|error| error.at(Location::Line(lines.max(1))))
}

/// What some lines of a file hold.
#[derive(Default)]
struct Contents {
    mesh: MeshBuilder,
    lines: u64,
    /// The highest index of a vertex that may not yet have come when it was used, and its line.
    furthest: Option<(u64, u64)>,
    /// If there is a face: the line of the last, if that has two corners. Exporters write those, but not last of all.
    short_face: Option<Option<u64>>,
    names: Names,
}

impl Contents {
    /// Goes on through `text`.
    fn and(self, text: impl Read, model: &mut ModelBuilder) -> Result<Self, LoadError> {
        let mut reader = Reader { scanner: Scanner::new(text, self.lines + 1), corners: Vec::new(), so_far: self };
        while reader.scanner.next_line()? {
            reader.statement(model).map_err(|error| error.at(reader.scanner.place()))?;
            reader.pass_continuations()?;
        }
        Ok(Self { lines: reader.scanner.line(), ..reader.so_far })
    }
}

struct Reader<R> {
    scanner: Scanner<R>,
    corners: Vec<u32>,
    so_far: Contents,
}

/// An object or a group becomes a part with its first element, as exporters name many that stay empty.
#[derive(Default)]
struct Names {
    object: Option<String>,
    group: Option<String>,
    have_changed: bool,
    parts: Groups,
}

impl<R: Read> Reader<R> {
    #[inline]
    fn statement(&mut self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let may_be_cut = self.scanner.is_on_unended_line();
        if self.scanner.peek()[0] == b'#' {
            return Ok(());
        }
        let keyword = match *self.scanner.word_before_continuation() {
            [letter] => letter.to_ascii_lowercase(),
            [b'v', kind @ (b'n' | b't')] if may_be_cut => {
                return (0..if kind == b'n' { 3 } else { 1 })
                    .try_for_each(|_| self.goes_on().and_then(|_| self.scanner.number()).map(drop));
            }
            _ => return Ok(()),
        };
        if self.so_far.names.have_changed && matches!(keyword, b'f' | b'l' | b'p') {
            self.begin_part(model)?;
        }
        match keyword {
            b'o' | b'g' => {
                let name = Some(self.name()?).filter(|name| !name.is_empty());
                let Names { object, group, have_changed, .. } = &mut self.so_far.names;
                (*object, *group) = if keyword == b'o' { (name, None) } else { (object.take(), name) };
                *have_changed = true;
            }
            b'v' => {
                let position = DVec3::new(self.coordinate()?, self.coordinate()?, self.coordinate()?);
                self.so_far.mesh.positions.push(position);
            }
            b'f' => {
                self.read_corners()?;
                self.so_far.short_face = Some((self.corners.len() < 3).then(|| self.scanner.line()));
                self.so_far.mesh.add_polygon(&self.corners);
            }
            b'l' => {
                self.read_corners()?;
                if self.corners.len() < 2 && may_be_cut {
                    return Err(self.scanner.expected("a vertex index"));
                }
                self.so_far.mesh.elements.polyline(&self.corners);
            }
            b'p' => {
                self.read_corners()?;
                self.so_far.mesh.elements.points.extend(&self.corners);
            }
            _ => {}
        }
        self.so_far.mesh.check_size()
    }

    /// Passes over what is left of a statement, on however many lines. A comment is never continued.
    #[inline]
    fn pass_continuations(&mut self) -> Result<(), LoadError> {
        let is_continued = |rest: &[u8]| rest.trim_ascii_end().ends_with(b"\\") && !rest.contains(&b'#');
        while is_continued(self.scanner.rest_of_line()) && self.scanner.next_line()? {}
        Ok(())
    }

    fn name(&mut self) -> Result<String, LoadError> {
        let mut words = Vec::new();
        while self.goes_on()? {
            words.push(String::from_utf8_lossy(self.scanner.word_before_continuation()).into_owned());
        }
        Ok(words.join(" "))
    }

    fn begin_part(&mut self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let Names { object, group, have_changed, parts } = &mut self.so_far.names;
        let (mut parent, group) = (None, group.as_ref().filter(|&group| Some(group) != object.as_ref()));
        let unnamed = (object.is_none() && group.is_none()).then(|| "default".to_owned());
        for name in object.iter().chain(group).cloned().chain(unnamed) {
            parent = Some(parts.begin(name, parent, &mut self.so_far.mesh, model)?);
        }
        *have_changed = false;
        Ok(())
    }

    /// Follows a backslash to the next line. Returns whether the statement has another word.
    #[inline]
    fn goes_on(&mut self) -> Result<bool, LoadError> {
        loop {
            let next = self.scanner.peek()[0];
            match next {
                b'\\' if !self.scanner.next_line()? => return Err(self.scanner.expected("a continued line")),
                b'\\' => {}
                _ => return Ok(!matches!(next, b'\n' | b'\r' | b'#')),
            }
        }
    }

    #[inline]
    fn coordinate(&mut self) -> Result<f64, LoadError> {
        self.goes_on()?;
        self.scanner.coordinate_or_gap()
    }

    #[inline]
    fn read_corners(&mut self) -> Result<(), LoadError> {
        self.corners.clear();
        while self.goes_on()? {
            let corner = self.corner()?;
            self.corners.push(corner);
        }
        Ok(())
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`, of which only `v` matters. A negative one counts back from the last vertex.
    #[inline]
    fn corner(&mut self) -> Result<u32, LoadError> {
        let may_be_cut = self.scanner.is_on_unended_line();
        let text = self.scanner.peek();
        let (negative, sign) = (text[0] == b'-', usize::from(matches!(text[0], b'-' | b'+')));
        let (mut length, mut number) = (sign, 0u64);
        while let digit @ b'0'..=b'9' = text[length] {
            number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            length += 1;
        }
        let digits = length - sign;
        if text[length] == b'/' {
            length += text[length..].iter().take_while(|byte| matches!(byte, b'-'..=b'9')).count();
        }
        let ends_well = text[length] <= b' ' || matches!(text[length], b'\\' | b'#');
        let cut = may_be_cut && text[..=length].ends_with(b"/\n") && !text[..length].ends_with(b"//");
        if !(1..=19).contains(&digits) || !ends_well || cut {
            return Err(self.scanner.expected("a vertex index"));
        }
        self.scanner.skip(length);

        let count = self.so_far.mesh.positions.len() as u64;
        if number == 0 || negative && number > count {
            let index = format!("{}{number}", if negative { "-" } else { "" });
            return Err(LoadError::invalid(format!("index {index} is out of range: {count} vertices so far, from 1")));
        }
        if number > count && self.so_far.furthest.is_none_or(|furthest| number > furthest.0) {
            self.so_far.furthest = Some((number, self.scanner.line()));
        }
        Ok(if negative { count - number } else { number - 1 } as u32)
    }
}
