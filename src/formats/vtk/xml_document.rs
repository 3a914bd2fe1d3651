//! Separates a VTK XML file into its elements and its appended data, and finds the data of each array.

use std::io::Read;

use memchr::{memchr, memmem};

use super::array::{Array, Data, NumberType};
use super::binary_data::{Framed, Framing};
use crate::formats::binary::{ByteOrder, Scalar, truncated_in};
use crate::formats::xml::Element;
use crate::model::LoadError;
use crate::text::quoted;

const NUMBER_TYPES: [(&str, Scalar); 10] = [
    ("Int8", Scalar::I8),
    ("UInt8", Scalar::U8),
    ("Int16", Scalar::I16),
    ("UInt16", Scalar::U16),
    ("Int32", Scalar::I32),
    ("UInt32", Scalar::U32),
    ("Int64", Scalar::I64),
    ("UInt64", Scalar::U64),
    ("Float32", Scalar::F32),
    ("Float64", Scalar::F64),
];

pub(super) struct Document<'a> {
    pub root: Element,
    /// The bytes after the underscore that opens the appended data.
    appended: &'a [u8],
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let Some(tag) = memmem::find(bytes, b"<AppendedData") else { return Self::new(Element::read(bytes)?, &[]) };
        // Raw data is not XML, so the parser is given what comes before it, and then the missing end tags.
        let tag_length = memchr(b'>', &bytes[tag..]).ok_or_else(|| truncated_in("appended data"))? + 1;
        let (markup, rest) = bytes.split_at(tag + tag_length);
        let end_tags = if markup.ends_with(b"/>") { "</VTKFile>" } else { "</AppendedData></VTKFile>" };
        let appended = rest.trim_ascii_start().strip_prefix(b"_").unwrap_or_default();
        // The arrays that are not needed are never read, so only this shows that the file was written to its end.
        if memmem::rfind(rest, b"</VTKFile").is_none() {
            return Err(truncated_in("appended data"));
        }
        Self::new(Element::read(markup.chain(end_tags.as_bytes()))?, appended)
    }

    fn new(root: Element, appended: &'a [u8]) -> Result<Self, LoadError> {
        if root.name() != "VTKFile" {
            return Err(root.invalid("this is not a VTK file, whose first element is <VTKFile>"));
        }
        Ok(Self { root, appended })
    }

    /// Describes the array of a `DataArray` element, or returns `None` if it does not hold numbers.
    pub fn array<'b>(&'b self, element: &'b Element) -> Result<Option<Array<'b>>, LoadError> {
        let type_name = element.required("type")?;
        let number_type = match NUMBER_TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(type_name)) {
            Some(&(_, scalar)) => NumberType::Scalar(scalar),
            None if type_name.eq_ignore_ascii_case("Bit") => NumberType::Bit,
            None => return Ok(None),
        };
        let framed = |bytes, is_base64| Data::Framed(Framed { bytes, is_base64, framing: self.framing() });
        let data = match element.attribute("format").unwrap_or("ascii").to_ascii_lowercase().as_str() {
            "ascii" => Data::Text(element.text().as_bytes()),
            "binary" => framed(element.text().as_bytes(), true),
            "appended" => {
                let offset = element.required("offset")?.trim().parse::<usize>().ok();
                let bytes = offset.and_then(|offset| self.appended.get(offset..));
                let is_raw = self.root.child("AppendedData").is_some_and(|data| has_value(data, "encoding", "raw"));
                framed(bytes.ok_or_else(|| element.invalid("its offset is not within the appended data"))?, !is_raw)
            }
            other => return Err(element.invalid(format!("its format is {}, which VTK does not have", quoted(other)))),
        };
        let components = match element.attribute("NumberOfComponents") {
            None | Some("") => 1,
            Some(_) => element.integer_attribute("NumberOfComponents")?.unwrap_or(1).max(1) as usize,
        };
        let name = element.attribute("Name").filter(|name| !name.is_empty()).unwrap_or("unnamed").to_owned();
        Ok(Some(Array { name, number_type, components, data }))
    }

    fn framing(&self) -> Framing<'_> {
        Framing {
            order: if has_value(&self.root, "byte_order", "BigEndian") { ByteOrder::Big } else { ByteOrder::Little },
            header_type: if has_value(&self.root, "header_type", "UInt64") { Scalar::U64 } else { Scalar::U32 },
            compressor: self.root.attribute("compressor").filter(|name| !name.is_empty()),
        }
    }
}

fn has_value(element: &Element, attribute: &str, value: &str) -> bool {
    element.attribute(attribute).is_some_and(|found| found.eq_ignore_ascii_case(value))
}
