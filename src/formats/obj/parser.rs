//! Parses OBJ statements one after another. This parser handles the whole syntax and reports every error.

use std::io::Read;

use glam::DVec3;

use super::contents::{Contents, LastFace, Names};
use crate::formats::scanner::Scanner;
use crate::model::{LoadError, ModelBuilder};

/// Any number with this many decimal digits fits in a `u64`.
const MAX_INDEX_DIGITS: usize = 19;

/// Parses `text`, which continues the lines that gave `contents`, and returns the contents of both.
pub(super) fn parse(contents: Contents, text: impl Read, model: &mut ModelBuilder) -> Result<Contents, LoadError> {
    let scanner = Scanner::new(text, contents.line_count + 1);
    let mut parser = Parser { scanner, corners: Vec::new(), contents };
    while parser.scanner.next_line()? {
        parser.statement(model).map_err(|error| error.at(parser.scanner.location()))?;
        parser.skip_rest_of_statement()?;
    }
    Ok(Contents { line_count: parser.scanner.line(), ..parser.contents })
}

struct Parser<R> {
    scanner: Scanner<R>,
    /// The vertex indices of the current element. The buffer is reused to avoid an allocation for each face.
    corners: Vec<u32>,
    contents: Contents,
}

impl<R: Read> Parser<R> {
    #[inline]
    fn statement(&mut self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let may_be_truncated = self.scanner.is_on_unterminated_line();
        if self.scanner.peek()[0] == b'#' {
            return Ok(());
        }
        let keyword = match *self.scanner.word_before_continuation() {
            [letter] => letter.to_ascii_lowercase(),
            [b'v', kind @ (b'n' | b't')] if may_be_truncated => {
                // Normals and texture coordinates are unused, but an incomplete one on the last line reveals truncation.
                let required_numbers = if kind == b'n' { 3 } else { 1 };
                for _ in 0..required_numbers {
                    self.has_next_word()?;
                    self.scanner.number()?;
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        if self.contents.names.have_changed && matches!(keyword, b'f' | b'l' | b'p') {
            self.begin_part(model)?;
        }
        match keyword {
            b'o' | b'g' => {
                let name = Some(self.name()?).filter(|name| !name.is_empty());
                let names = &mut self.contents.names;
                if keyword == b'o' {
                    names.object = name;
                    names.group = None;
                } else {
                    names.group = name;
                }
                names.have_changed = true;
            }
            b'v' => {
                let position = DVec3::new(self.coordinate()?, self.coordinate()?, self.coordinate()?);
                self.contents.mesh.positions.push(position);
                self.contents.read_color(self.scanner.peek());
            }
            b'f' => {
                self.read_corners()?;
                let face = if self.corners.len() < 3 {
                    LastFace::TooFewCorners { line: self.scanner.line() }
                } else {
                    LastFace::Complete
                };
                self.contents.last_face = Some(face);
                self.contents.mesh.add_polygon(&self.corners);
            }
            b'l' => {
                self.read_corners()?;
                if self.corners.len() < 2 && may_be_truncated {
                    return Err(self.scanner.expected("a vertex index"));
                }
                self.contents.mesh.elements.polyline(&self.corners);
            }
            b'p' => {
                self.read_corners()?;
                self.contents.mesh.elements.points.extend(&self.corners);
            }
            _ => {}
        }
        self.contents.mesh.check_size()
    }

    /// Skips the rest of a statement, including its continuation lines. A comment is never continued.
    #[inline]
    fn skip_rest_of_statement(&mut self) -> Result<(), LoadError> {
        let is_continued = |rest: &[u8]| rest.trim_ascii_end().ends_with(b"\\") && !rest.contains(&b'#');
        while is_continued(self.scanner.rest_of_line()) && self.scanner.next_line()? {}
        Ok(())
    }

    fn name(&mut self) -> Result<String, LoadError> {
        let mut words = Vec::new();
        while self.has_next_word()? {
            words.push(String::from_utf8_lossy(self.scanner.word_before_continuation()).into_owned());
        }
        Ok(words.join(" "))
    }

    /// Starts the part for the current object and group. A group becomes a child of its object, unless they have the
    /// same name.
    fn begin_part(&mut self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let Names { object, group, have_changed, parts } = &mut self.contents.names;
        let group = group.as_ref().filter(|&group| Some(group) != object.as_ref());
        let default_name = (object.is_none() && group.is_none()).then(|| "default".to_owned());
        let mut parent = None;
        for name in [object.clone(), group.cloned(), default_name].into_iter().flatten() {
            parent = Some(parts.begin(name, parent, &mut self.contents.mesh, model)?);
        }
        *have_changed = false;
        Ok(())
    }

    /// Returns whether the statement has another word, following a backslash to the next line if there is one.
    #[inline]
    fn has_next_word(&mut self) -> Result<bool, LoadError> {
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
        self.has_next_word()?;
        self.scanner.coordinate_or_gap()
    }

    #[inline]
    fn read_corners(&mut self) -> Result<(), LoadError> {
        self.corners.clear();
        while self.has_next_word()? {
            let corner = self.corner()?;
            self.corners.push(corner);
        }
        Ok(())
    }

    /// Parses `v`, `v/vt`, `v//vn` or `v/vt/vn`, and returns `v` counted from 0. A negative index counts back from the
    /// most recent vertex.
    #[inline]
    fn corner(&mut self) -> Result<u32, LoadError> {
        let may_be_truncated = self.scanner.is_on_unterminated_line();
        let text = self.scanner.peek();
        let negative = text[0] == b'-';
        let sign_length = usize::from(matches!(text[0], b'-' | b'+'));
        let mut length = sign_length;
        let mut number = 0u64;
        while let digit @ b'0'..=b'9' = text[length] {
            number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            length += 1;
        }
        let digits = length - sign_length;
        if text[length] == b'/' {
            // The range covers the minus sign, the slash and the digits.
            length += text[length..].iter().take_while(|byte| matches!(byte, b'-'..=b'9')).count();
        }
        let has_delimiter = text[length] <= b' ' || matches!(text[length], b'\\' | b'#');
        let is_truncated = may_be_truncated && text[..=length].ends_with(b"/\n") && !text[..length].ends_with(b"//");
        if !(1..=MAX_INDEX_DIGITS).contains(&digits) || !has_delimiter || is_truncated {
            return Err(self.scanner.expected("a vertex index"));
        }
        self.scanner.skip(length);

        let count = self.contents.mesh.positions.len() as u64;
        if number == 0 || negative && number > count {
            let index = format!("{}{number}", if negative { "-" } else { "" });
            return Err(LoadError::invalid(format!("index {index} is out of range: {count} vertices so far, from 1")));
        }
        if number > count {
            self.contents.note_forward_reference(number, self.scanner.line());
        }
        Ok(if negative { count - number } else { number - 1 } as u32)
    }
}
