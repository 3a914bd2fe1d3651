//! Finds the fields in a LAS point record. The offsets and the classes are those of the ASPRS specification.

use super::header::Header;
use crate::formats::binary::{ByteOrder, Scalar};
use crate::formats::fields::{ColorScale, Declaration, Encoding};
use crate::model::FieldKind;

/// The first point format of LAS 1.4, which rearranged the record.
const FIRST_EXTENDED_FORMAT: u8 = 6;
/// The unit of the scan angle in the extended formats. The others count whole degrees.
const DEGREES_PER_STEP: f64 = 0.006;

/// The name of each class. Classes 8 and 12 are reserved in the extended formats, but are still found with these uses.
const CLASS_NAMES: [&str; 23] = [
    "never classified",
    "unclassified",
    "ground",
    "low vegetation",
    "medium vegetation",
    "high vegetation",
    "building",
    "low noise",
    "model key point",
    "water",
    "rail",
    "road surface",
    "overlap",
    "wire guard",
    "wire conductor",
    "transmission tower",
    "wire connector",
    "bridge deck",
    "high noise",
    "overhead structure",
    "ignored ground",
    "snow",
    "temporal exclusion",
];

/// Where a number is in a record.
#[derive(Clone, Copy)]
pub(super) enum Attribute {
    Whole { offset: usize, scalar: Scalar },
    Bits { offset: usize, mask: u8 },
    ExtendedScanAngle,
}

impl Attribute {
    /// Returns the layer of a LAZ chunk that holds this attribute of an extended format.
    #[cfg(feature = "laz")]
    pub fn layer(self) -> usize {
        match self {
            Self::Bits { offset: 16, .. } => 2,
            Self::Bits { .. } => 0,
            Self::Whole { offset: 12, .. } => 4,
            Self::ExtendedScanAngle => 5,
            Self::Whole { offset: 17, .. } => 6,
            Self::Whole { offset: 20, .. } => 7,
            Self::Whole { offset: 22, .. } => 8,
            Self::Whole { .. } => 9,
        }
    }

    #[inline]
    pub fn value_in(self, record: &[u8]) -> f64 {
        match self {
            Self::Whole { offset, scalar } => scalar.value(&record[offset..], ByteOrder::Little),
            Self::Bits { offset, mask } => (record[offset] & mask).into(),
            Self::ExtendedScanAngle => Scalar::I16.value(&record[18..], ByteOrder::Little) * DEGREES_PER_STEP,
        }
    }
}

/// Returns the fields of the file's point format, and the attribute that each of their columns stands for.
pub(super) fn declare(header: &Header) -> (Vec<Declaration>, Vec<Attribute>) {
    let whole = |offset, scalar| Attribute::Whole { offset, scalar };
    let bits = |offset, mask| Attribute::Bits { offset, mask };
    let mut declarations = Vec::new();
    let mut attributes = Vec::new();
    let color_offset = match header.format {
        2 => Some(20),
        3 | 5 => Some(28),
        7 | 8 | 10 => Some(30),
        _ => None,
    };
    if let Some(offset) = color_offset {
        attributes.extend([0, 2, 4].map(|channel| whole(offset + channel, Scalar::U16)));
        // The specification asks for 16 bits, but many writers store 8.
        declarations.push(Declaration::rgb(Encoding::Channels([0, 1, 2], ColorScale::Byte)));
    }

    let [class, return_number, scan_angle, source, time] = if header.format >= FIRST_EXTENDED_FORMAT {
        [bits(16, 0xff), bits(14, 0x0f), Attribute::ExtendedScanAngle, whole(20, Scalar::U16), whole(22, Scalar::F64)]
    } else {
        // The class shares its byte with three flags, except in version 1.0, which has none.
        let class = bits(15, if header.withheld_mask == 0 { 0xff } else { 0x1f });
        [class, bits(14, 0x07), whole(16, Scalar::I8), whole(18, Scalar::U16), whole(20, Scalar::F64)]
    };
    let mut add = |name: &str, kind, attribute| {
        declarations.push(Declaration::number(name, kind, attributes.len()));
        attributes.push(attribute);
    };
    add("intensity", FieldKind::Quantity, whole(12, Scalar::U16));
    add("classification", FieldKind::Class(CLASS_NAMES.map(String::from).into()), class);
    add("return_number", FieldKind::Class(Vec::new()), return_number);
    if !matches!(header.format, 0 | 2) {
        add("gps_time", FieldKind::Quantity, time);
    }
    add("scan_angle", FieldKind::Quantity, scan_angle);
    add("user_data", FieldKind::Number, whole(17, Scalar::U8));
    add("point_source_id", FieldKind::Class(Vec::new()), source);
    (declarations, attributes)
}
