//! Chooses a palette for an image, by the popularity algorithm with a guarantee for rare colours.

use std::cmp::Reverse;

use super::color_image::{ColorImage, INK_COUNT, Ink, is_essential};

/// The most colours that GIF, indexed PNG and most sixel terminals have.
pub(super) const MAX_COLORS: usize = 256;
/// Each channel is divided into this many ranges, and every occupied bin of that grid gets a colour, so that a small
/// patch of a distinct colour is kept. The 125 bins leave at least half of a palette for smooth shading.
const BINS_PER_CHANNEL: usize = 5;

/// A palette, and the entry that stands for each ink of an image.
pub(super) struct ColorTable {
    /// The commonest colours come first.
    pub colors: Vec<[u8; 3]>,
    /// Whether every colour of the image is in the palette.
    pub is_exact: bool,
    entries: Vec<u8>,
}

impl ColorTable {
    /// Chooses at most `limit` colours, which must not be over [`MAX_COLORS`].
    pub fn new(image: &ColorImage, limit: usize) -> Self {
        let mut counts = vec![0; INK_COUNT];
        for run in image.inks.chunk_by(Ink::eq) {
            counts[usize::from(run[0])] += run.len();
        }
        let mut used: Vec<usize> = (0..INK_COUNT).filter(|&ink| counts[ink] > 0).collect();
        used.sort_by_key(|&ink| Reverse(counts[ink]));

        let mut is_bin_taken = [false; BINS_PER_CHANNEL.pow(3)];
        let mut ranked = Vec::with_capacity(used.len());
        for &ink in &used {
            let is_first_in_bin = !std::mem::replace(&mut is_bin_taken[bin_of(image.colors[ink])], true);
            ranked.push((Reverse((is_essential(ink as Ink), is_first_in_bin)), ink));
        }
        // The sort is stable, so popularity decides among equals.
        ranked.sort_by_key(|&(priority, _)| priority);
        ranked.truncate(limit);
        ranked.sort_by_key(|&(_, ink)| Reverse(counts[ink]));
        let colors: Vec<_> = ranked.iter().map(|&(_, ink)| image.colors[ink]).collect();

        let mut entries = vec![0; INK_COUNT];
        for &ink in &used {
            entries[ink] = nearest(&colors, image.colors[ink]);
        }
        Self { colors, is_exact: used.len() <= limit, entries }
    }

    /// The index of the palette's nearest colour.
    #[inline]
    pub fn entry(&self, ink: Ink) -> u8 {
        self.entries[usize::from(ink)]
    }
}

fn bin_of(color: [u8; 3]) -> usize {
    color.iter().fold(0, |bin, &level| bin * BINS_PER_CHANNEL + usize::from(level) * BINS_PER_CHANNEL / 256)
}

fn nearest(palette: &[[u8; 3]], wanted: [u8; 3]) -> u8 {
    let distances = palette.iter().map(|&color| crate::app::palette::squared_distance(color, wanted));
    distances.enumerate().min_by_key(|&(_, distance)| distance).map_or(0, |(index, _)| index as u8)
}
