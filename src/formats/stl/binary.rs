//! Binary STL: 80 bytes of anything, a count, and 50 bytes for each facet.

use std::io::{self, BufRead, BufReader, Read};

use super::corners::Corners;
use crate::formats::source::Source;
use crate::model::limits::{MAX_TRIANGLES, check_limit};
use crate::model::{LoadError, Location, MeshBuilder, ModelBuilder};

pub(super) const HEADER: usize = 84;
const FACET: usize = 50;

type Facet = [u8; FACET];

fn claimed_facets(source: &Source) -> Option<u64> {
    Some(u32::from_le_bytes(*source.head().get(..HEADER)?.last_chunk()?).into())
}

fn start_of(facet: u64) -> u64 {
    HEADER as u64 + FACET as u64 * facet
}

#[inline]
fn corners_of(facet: &Facet) -> [[f64; 3]; 3] {
    let words = facet.as_chunks::<4>().0;
    [3, 6, 9].map(|first| [0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis]).into()))
}

pub(in crate::formats) fn is_exactly_binary(source: &Source) -> bool {
    claimed_facets(source).is_some_and(|count| count > 0 && source.length == Some(start_of(count)))
}

/// For when the length says nothing. Other bytes seldom read as nine numbers that all have a likely size.
pub(super) fn has_likely_facets(source: &Source) -> bool {
    let facets = source.head().get(HEADER..).unwrap_or_default().as_chunks().0;
    let is_likely = |value: &f64| *value == 0.0 || value.is_nan() || (1e-24..1e12).contains(&value.abs());
    let (mut likely, mut all) = (0, 0);
    for facet in facets.iter().filter(|facet| !is_padding(facet)) {
        likely += usize::from(corners_of(facet).as_flattened().iter().all(is_likely));
        all += 1;
    }
    claimed_facets(source).is_some_and(|count| count <= MAX_TRIANGLES) && 10 * likely > 9 * all
}

/// One byte over and over, or text.
fn is_padding(facet: &Facet) -> bool {
    facet.iter().all(|&byte| byte == facet[0])
        || facet.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let cut_off =
        |cause: String, at: u64| LoadError::invalid(format!("the file is cut off: {cause}")).at(Location::Byte(at));
    let claimed = claimed_facets(&source);
    let claimed = claimed.ok_or_else(|| cut_off("a binary header has 84 bytes".into(), source.head().len() as u64))?;
    check_limit(claimed, MAX_TRIANGLES, "triangles in the header").map_err(|error| error.at(Location::Byte(80)))?;
    let ends_after =
        |facets: u64| cut_off(format!("it has {facets} of the {claimed} triangles in its header"), start_of(facets));
    let body = source.length.map(|length| length.saturating_sub(HEADER as u64));
    if let Some(room) = body.map(|body| body / FACET as u64).filter(|&room| room < claimed) {
        return Err(ends_after(room));
    }

    let mut reader = BufReader::with_capacity(1 << 16, source);
    reader.read_exact(&mut [0; HEADER])?;
    let mut facets = Facets { mesh: MeshBuilder::new(), vertices: Corners::new() };
    for index in 0..claimed {
        facets.add(&next_facet(&mut reader)?.ok_or_else(|| ends_after(index))?)?;
    }
    // Writers miscount, and those that stream may never come back to fill in the count. What follows the counted
    // facets is more of them if it is whole facets; a stream shows that only at its end.
    let counted_vertices = facets.vertices.count();
    let mut are_whole = claimed == 0 || body.is_none_or(|body| body % FACET as u64 == 0);
    while are_whole && !reader.fill_buf()?.is_empty() {
        match next_facet(&mut reader)? {
            Some(facet) if is_padding(&facet) => {}
            Some(facet) => facets.add(&facet).and_then(|()| facets.mesh.check_size())?,
            None => are_whole = claimed == 0,
        }
    }
    let Facets { mut mesh, vertices } = facets;
    mesh.positions = vertices.into_positions().into();
    let found = mesh.elements.triangles.len() as u64;
    if found > claimed && are_whole {
        model.warn(format_args!("the header counts {claimed} triangles, but the file holds {found}: all are shown"));
    } else if found > claimed {
        mesh.positions.truncate(counted_vertices);
        mesh.elements.truncate_triangles(claimed as usize);
    }
    model.add_file_mesh(mesh).map_err(|error| error.at(Location::Byte(80)))
}

/// `None` if the file ends within it.
#[inline]
fn next_facet(reader: &mut impl Read) -> io::Result<Option<Facet>> {
    let mut facet = [0; FACET];
    match reader.read_exact(&mut facet) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
        result => result.map(|()| Some(facet)),
    }
}

struct Facets {
    mesh: MeshBuilder,
    vertices: Corners,
}

impl Facets {
    #[inline]
    fn add(&mut self, facet: &Facet) -> Result<(), LoadError> {
        let [a, b, c] = corners_of(facet);
        self.mesh.add_triangle([self.vertices.number(a)?, self.vertices.number(b)?, self.vertices.number(c)?]);
        Ok(())
    }
}
