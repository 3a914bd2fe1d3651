//! Reads binary STL, which has an 80-byte free-form header, a facet count, and 50 bytes for each facet.

use std::io::{self, BufRead, BufReader, Read};

use super::vertex_cache::VertexCache;
use crate::formats::source::Source;
use crate::model::limits::{MAX_TRIANGLES, check_limit};
use crate::model::{LoadError, Location, MeshBuilder, ModelBuilder};

const COUNT_OFFSET: u64 = 80;
/// The size of the header, including the facet count.
pub(super) const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;
/// The read buffer is large enough that refills are rare, and small enough to stay in the CPU's cache.
const BUFFER_BYTES: usize = 1 << 16;
/// The range is wide enough for models in any unit and for rounding noise near zero, but it excludes about half of all
/// random bit patterns.
const PLAUSIBLE_MAGNITUDES: std::ops::Range<f64> = 1e-24..1e12;
/// More than this share of the facets must be plausible. The margin allows for a few damaged facets in a real file.
const MIN_PLAUSIBLE_PERCENT: usize = 90;

type Facet = [u8; FACET_BYTES];

fn claimed_facets(source: &Source) -> Option<u64> {
    Some(u32::from_le_bytes(*source.head().get(..HEADER_BYTES)?.last_chunk()?).into())
}

fn facet_offset(facet: u64) -> u64 {
    HEADER_BYTES as u64 + FACET_BYTES as u64 * facet
}

/// Decodes the three corners of a facet, which follow the three numbers of its normal.
#[inline]
fn corners_of(facet: &Facet) -> [[f64; 3]; 3] {
    let words = facet.as_chunks::<4>().0;
    [3, 6, 9].map(|first| [0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis]).into()))
}

/// Returns whether the length of the file is exactly what its facet count implies.
pub(in crate::formats) fn has_exact_binary_length(source: &Source) -> bool {
    claimed_facets(source).is_some_and(|count| count > 0 && source.length == Some(facet_offset(count)))
}

/// Recognises binary STL when the length of the file is no help. Other data rarely decodes to nine numbers in a row
/// that all have a plausible magnitude.
pub(super) fn has_likely_facets(source: &Source) -> bool {
    let facets = source.head().get(HEADER_BYTES..).unwrap_or_default().as_chunks().0;
    let is_plausible = |value: &f64| *value == 0.0 || value.is_nan() || PLAUSIBLE_MAGNITUDES.contains(&value.abs());
    let mut plausible = 0;
    let mut total = 0;
    for facet in facets.iter().filter(|facet| !is_padding(facet)) {
        plausible += usize::from(corners_of(facet).as_flattened().iter().all(is_plausible));
        total += 1;
    }
    claimed_facets(source).is_some_and(|count| count <= MAX_TRIANGLES)
        && 100 * plausible > MIN_PLAUSIBLE_PERCENT * total
}

/// Returns whether these bytes are one repeated value or text, and therefore not a real facet.
fn is_padding(facet: &Facet) -> bool {
    facet.iter().all(|&byte| byte == facet[0])
        || facet.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let cut_off =
        |cause: String, at: u64| LoadError::invalid(format!("the file is cut off: {cause}")).at(Location::Byte(at));
    let claimed = claimed_facets(&source);
    let claimed = claimed.ok_or_else(|| cut_off("a binary header has 84 bytes".into(), source.head().len() as u64))?;
    check_limit(claimed, MAX_TRIANGLES, "triangles in the header")
        .map_err(|error| error.at(Location::Byte(COUNT_OFFSET)))?;
    let truncated_after = |facets: u64| {
        cut_off(format!("it has {facets} of the {claimed} triangles in its header"), facet_offset(facets))
    };
    let body_bytes = source.length.map(|length| length.saturating_sub(HEADER_BYTES as u64));
    if let Some(available) =
        body_bytes.map(|body_bytes| body_bytes / FACET_BYTES as u64).filter(|&available| available < claimed)
    {
        return Err(truncated_after(available));
    }

    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
    reader.read_exact(&mut [0; HEADER_BYTES])?;
    let mut facets = Facets { mesh: MeshBuilder::new(), vertices: VertexCache::new() };
    for index in 0..claimed {
        facets.add(&next_facet(&mut reader)?.ok_or_else(|| truncated_after(index))?)?;
    }
    // Some writers miscount, and a streaming writer may never go back to fill in the count. The data after the counted
    // facets is therefore read too, and is kept if it is a whole number of facets. For a pipe, that is known only at
    // the end.
    let counted_vertices = facets.vertices.count();
    let mut tail_is_facets = claimed == 0 || body_bytes.is_none_or(|body_bytes| body_bytes % FACET_BYTES as u64 == 0);
    while tail_is_facets && !reader.fill_buf()?.is_empty() {
        match next_facet(&mut reader)? {
            Some(facet) if is_padding(&facet) => {}
            Some(facet) => {
                facets.add(&facet)?;
                facets.mesh.check_size()?;
            }
            None => tail_is_facets = claimed == 0,
        }
    }
    let Facets { mut mesh, vertices } = facets;
    mesh.positions = vertices.into_positions().into();
    let found = mesh.elements.triangles.len() as u64;
    if found > claimed && tail_is_facets {
        model.warn(format_args!("the header counts {claimed} triangles, but the file holds {found}: all are shown"));
    } else if found > claimed {
        mesh.positions.truncate(counted_vertices);
        mesh.elements.truncate_triangles(claimed as usize);
    }
    model.add_file_mesh(mesh).map_err(|error| error.at(Location::Byte(COUNT_OFFSET)))
}

/// Reads a facet, or returns `None` if the file ends before the facet does.
#[inline]
fn next_facet(reader: &mut impl Read) -> io::Result<Option<Facet>> {
    let mut facet = [0; FACET_BYTES];
    match reader.read_exact(&mut facet) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
        result => result.map(|()| Some(facet)),
    }
}

/// The mesh that is being built. Its positions stay in the cache until all facets have been read.
struct Facets {
    mesh: MeshBuilder,
    vertices: VertexCache,
}

impl Facets {
    #[inline]
    fn add(&mut self, facet: &Facet) -> Result<(), LoadError> {
        let [a, b, c] = corners_of(facet);
        self.mesh.add_triangle([self.vertices.index_of(a)?, self.vertices.index_of(b)?, self.vertices.index_of(c)?]);
        Ok(())
    }
}
