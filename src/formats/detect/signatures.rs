//! Recognises the unsupported formats from the start of a file.
//!
//! A table or an OBJ file may quote another format's first line in a title or a comment, so each test also looks at
//! what follows that line.

use crate::formats::source::Source;

/// Returns the first line that is neither blank nor a `#` comment, in lower case, or an empty string if there is none.
pub(super) fn first_statement<'a>(source: &'a Source) -> &'a str {
    source.statements().next().unwrap_or("")
}

/// Returns whether the file begins with `magic`, and does not look like lines of text.
pub(super) fn has_magic(source: &Source, magic: &[u8]) -> bool {
    let head = source.head();
    head.starts_with(magic) && (head.contains(&0) || !head.contains(&b'\n') && !head.contains(&b'\r'))
}

/// Returns whether this is XML whose root element has one of the lower-case `names`.
pub(super) fn has_xml_root(source: &Source, names: &[&str]) -> bool {
    xml_root(source.head_text()).is_some_and(|root| names.contains(&root))
}

/// Returns the name of the first element, without its namespace prefix. The XML parser is not used because it is an
/// optional feature.
fn xml_root(mut text: &str) -> Option<&str> {
    loop {
        text = text.trim_start().strip_prefix('<')?;
        if text.starts_with("!--") {
            text = text.split_once("-->")?.1;
        } else if text.starts_with(['?', '!']) {
            // A DOCTYPE may hold declarations of its own, so this skips to the next tag of any kind.
            text = &text[text.find('<')?..];
        } else {
            let name = text.split(|letter: char| letter.is_whitespace() || letter == '>' || letter == '/').next()?;
            return name.rsplit(':').next();
        }
    }
}

pub(super) fn is_gmsh(source: &Source) -> bool {
    match first_statement(source) {
        "$nod" => true,
        first => first.starts_with('$') && source.statements().any(|line| line == "$meshformat"),
    }
}

/// Each IGES line has 72 columns of data, a letter for its section, and 7 columns for its number within the section.
pub(super) fn is_iges(source: &Source) -> bool {
    const FIRST_LINE_ENDS: [&str; 4] = ["s      1", "s0000001", "g      1", "g0000001"];
    let line = source.head_text().split(['\n', '\r']).find(|line| !line.is_empty()).unwrap_or("");
    // A letter that is not ASCII shifts the columns, and some files have no line ends at all.
    let is_numbered = |end: &&str| line.len() >= 80 && line.ends_with(end) || line.get(72..80) == Some(end);
    FIRST_LINE_ENDS.iter().any(is_numbered)
}

pub(super) fn is_text_fbx(source: &Source) -> bool {
    let has_banner = first_statement(source).starts_with("; fbx ");
    match source.statements().find(|line| !line.starts_with(';')) {
        Some(line) => line.starts_with("fbxheaderextension:") || has_banner && line.ends_with('{'),
        None => has_banner && first_statement(source).ends_with("project file"),
    }
}

/// In text USD, the version line is followed by the layer's metadata in parentheses, or by a prim (a scene object).
pub(super) fn is_text_usd(source: &Source) -> bool {
    let first = first_statement(source);
    let is_metadata = first.strip_prefix('(').is_some_and(|rest| rest.is_empty() || rest.contains(['=', '"', ')']));
    let is_prim = matches!(first.split_whitespace().next(), None | Some("def" | "over" | "class"));
    source.head_text().trim_start().starts_with("#usda ") && (is_metadata || is_prim)
}

/// A PTX header has the counts of columns and rows, the scanner's position and three axes, and a 4 x 4 transform.
pub(super) fn is_ptx(source: &Source) -> bool {
    const NUMBERS_IN_EACH_LINE: [usize; 10] = [1, 1, 3, 3, 3, 3, 4, 4, 4, 4];
    let count_numbers =
        |line: &str| line.split_whitespace().try_fold(0, |count, word| word.parse::<f64>().ok().map(|_| count + 1));
    source.statements().take(NUMBERS_IN_EACH_LINE.len()).map(count_numbers).eq(NUMBERS_IN_EACH_LINE.map(Some))
}
