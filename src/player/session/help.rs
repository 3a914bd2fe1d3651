use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::widgets::{Block, Clear, Widget};

/// Each key, at length and in short.
pub(crate) const KEYS: &[(&str, &str, &str)] = &[
    ("arrows h j k l drag", "rotate", "hjkl rotate"),
    ("z x", "roll", "z x  roll"),
    ("+ - wheel", "zoom", "+ -  zoom"),
    ("shift-arrows H J K L", "pan", "HJKL pan"),
    ("r", "reset the camera", "r    reset"),
    ("space", "pause", "space pause"),
    (". ,", "a frame on, back", ". ,  step"),
    ("< >", "slower, faster", "< >  speed"),
    ("s", "style of lines", "s    style"),
    ("a", "next animation", "a    anim."),
    ("n p", "next model, previous", "n p  model"),
    ("v", "view: fit, amiga", "v    view"),
    ("g", "glyphs", "g    glyphs"),
    ("? Esc", "close this help", "?    close"),
    ("q Ctrl-C", "quit", "q    quit"),
];
const KEY_COLUMN: u16 = 22;
const SHORT_COLUMN: u16 = 13;

/// ASCII, so that every terminal can show it.
const BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// Lists the keys in the middle of `area`, in two short columns if it is small.
pub(super) fn paint(area: Rect, buffer: &mut Buffer) {
    let count = KEYS.len() as u16;
    let long = (2 * KEY_COLUMN + 2, count + 2);
    let roomy = area.width >= long.0 && area.height >= long.1;
    let (width, height) = if roomy { long } else { (2 * SHORT_COLUMN + 2, count.div_ceil(2) + 2) };
    let corner = (area.width.saturating_sub(width) / 2, area.height.saturating_sub(height) / 2);
    let frame = Rect::new(corner.0, corner.1, width, height).intersection(area);
    let block = Block::bordered().border_set(BORDER).title(" Keys ");
    let inner = block.inner(frame);
    Clear.render(frame, buffer);
    block.render(frame, buffer);

    let mut put = |x: u16, y: u16, text: &str| {
        if x < inner.width && y < inner.height {
            buffer.set_stringn(inner.x + x, inner.y + y, text, (inner.width - x).into(), Style::new());
        }
    };
    for (index, (keys, meaning, short)) in (0..).zip(KEYS) {
        if roomy {
            put(1, index, keys);
            put(1 + KEY_COLUMN, index, meaning);
        } else {
            put(1 + index / count.div_ceil(2) * SHORT_COLUMN, index % count.div_ceil(2), short);
        }
    }
}
