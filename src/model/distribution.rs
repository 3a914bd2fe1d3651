//! Examines the values of a model's kept field, to choose the classes or the range that colours stand for.

use std::collections::BTreeMap;

use super::field::{FieldKind, Fields, ValueRange};
use crate::mesh::Value;

/// Whole numbers are taken for classes if a word of their field's name starts with one of these.
const CLASS_WORDS: [&str; 8] = ["class", "label", "segment", "cluster", "instance", "semantic", "categor", "material"];
/// Under any other name, whole numbers are taken for classes if there are at most this many different ones. More
/// colours than this cannot be told apart in a legend.
const MAX_UNNAMED_CLASSES: usize = 12;
/// Such classes must have this many vertices each on average. A few distinct numbers on a tiny mesh prove nothing.
const MIN_VERTICES_PER_CLASS: usize = 4;
/// With more different values than this, even a field of labels is shown on a ramp.
const MAX_CLASSES: usize = 1 << 16;
/// This share of a cloud's values is left beyond each end of the ramp, so that a few stray ones do not flatten it.
const OUTLIER_SHARE: f64 = 0.02;
/// Percentiles are estimated from about this many values, and a cloud with fewer than the minimum keeps its extremes.
pub(crate) const PERCENTILE_SAMPLE_SIZE: usize = 20_000;
const MIN_PERCENTILE_SAMPLE_SIZE: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Distribution {
    pub range: ValueRange,
    /// The range without outliers.
    pub typical_range: ValueRange,
    /// The number of vertices with each value, if the values stand for classes.
    pub classes: Option<BTreeMap<i64, usize>>,
}

/// The distribution of one field over all the frames of a sequence.
#[derive(Clone, Debug)]
pub(crate) struct SharedDistribution {
    pub field: String,
    pub distribution: std::sync::Arc<Distribution>,
}

impl Distribution {
    /// Returns `None` for colours, and for a field that has no finite value.
    pub(super) fn of(fields: &Fields, meshes: &[&[Value]], may_have_outliers: bool) -> Option<Self> {
        let field = fields.kept_field().filter(|field| field.kind != FieldKind::Color)?;
        let numbers_at_intervals = |step: usize| {
            let values = meshes.iter().flat_map(move |values| values.iter().step_by(step));
            values.map(|&value| fields.number(value)).filter(|number| number.is_finite())
        };
        let count: usize = meshes.iter().map(|values| values.len()).sum();
        let mut range = fields.whole_range.unwrap_or(ValueRange::EMPTY);
        numbers_at_intervals(1).for_each(|number| range.include(number));
        if range.is_empty() {
            return None;
        }
        let max_classes = match field.kind {
            FieldKind::Class(_) => MAX_CLASSES,
            FieldKind::Number if is_class_name(&field.name) => MAX_CLASSES,
            FieldKind::Number if fields.whole_range.is_none() => {
                MAX_UNNAMED_CLASSES.min(count / MIN_VERTICES_PER_CLASS)
            }
            _ => 0,
        };
        let sample = || numbers_at_intervals(count.div_ceil(PERCENTILE_SAMPLE_SIZE).max(1)).collect();
        let typical_range = may_have_outliers.then(sample).and_then(range_without_outliers).unwrap_or(range);
        Some(Self { range, typical_range, classes: count_whole_numbers(numbers_at_intervals(1), max_classes) })
    }

    /// Adapts the distribution that a sequence shares to one frame, whose values it may not cover. The ramp keeps its
    /// ends unless they are the same, and the classes stay as they are unless the frame has others.
    pub fn for_frame(&self, frame: &Self) -> Self {
        let both = self.union(frame);
        let class_count = |of: &Self| of.classes.as_ref().map(BTreeMap::len);
        Self {
            range: both.range,
            typical_range: if self.typical_range.width() > 0.0 { self.typical_range } else { frame.typical_range },
            classes: if class_count(&both) == class_count(self) { self.classes.clone() } else { both.classes },
        }
    }

    /// The distribution of the values of both.
    pub fn union(&self, other: &Self) -> Self {
        let classes = self.classes.clone().zip(other.classes.as_ref()).map(|(mut counts, other_counts)| {
            for (&class, count) in other_counts {
                *counts.entry(class).or_default() += count;
            }
            counts
        });
        Self {
            range: self.range.union(other.range),
            typical_range: self.typical_range.union(other.typical_range),
            classes,
        }
    }
}

/// The range from the 2nd to the 98th percentile, unless there are too few numbers or it would be a single one.
pub(crate) fn range_without_outliers(mut sample: Vec<f64>) -> Option<ValueRange> {
    if sample.len() < MIN_PERCENTILE_SAMPLE_SIZE {
        return None;
    }
    sample.sort_unstable_by(f64::total_cmp);
    let outliers = (sample.len() as f64 * OUTLIER_SHARE) as usize;
    Some(ValueRange { low: sample[outliers], high: sample[sample.len() - 1 - outliers] }).filter(|it| it.low < it.high)
}

fn is_class_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_class_word = |word: &str| word == "id" || CLASS_WORDS.iter().any(|start| word.starts_with(start));
    name.split(|letter: char| !letter.is_alphabetic()).any(is_class_word)
}

/// Returns `None` if a number has a fraction, or there are more than `max_count` different ones.
fn count_whole_numbers(numbers: impl Iterator<Item = f64>, max_count: usize) -> Option<BTreeMap<i64, usize>> {
    let mut counts = BTreeMap::new();
    let mut numbers = numbers.peekable();
    while let Some(number) = numbers.next() {
        // Neighbours are mostly of one class, so counting runs skips nearly all the searches.
        let run = 1 + std::iter::from_fn(|| numbers.next_if_eq(&number)).count();
        *counts.entry(number as i64).or_default() += run;
        if number.fract() != 0.0 || counts.len() > max_count {
            return None;
        }
    }
    Some(counts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Field;

    fn distribution(name: &str, numbers: impl Iterator<Item = u32>) -> Distribution {
        let fields = Fields { list: vec![Field::new(name, FieldKind::Number)], kept: Some(0), ..Fields::default() };
        let values: Vec<_> = numbers.map(|number| Value::of_number(number as f32)).collect();
        Distribution::of(&fields, &[&values], true).unwrap()
    }

    #[test]
    fn whole_numbers_are_classes_if_they_are_few_or_their_name_says_so() {
        assert_eq!(
            distribution("column 4", (0..100).map(|n| n % 3 * 5)).classes,
            Some([(0, 34), (5, 33), (10, 33)].into())
        );
        assert_eq!(distribution("intensity", 0..100).classes, None);
        assert_eq!(distribution("scalar_Label", 0..100).classes, Some((0..100).map(|class| (class, 1)).collect()));
    }

    #[test]
    fn a_few_extreme_values_do_not_stretch_the_typical_range() {
        let found = distribution("intensity", (0..999).chain([1_000_000]));
        assert_eq!(found.range, ValueRange { low: 0.0, high: 1e6 });
        assert_eq!(found.typical_range, ValueRange { low: 20.0, high: 979.0 });
    }
}
